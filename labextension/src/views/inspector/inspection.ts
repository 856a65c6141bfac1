/** The inspector on one running app: what is selected, what is edited, and what the page is told to show. */
import { batch, computed, effect, signal, type ReadonlySignal } from '@preact/signals';
import { messageOf } from '../../api/client';
import type { App, Classification, Task } from '../../api/generated';
import type { InspectEvent, Outcome, Reading, Selection } from '../../bridge/inspect/model';
import type { AppFrame } from '../app/frame';
import { taskFromPick } from '../app/pin';
import { Probe } from '../app/probe';
import { appsOf, isSamePage } from '../app/scene';
import { settleSource } from '../app/source';
import type { View } from '../common/context';
import { boundTo, evidenceOf } from './bindings';
import type { Editing, Patch } from './editing';
import { changesOf, previewOf, previewsOf, targetOf, type Aspect, type Edit, type Subject } from './edits';

interface Followed {
  edit: ReadonlySignal<Edit | undefined>;
  drawn: ReadonlySignal<string>;
}

export class Inspection {
  readonly probe: Probe<typeof import('../../bridge/probes/inspect')>;
  readonly subject = signal<Subject | undefined>(undefined);
  /** Null while the selected element is not on the page. */
  readonly reading = signal<Reading | null>(null);
  readonly classification = signal<Classification | undefined>(undefined);
  readonly isSelecting = signal(true);
  readonly everyInstance = signal(true);
  readonly showsBox = signal(true);
  readonly showsLayout = signal(true);
  /** A colour cannot be judged under the guides' tints. */
  readonly isOnColour = signal(false);
  readonly isSending = signal(false);
  /** While false, the page is as its source makes it. */
  readonly showsPreviews = signal(true);
  readonly outcomes = signal<Record<string, Outcome>>({});
  readonly error = signal<string | undefined>(undefined);

  /** The open style tasks of this page, oldest first. */
  readonly tasks = computed(() =>
    this.view.workspace.tasks.sorted.value
      .filter((task) => changesOf(task).length && this.isHere(task))
      .sort((a, b) => a.createdAt - b.createdAt),
  );
  readonly previews = computed(() => {
    const here = (edits: Edit[]): Edit[] => edits.filter(({ subject }) => this.isHere(subject.task));
    return [
      ...this.tasks.value.flatMap(previewsOf),
      ...here(this.editing.applying.value).map((edit) => previewOf(edit, true)),
      ...here(this.editing.edits.value).map((edit) => previewOf(edit)),
    ];
  });
  /** The edits that show on the selected element: its own, and those made on another instance for all. */
  readonly own = computed(() => {
    const [key, twins] = [this.subject.value?.key, this.reading.value?.editedInstances];
    return this.editing.edits.value.filter(
      ({ subject, everyInstance }) => subject.key === key || (everyInstance && twins?.includes(subject.key)),
    );
  });
  readonly isComparing = computed(() => !this.showsPreviews.value && this.previews.value.length > 0);
  private readonly followed = new Map<Aspect, Followed>();
  /** The newest reading of an element whose source is still being looked up. */
  private coming?: { reading: Reading | null };

  constructor(
    private readonly view: View,
    readonly app: App,
    readonly frame: AppFrame,
    readonly editing: Editing,
  ) {
    this.probe = new Probe(frame, 'inspect');
  }

  /** Returns the way to stop. */
  connect(): () => void {
    const { frame, view, probe } = this;
    const whenLoaded = (tell: () => Promise<unknown> | undefined): (() => void) =>
      effect(() => {
        const load = frame.load.value;
        if (!load || !frame.connected.value) return;
        tell()?.then(
          () => (this.error.value = undefined),
          (error) => frame.connected.peek() && frame.load.peek() === load && (this.error.value = messageOf(error)),
        );
      });
    const stops = [
      probe.listen((event) => this.hear(event)),
      // Elsewhere, a pin's picture or an audit would take a preview for the real page.
      whenLoaded(() => probe.ask('show', view.page?.value === 'design' ? this.previews.value : [])),
      whenLoaded(() => {
        const isOpen = view.isShowing?.() !== false;
        const isTinted = !this.isOnColour.value;
        const [box, layout] = [isTinted && this.showsBox.value, isTinted && this.showsLayout.value];
        const everyInstance = this.everyInstance.value;
        return probe.ask('setMode', {
          isOpen,
          isSelecting: isOpen && this.isSelecting.value,
          isComparing: isOpen && this.isComparing.value,
          everyInstance,
          box,
          layout,
        });
      }),
      whenLoaded(() => (frame.loading.value ? undefined : this.restoreSelection())),
    ];
    return () => stops.forEach((stop) => stop());
  }

  isHere(task: Pick<Task, 'route' | 'visual'>): boolean {
    const isThisApp = appsOf(task, [this.app])?.length !== 0;
    return isThisApp && Boolean(task.route) && isSamePage(task.route ?? '', this.frame.route.value);
  }

  editOf(aspect: Aspect): Edit | undefined {
    return this.follow(aspect).edit.value;
  }

  /** What the page has, previews included. */
  drawn(aspect: Aspect): string {
    return this.follow(aspect).drawn.value;
  }

