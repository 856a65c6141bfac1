/** All that lies over a notebook: the outline of a target, the note, and what waits for an answer. */
import type { ComponentType } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { NoteForm } from '../../views/annotate/NoteBox';
import { useView } from '../../views/common/context';
import { Failure } from '../../views/common/controls';
import { useRemote, useSize } from '../../views/common/hooks';
import { RunGrantBanner } from '../../views/tasks/RunGrant';
import { Marks } from './Marks';
import type { OpenNotebook } from './OpenNotebook';
import type { Pin } from './Pins';
import { Running } from './Running';

interface Props {
  notebook: OpenNotebook;
}

/** Where `box` is within the layer, frame by frame, as the notebook scrolls and its outputs grow. */
function usePlace(box: () => DOMRect): { x: number; y: number; w: number; h: number } {
  const { root } = useView();
  const measure = () => {
    const [inner, outer] = [box(), root.getBoundingClientRect()];
    return { x: inner.left - outer.left, y: inner.top - outer.top, w: inner.width, h: inner.height };
  };
  const [place, setPlace] = useState(measure);
  useLayoutEffect(() => {
    let frame = 0;
    const follow = (): void => {
      const now = measure();
      setPlace((was) => (JSON.stringify(was) === JSON.stringify(now) ? was : now));
      frame = requestAnimationFrame(follow);
    };
    follow();
    return () => cancelAnimationFrame(frame);
  }, [box]);
  return place;
}

function Outline({ box, label, kind }: { box: () => DOMRect; label?: string; kind: 'hovered' | 'pinned' | 'shown' }) {
  const { x, y, w, h } = usePlace(box);
  const style = { left: `${x}px`, top: `${y}px`, width: `${w}px`, height: `${h}px` };
  return (
    <div class="at-nb-outline" data-kind={kind} style={style} hidden={!h}>
      {label && <span>{label}</span>}
    </div>
  );
}

function Note({ notebook: { pins, panel, path }, pin }: Props & { pin: Pin }) {
  const { root, notices } = useView();
  const stage = useSize(useRef(root));
  const { cell, box, label } = pin.target;
  const rect = usePlace(box);
  const save = (note: string): Promise<void> => pins.save(pin, 'annotation', note, notices);
  return (
    <NoteForm
      rect={rect}
      clickY={rect.y}
      stage={stage}
      focus={pin}
      draftKey={`pin:note:${path}`}
      onSave={save}
      onCancel={() => pins.cancel()}
    >
      <code>Cell {panel.content.widgets.indexOf(cell) + 1}</code>
      <span class="at-nb-label">{label}</span>
    </NoteForm>
  );
}

function Pinning({ notebook }: Props) {
  const { picking, hovered, pin } = notebook.pins;
  const shown = notebook.outlined.value;
  if (!picking.value) return shown && <Outline key={shown} kind="shown" box={shown} />;
  return (
    <>
      {hovered.value && <Outline kind="hovered" box={hovered.value.box} label={hovered.value.label} />}
      {pin.value && <Outline kind="pinned" box={pin.value.target.box} />}
      {pin.value && <Note notebook={notebook} pin={pin.value} />}
      {!pin.value && (
        <div class="at-pin-hint" role="status">
          Click anything, or drag over code or a plot <kbd>Esc</kbd>
        </div>
      )}
    </>
  );
}

/** The diffs are loaded only for a notebook that has one to show. */
function LateChanges({ notebook }: Props) {
  const { data, error, reload } = useRemote<{ Changes: ComponentType<Props> }>(() => import('./Changes'), []);
  return data ? <data.Changes notebook={notebook} /> : <Failure error={error} retry={reload} />;
}

function Banners({ notebook }: Props) {
  const hasChanges = notebook.follower.conflicts.value.size > 0 || notebook.hasReviews.value;
  return (
    <div class="at-nb-banners">
      <Failure title="This tab cannot follow its file" error={notebook.follower.problem.value} />
      <RunGrantBanner floats ask={notebook.pins.hasPinned.value} />
      {hasChanges && <LateChanges notebook={notebook} />}
    </div>
  );
}

export function Layer({ notebook }: Props) {
  return (
    <>
      <Pinning notebook={notebook} />
      <Banners notebook={notebook} />
      <Marks notebook={notebook} />
      <Running notebook={notebook} />
    </>
  );
}
