/** An edit, and its other shapes: an entry of the design session, a change of a task, and a preview. */
import type { Input } from '../../api/client';
import type { SessionEntry, Task } from '../../api/generated';
import { classDifference } from '../../bridge/inspect/holds';
import type { Change, Preview } from '../../bridge/inspect/model';
import type { Locator } from '../../bridge/protocol';
import { sceneOf, type StoredTarget } from '../app/scene';

/** The element that an edit is made to. */
export interface Subject {
  key: string;
  /** How many elements its source line makes. */
  instances: number;
  /** What a task says of it: its source, route, viewport and target. */
  task: Input<'tasks.create'>;
}

/** A CSS property, or `class` or `text`. */
export type Aspect = string;

export interface Edit {
  id: string;
  subject: Subject;
  aspect: Aspect;
  before: string;
  after: string;
  everyInstance: boolean;
  tokenRole?: string;
  /** The expression that the source has in place of the value. */
  boundTo?: string;
  evidence?: SessionEntry['evidence'];
}

type Entry = SessionEntry & { inspected?: Omit<Edit, 'id' | 'evidence'> };

/** In these, an agent has had its turn, and the page must show what it really did. */
const ANSWERED = ['review', 'accepted'];

export function targetOf({ task }: Subject): StoredTarget & { locator: Locator } {
  return task.visual?.target as StoredTarget & { locator: Locator };
}

export function nameOf(subject: Subject): string {
  const { tag, classes } = targetOf(subject).locator;
  return [tag, classes?.split(' ')[0]].filter(Boolean).join('.');
}

function changeOf({ aspect, before, after }: Edit): Change {
  return aspect === 'class' || aspect === 'text'
    ? { type: aspect, before, after }
    : { property: aspect, before, after };
}

export function valuesOf(change: Change): string {
  const { type, before, after } = change;
  if (type === 'text') return `“${before}” → “${after}”`;
  if (type !== 'class') return `${before} → ${after}`;
  const { added, removed } = classDifference(change);
  return [...added.map((name) => `+${name}`), ...removed.map((name) => `−${name}`)].join(' ');
}

export function describe(edit: Edit): string {
  return `${edit.aspect} ${valuesOf(changeOf(edit))}`;
}

/** What an agent must know beyond the values. */
function notesOn({ subject, everyInstance, tokenRole, boundTo }: Edit): Record<string, unknown> {
  const { file = '', line = 0 } = subject.task;
  const scope = subject.instances > 1 ? (everyInstance ? 'every_instance' : 'this_instance') : undefined;
  return { file, line, token_role: tokenRole, bound_to: boundTo, scope };
}

/** As `context.changes` of a `style_update` task has it. */
export function taskChangeOf(edit: Edit): Record<string, unknown> {
  return { ...changeOf(edit), ...notesOn(edit) };
}

/** As the live report and the design session have it. */
export function reportedChangeOf(edit: Edit): SessionEntry['change'] & Record<string, unknown> {
  const { id, aspect, before, after, subject } = edit;
  const { component, mfe, viewport, context } = subject.task;
  const values =
    aspect === 'class'
      ? { type: 'class_update', section: 'template', before: { classes: before }, after: { classes: after } }
      : aspect === 'text'
        ? { type: 'text_update', section: 'template', before, after }
        : { type: 'style_update', section: 'style', property: aspect, before, after };
  const { element_tag: element, element_classes, element_text } = context ?? {};
  const about = { element, element_classes, element_text, component, mfe, viewport };
  return { id, description: `${nameOf(subject)}: ${describe(edit)}`, ...values, ...about, ...notesOn(edit) };
}

export function entryOf(edit: Edit, ordinal: number): Entry {
  const { id, evidence, ...inspected } = edit;
  const { route, file, line, component, mfe } = edit.subject.task;
  return {
    id,
    ordinal,
    ts: Date.now(),
    route: route ?? '/',
    change: reportedChangeOf(edit),
    anchor: { file: file ?? '', line: line ?? 0, targetTag: targetOf(edit.subject).locator.tag, component, mfe },
    evidence,
    live: { status: 'pending' },
    eid: edit.subject.key,
    inspected,
  };
}

/** Entries that others wrote have no element to show them on. */
export function editsIn(entries: Entry[], status: SessionEntry['live']['status']): Edit[] {
  return entries.flatMap(({ id, evidence, inspected, live }) =>
    inspected?.subject?.task?.visual?.target && live.status === status ? [{ ...inspected, id, evidence }] : [],
  );
}

export function previewOf(edit: Edit, isSent = false): Preview {
  const { id, subject, everyInstance } = edit;
  const key = isSent ? `sent-${subject.key}` : subject.key;
  return { ...changeOf(edit), id, key, locator: targetOf(subject).locator, everyInstance, isSent };
}

/** Whoever made the task, and whatever it holds. */
export function changesOf({ type, context }: Task): (Change & { scope?: string })[] {
  const listed = type === 'style_update' && Array.isArray(context?.changes) ? (context.changes as unknown[]) : [];
  return listed.flatMap((item): (Change & { scope?: string })[] => {
    const { type, property, before, after, scope } = (item ?? {}) as Record<string, string | number | undefined>;
    if (after == null) return [];
    const values = { before: String(before ?? ''), after: String(after), scope: scope ? String(scope) : undefined };
    if (typeof property === 'string') return [{ property, ...values }];
    return type === 'class' || type === 'text' ? [{ type, ...values }] : [];
  });
}

export function previewsOf(task: Task): Preview[] {
  if (ANSWERED.includes(task.status)) return [];
  const { locator } = sceneOf(task).target;
  return changesOf(task).map(({ scope, ...change }, index) => {
    const everyInstance = scope !== 'this_instance';
    return { ...change, id: `${task.id}:${index}`, key: task.id, locator, everyInstance, isSent: true };
  });
}
