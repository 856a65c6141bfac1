/** From a stored task back to its app, its page and its target. */
import type { Anchor, App, Task } from '../../api/generated';
import type { Rect, Stage, Target } from '../../bridge/protocol';
import { nameOf } from '../annotate/commands';
import { shortHash } from '../common/format';

/** A task's `visual.target`: what it takes to find the target again and to photograph it the same way. */
export interface StoredTarget extends Partial<Target>, Partial<Omit<Stage, 'target'>> {
  app?: string;
  appFingerprint?: string;
  prefersDark?: boolean;
}

export interface Scene extends Stage {
  prefersDark: boolean;
  width: number;
  height: number;
  crop?: Rect;
}

const DEFAULT_VIEWPORT = { w: 1024, h: 768 };

/** The same for each run of a command in a folder. A short hash, as a command may hold a secret. */
export function fingerprintOf(app: App): string {
  return shortHash(`${app.cwd} ${nameOf(app)}`);
}

function storedIn(task: Pick<Task, 'visual'>): StoredTarget {
  return task.visual?.target ?? {};
}

/** The runs, among `apps`, of the app in which the task was made. Undefined for a task that names no app. */
export function appsOf(task: Pick<Task, 'visual'>, apps: App[]): App[] | undefined {
  const { app, appFingerprint } = storedIn(task);
  return app ? apps.filter((each) => each.id === app || fingerprintOf(each) === appFingerprint) : undefined;
}

function textOr(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Where a task's target is. Tasks made elsewhere have no stored target, and are found by their source line. */
export function sceneOf(task: Task, anchor?: Anchor, strict = false): Scene {
  const { context, viewport, screenshot_meta: meta, color_scheme: scheme } = task;
  const { tool = 'pin', locator, others, ends, area, quote, scroll = [], hovered, prefersDark } = storedIn(task);
  const size = (meta?.viewport_rect ?? DEFAULT_VIEWPORT) as typeof DEFAULT_VIEWPORT;
  const { file, line } = anchor ?? task;
  const [width, height] = [Number(viewport?.width) || size.w, Number(viewport?.height) || size.h];
  const selected = textOr(context?.selected_text);
  return {
    target: {
      tool,
      ends,
      area,
      quote: quote ?? (selected ? { before: '', text: selected, after: '' } : undefined),
      locator: {
        tag: textOr(context?.element_tag ?? context?.from_element_tag),
        classes: textOr(context?.element_classes ?? context?.from_element_classes),
        text: textOr(context?.element_text ?? context?.from_element_text),
        ...locator,
        file: file ?? undefined,
        // The number of a lost line now belongs to some other element.
        line: anchor?.state === 'lost' ? undefined : (line ?? undefined),
        strict,
      },
      others: Array.isArray(others) ? others.map((other) => ({ ...other, lineMayBeOld: true, strict })) : undefined,
    },
    scroll,
    hovered,
    prefersDark: prefersDark ?? (typeof scheme === 'string' ? scheme : scheme?.scheme) === 'dark',
    width,
    height,
    // A wireframe is about the whole page.
    crop: task.type === 'wireframe_apply' ? { x: 0, y: 0, w: width, h: height } : (meta?.crop_rect as Rect | undefined),
  };
}

/** The page that a route shows. `#section` is a place on a page, and `#/path` another page. */
export function pageOf(route: string): string {
  return route.replace(/#(?![/!]).*$|#!?\/$/, '');
}

export function isSamePage(a: string, b: string): boolean {
  return pageOf(a) === pageOf(b);
}

/** The part of a scene that the page is told. */
export function stageOf({ target, scroll, hovered }: Scene): Stage {
  return { target, scroll, hovered };
}
