import { signal } from '@preact/signals';
import type { Client } from '../../api/client';
import type { App, Task } from '../../api/generated';
import { FREEZE_KEY, HTML_LIMIT, TOOL_KEYS, type ElementSource, type Picked, type Tool } from '../../bridge/protocol';
import type { AppFrame } from '../app/frame';
import { pictureOf, type Picture } from '../app/picture';
import { taskFromPick } from '../app/pin';
import { settleSource, type SourceFields } from '../app/source';
import type { Notices } from '../state/notices';
import { InteractionHistory } from './history';

/** A selection grows click by click, and only its last state needs a picture. */
const SELECTION_PAUSE_MS = 400;
/** After this, the sources that were known at the click will do. */
const RESOLVE_LIMIT_MS = 15_000;
const FREEZE_DELAY_S = 3;
const REGION_DOUBT = 'A region has no line of its own; this is the line of the element that it is on.';

type Sources = (ElementSource | undefined)[];

export interface Pin {
  picked: Picked;
  /** One for each picked element. */
  sources: Promise<SourceFields[]>;
  history: Record<string, unknown>;
  /** Taken at the click, while the note is being typed. */
  picture: Promise<Picture>;
  /** Kept, so that a second try after a failed save stores no second copy. */
  screenshot?: string;
}

/** What rides inside the task. Both are stored beside it in any case. */
export interface Embedded {
  history: boolean;
  html: boolean;
}

function toolOf(key: string): Tool | undefined {
  return (Object.keys(TOOL_KEYS) as Tool[]).find((tool) => TOOL_KEYS[tool] === key);
}

/** Whole elements only, as many as the sidecar takes. */
function htmlOf({ elements }: Picked): string {
  const joined = (all: string, html: string): string =>
    all.length + html.length < HTML_LIMIT ? `${all}\n${html}` : all;
  return elements.map(({ html }) => html).reduce(joined);
}

/** From choosing a tool to the saved task. */
export class Pinning {
  readonly tool = signal<Tool | null>(null);
  readonly frozen = signal(false);
  /** Seconds until the page freezes, or 0. */
  readonly countdown = signal(0);
  readonly pin = signal<Pin | null>(null);
  readonly history = new InteractionHistory();
  private timer = 0;
  private awaited?: { id: number; resolve: (sources: Sources) => void };
  /** So that each click of a selection asks only about its own element. */
  private readonly settled = new Map<string, Promise<SourceFields>>();

  constructor(
    private readonly client: Client,
    private readonly notices: Notices,
    private readonly app: App,
  ) {}

  toggle(tool: Tool): void {
    // Freezing has taken up Pin already. Thawing here would let the next click through to the app.
    if (this.tool.value === tool && !this.frozen.value) return this.cancel();
    this.pin.value = null;
    this.tool.value = tool;
  }

  toggleFreeze(): void {
    if (this.frozen.value) return this.cancel();
    this.count(0);
    this.frozen.value = true;
    this.tool.value ??= 'pin';
  }

  /** For the button, which the pointer must leave the menu to press. */
  freezeSoon(): void {
    const stop = this.frozen.value || this.countdown.value > 0;
    this.cancel();
    if (!stop) this.count(FREEZE_DELAY_S);
  }

  press(key: string): void {
    const tool = toolOf(key);
    if (key === 'escape') this.cancel();
    else if (this.pin.value) return;
    else if (key === FREEZE_KEY) this.toggleFreeze();
    else if (tool) this.toggle(tool);
  }

  cancel(): void {
    this.count(0);
    this.settled.clear();
    this.tool.value = this.pin.value = null;
    this.frozen.value = false;
  }

  pick(picked: Picked | null, frame: AppFrame): void {
    // The app's own scripts can post this message too; it counts only when the reviewer asked for it.
    if (!this.tool.value) return;
    if (!picked) return void (this.pin.value = null);
    const pause = picked.shape.tool === 'select' ? SELECTION_PAUSE_MS : 0;
    const picture = new Promise((resolve) => setTimeout(resolve, pause))
      .then(() => (this.pin.value === pin ? frame.capture() : Promise.reject(new Error('The pick was changed.'))))
      .then(pictureOf);
    picture.catch(() => undefined); // Reported on saving.
    const pin: Pin = {
      picked: { ...picked, route: frame.passwords.screenRoute(picked.route) },
      sources: this.sourcesOf(picked),
      history: this.history.upTo(picked.route, frame.passwords),
      picture,
    };
    this.pin.value = pin;
  }

  resolved(id: number, sources: Sources): void {
    if (this.awaited?.id === id) this.awaited.resolve(sources);
  }

  /** A task without its picture or sidecars is better than none, so only the task's own failure rejects. */
  async save(pin: Pin, note: string, embedded: Embedded): Promise<Task> {
    const { client, notices } = this;
    const { picked, history } = pin;
    const input = taskFromPick(note, picked, await pin.sources, this.app);
    const html = htmlOf(picked);
    if (embedded.history) input.interaction_history = history;
    if (embedded.html) {
      const [from, to] = picked.elements;
      const parts = picked.shape.tool === 'arrow' ? { rendered: from.html, to_rendered: to?.html } : { rendered: html };
      input.context = { ...input.context, ...parts };
    }
    let pictureFailure: unknown;
    try {
      const picture = await pin.picture;
      pin.screenshot ??= (await client.call('screenshots.upload', { data: picture.data })).filename;
      Object.assign(input, { screenshot: pin.screenshot, screenshot_meta: picture.meta });
    } catch (error) {
      pictureFailure = error;
    }
    const task = await client.call('tasks.create', input);
    if (pictureFailure) notices.failed('The task was saved without a screenshot', pictureFailure);
    await Promise.all([
      client
        .call('sidecars.write_html', { task_id: task.id, html })
        .catch((error) => notices.failed("The task was saved without the element's HTML", error)),
      client
        .call('sidecars.write_history', { task_id: task.id, ...history })
        .catch((error) => notices.failed('The task was saved without its interaction history', error)),
    ]);
    if (this.pin.value === pin) this.cancel();
    return task;
  }

  private count(seconds: number): void {
    clearTimeout(this.timer);
    this.countdown.value = seconds;
    if (seconds) this.timer = setTimeout(() => (seconds > 1 ? this.count(seconds - 1) : this.toggleFreeze()), 1000);
  }

  private async sourcesOf({ id, shape, elements }: Picked): Promise<SourceFields[]> {
    const known = elements.map(({ source }) => source);
    const sources = await new Promise<Sources>((resolve) => {
      this.awaited = { id, resolve };
      setTimeout(resolve, RESOLVE_LIMIT_MS, known);
    });
    const asked = elements.map(async ({ locator: { tag, text, classes }, isForeignFrame }, index) => {
      const clues = { source: sources[index], tag, text, classes };
      const key = JSON.stringify(clues);
      const answer = this.settled.get(key) ?? settleSource(this.client, this.app, clues);
      this.settled.set(key, answer);
      const fields = await answer;
      const vague = shape.tool === 'region' && !isForeignFrame && fields.precision === 'exact';
      return vague ? { ...fields, precision: 'approximate' as const, precision_note: REGION_DOUBT } : fields;
    });
    return Promise.all(asked);
  }
}