  /** Undefined takes the edit back, and so does the value that the element had. */
  set(
    aspect: Aspect,
    after: string | undefined,
    { gesture = {}, tokenRole }: { gesture?: object; tokenRole?: string } = {},
  ): void {
    const selected = this.subject.peek();
    if (!selected) return;
    const bound = boundTo(this.classification.peek(), aspect);
    const everyInstance = this.spreads(aspect);
    const earlier = this.editOf(aspect);
    const before = earlier?.before ?? this.reading.peek()?.inSource?.[aspect] ?? this.drawn(aspect);
    const id = earlier?.id ?? `edit-${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 7)}`;
    const shared = everyInstance ? this.own.peek().find((edit) => edit.everyInstance) : undefined;
    const owner = shared?.subject ?? selected;
    // The reviewer may have chosen a phone's width since selecting, and then means that width.
    const { clientWidth: width, clientHeight: height } = this.frame.element;
    const subject = { ...owner, task: { ...owner.task, viewport: { width, height } } };
    const evidence = evidenceOf(this.classification.peek(), aspect, subject.instances);
    const edit = { id, subject, aspect, before, everyInstance, tokenRole, boundTo: bound, evidence };
    const isTakenBack = after === undefined || after === before;
    batch(() => {
      this.showsPreviews.value = true;
      this.editing.change(new Map([[id, isTakenBack ? undefined : { ...edit, after }]]), gesture);
      // A border shows only with a line style.
      const line = /^border-\w+-(?=width$)/.exec(aspect)?.[0].concat('style');
      if (line && (this.editOf(line)?.before ?? this.drawn(line)) === 'none') {
        this.set(line, isTakenBack || parseFloat(after) === 0 ? undefined : 'solid', { gesture });
      }
    });
  }

  /** For the edits made to the selected element so far, and those to come. */
  setScope(everyInstance: boolean): void {
    const [subject, edits] = [this.subject.peek(), this.own.peek()];
    this.everyInstance.value = everyInstance;
    if (!subject || !edits.length) return;
    const patch: Patch = new Map(
      edits.map((edit) => [edit.id, { ...edit, subject, everyInstance: this.spreads(edit.aspect) }]),
    );
    this.editing.change(patch);
  }

  async reveal(subject: Subject): Promise<void> {
    if (this.isHere(subject.task))
      return void (await this.probe.ask('selectAt', subject.key, targetOf(subject).locator));
    this.subject.value = subject;
    this.reading.value = null;
    await this.frame.open(subject.task.route ?? '/');
  }

  deselect(): void {
    this.coming = undefined;
    this.subject.value = undefined;
    this.reading.value = null;
    this.probe.ask('deselect').catch(() => undefined); // The next page has no selection either.
  }

  /** Signals of its own, so that an edit draws only the fields that it changes. */
  private follow(aspect: Aspect): Followed {
    const followed = this.followed.get(aspect) ?? {
      edit: computed(() => this.own.value.findLast((edit) => edit.aspect === aspect)),
      drawn: computed(() => {
        const { classes, text, styles } = this.reading.value ?? {};
        return (aspect === 'class' ? classes : aspect === 'text' ? text : styles?.[aspect]) ?? '';
      }),
    };
    this.followed.set(aspect, followed);
    return followed;
  }

  /** Each instance has its own data, so text that comes from data is one instance's. */
  private spreads(aspect: Aspect): boolean {
    const isData = aspect === 'text' && this.classification.peek()?.text.kind !== 'literal';
    return this.everyInstance.peek() && !isData;
  }

  private async restoreSelection(): Promise<void> {
    const subject = this.subject.peek();
    if (!subject) return;
    await Promise.resolve(); // Past the effect, which must not follow the route.
    if (!this.isHere(subject.task)) return this.deselect();
    if (!(await this.probe.ask('selectAt', subject.key, targetOf(subject).locator))) this.reading.value = null;
  }

  private hear(event: InspectEvent): void {
    switch (event.type) {
      case 'selected':
        return void this.select(event.selection, event.reading);
      case 'read':
        return void (this.coming ? (this.coming.reading = event.reading) : (this.reading.value = event.reading));
      case 'outcomes':
        return void (this.outcomes.value = event.outcomes);
      case 'key':
        return event.key === 'escape' ? void (this.isSelecting.value = false) : this.editing[event.key]();
    }
  }

  private async select({ key, picked, source }: Selection, reading: Reading): Promise<void> {
    const { client } = this.view;
    const coming = (this.coming = { reading });
    const { tag, text, classes } = picked.elements[0].locator;
    const fields = await settleSource(client, this.app, { source, tag, text, classes });
    const { file, line, precision } = fields;
    // A line that may be another element's would be classified wrongly.
    const classification =
      file && line && precision === 'exact'
        ? await client
            .call('code.classify_binding', { file, line, tag: source?.sourceTag ?? tag })
            .catch(() => undefined)
        : undefined;
    if (coming !== this.coming) return;
    this.coming = undefined;
    const task = taskFromPick('', { ...picked, route: this.frame.safeRoute }, [fields], this.app);
    batch(() => {
      this.subject.value = { key, instances: reading.instances, task };
      this.reading.value = coming.reading;
      this.classification.value = classification;
      this.everyInstance.value = !this.own.value.some(
        ({ aspect, everyInstance }) => aspect !== 'text' && !everyInstance,
      );
    });
  }
}
