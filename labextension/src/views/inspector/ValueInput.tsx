import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { hexOf, rgbaOf } from '../../bridge/colors';
import { isComposing } from '../../bridge/keys';
import { useView } from '../common/context';
import type { Aspect } from './edits';
import type { Inspection } from './inspection';
import { nudged, rounded, valueFor } from './values';

interface Props {
  inspection: Inspection;
  aspect: Aspect;
  label: string;
  id?: string;
  /** Leaves out `px`, for the box model's small cells. */
  bare?: boolean;
  onFocus?: (aspect: Aspect) => void;
}

function readable(aspect: Aspect, drawn: string): string {
  if (aspect === 'class' || aspect === 'text') return drawn;
  const colour = aspect.endsWith('color') ? rgbaOf(drawn) : undefined;
  return colour?.[3] === 1 ? hexOf(colour) : colour?.[3] === 0 ? 'transparent' : rounded(drawn);
}

/** Each letter shows in the page at once. All that is typed before Enter or leaving is one step to undo. */
export function ValueInput({ inspection, aspect, label, id, bare, onFocus }: Props) {
  const { notices } = useView();
  const [draft, setDraft] = useState<string>();
  const gesture = useRef({});
  const edit = inspection.editOf(aspect);
  const value = edit?.after ?? readable(aspect, inspection.drawn(aspect));
  const parse = (typed: string): string | undefined =>
    aspect === 'text' ? typed : aspect === 'class' ? typed.trim().split(/\s+/).join(' ') : valueFor(aspect, typed);
  const isInvalid = Boolean(draft?.trim()) && parse(draft ?? '') === undefined;

  const type = (typed: string): void => {
    const parsed = parse(typed);
    const isUnchanged = edit && parsed === readable(aspect, edit.before);
    if (parsed !== undefined || !typed.trim()) {
      inspection.set(aspect, isUnchanged ? undefined : parsed, { gesture: gesture.current });
    }
    setDraft(typed);
  };
  const finish = (): void => {
    if (isInvalid) {
      // What was valid on the way, such as the 1 of 1pxx, was never meant.
      inspection.editing.abandon(gesture.current);
      notices.failed(`${aspect} was left as it was`, `“${draft}” is not a value that it takes.`);
    }
    gesture.current = {};
    setDraft(undefined);
  };
  // A click in the app selects another element and leaves the focus here.
  useLayoutEffect(finish, [inspection.subject.value?.key]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = nudged(aspect, draft ?? value, event);
    const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === 'z';
    if (isComposing(event)) return;
    if (next) type(next);
    else if (event.key === 'Enter') finish();
    else if (isUndo || (event.key === 'Escape' && draft !== undefined)) {
      if (isUndo) inspection.editing[event.shiftKey ? 'redo' : 'undo']();
      else inspection.editing.abandon(gesture.current);
      gesture.current = {};
      setDraft(undefined);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  };
  return (
    <input
      id={id}
      class="at-input at-value"
      aria-label={label}
      aria-invalid={isInvalid}
      data-edited={Boolean(edit)}
      title={edit ? `${aspect}, was ${edit.before}` : bare ? aspect : undefined}
      value={draft ?? (bare ? value.replace(/^([-\d.]+)px$/, '$1') : value)}
      autocomplete="off"
      spellcheck={aspect === 'text'}
      onFocus={(event) => {
        if (aspect !== 'class' && aspect !== 'text') event.currentTarget.select();
        onFocus?.(aspect);
      }}
      onInput={(event) => type(event.currentTarget.value)}
      onKeyDown={onKeyDown}
      onBlur={finish}
    />
  );
}
