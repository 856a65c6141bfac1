import type { Action } from '../../bridge/protocol';
import type { EarlierPasswords } from '../app/passwords';

const ACTION_LIMIT = 50;
const ROUTE_LIMIT = 20;
/** The app's own scripts can send actions too, of any size. */
const ACTION_SIZE_LIMIT = 4000;

/** What the reviewer has lately done in an app. It is kept out here, where it outlives the app's pages. */
export class InteractionHistory {
  private actions: Action[] = [];
  private routes: string[] = [];

  acted(action: Action): void {
    if (JSON.stringify(action).length > ACTION_SIZE_LIMIT) return;
    this.actions = [...this.actions, action].slice(-ACTION_LIMIT);
  }

  visited(route: string): void {
    const from = this.routes.at(-1);
    if (route === from) return;
    this.routes = [...this.routes, route].slice(-ROUTE_LIMIT);
    if (from) this.acted({ event: 'navigate', route, timestamp: Date.now(), data: {} });
  }

  /** In upstream's shape. */
  upTo(route: string, passwords: EarlierPasswords): Record<string, unknown> {
    const clean = (each: string): string => passwords.screenRoute(String(each));
    return {
      current_route: clean(route),
      navigation_path: this.routes.map(clean),
      recent_actions: this.actions.map((action) => ({ ...action, route: clean(action.route) })),
    };
  }
}
