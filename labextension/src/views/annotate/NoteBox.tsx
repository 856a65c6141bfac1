import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { boundsOf } from '../../bridge/figure';
import type { Rect } from '../../bridge/protocol';
import { useView } from '../common/context';
import { Form, TextArea } from '../common/controls';
import { FormFooter } from '../common/FormFooter';
import { useAction, useDraft, useSize } from '../common/hooks';
import { memorise, recall } from '../state/remembered';
import { PickSummary } from './PickSummary';
import type { Embedded, Pin, Pinning } from './pinning';
import type { Fit, Size } from './Viewport';

const GAP = 12;

/** Under the element, else over it, else beside the click; always inside the frame. */
function placeBeside(rect: Rect, clickY: number, box: Size, stage: Size): { left: string; top: string } {
  const lowest = stage.height - box.height - GAP;
  const choices = [rect.y + rect.h + GAP, rect.y - box.height - GAP, clickY + GAP];
  const top = choices.find((y) => y >= GAP && y <= lowest) ?? Math.max(GAP, lowest);
  return { left: `${Math.max(GAP, Math.min(rect.x, stage.width - box.width - GAP))}px`, top: `${top}px` };
}

interface NoteFormProps {
  rect: Rect;
  clickY: number;
  stage: Size;
  /** The note takes the focus whenever this changes. */
  focus: object;
  /** Keeps one notebook's note apart from another's. */
  draftKey?: string;
  /** Names the target. */
  children: ComponentChildren;
  /** Stands between the note and the buttons. */
  options?: ComponentChildren;
  onSave: (note: string) => Promise<unknown>;
  onCancel: () => void;
}

export function NoteForm({
  rect,
  clickY,
  stage,
  focus,
  draftKey = 'pin:note',
  children,
  options,
  onSave,
  onCancel,
}: NoteFormProps) {
  const { notices } = useView();
  const box = useRef<HTMLDivElement>(null);
  const size = useSize(box);
  // Only saving or cancelling drops the text; picking another element or losing the app does not.
  const [note, setNote] = useDraft(draftKey);
  const action = useAction();

  const save = (): void => {
    if (!note.trim()) return;
    action.run(async () => {
      await onSave(note.trim());
      setNote(undefined);
      notices.done('Task added.');
    });
  };
  const cancel = (): void => {
    setNote(undefined);
    onCancel();
  };

  return (
    <div ref={box} class="at-note" style={placeBeside(rect, clickY, size, stage)}>
      <Form class="at-stack" label="New task" onSubmit={save} onCancel={cancel}>
        <div class="at-note-target">{children}</div>
        <TextArea
          label="Note"
          placeholder="What should change?"
          rows={3}
          locked={action.busy}
          value={note}
          onChange={setNote}
          focus={focus}
        />
        {options}
        <FormFooter action={action} failure="Not saved" keys disabled={!note.trim()} onCancel={cancel}>
          Add task
        </FormFooter>
      </Form>
    </div>
  );
}

const EMBEDS = { history: 'Recent actions', html: 'HTML' };

function EmbedChoices({ embedded, onChange }: { embedded: Embedded; onChange: (embedded: Embedded) => void }) {
  const choose = (part: keyof Embedded, on: boolean): void => {
    memorise(`embed:${part}`, String(on));
    onChange({ ...embedded, [part]: on });
  };
  const why = 'Put these in the task itself. They are stored beside it either way, where an agent can ask for them.';
  return (
    <div class="at-embed" role="group" aria-label="Embed" title={why}>
      Embed
      {(['history', 'html'] as const).map((part) => (
        <label key={part} class="at-choice">
          <input
            type="checkbox"
            checked={embedded[part]}
            onChange={(event) => choose(part, event.currentTarget.checked)}
          />
          {EMBEDS[part]}
        </label>
      ))}
    </div>
  );
}

/** A selection grows by clicks on what is near it, so its box keeps to a corner of the stage, away from the first element. */
function farCorner({ y, h }: Rect, { width, height }: Size): Rect {
  return { x: width, y: y + h / 2 > height * 0.6 ? 0 : height, w: 0, h: 0 };
}

export function NoteBox({ pin, pinning, stage, fit }: { pin: Pin; pinning: Pinning; stage: Size; fit: Fit }) {
  const { shape, elements, figure, point } = pin.picked;
  const [embedded, setEmbedded] = useState<Embedded>(() => ({
    history: recall('embed:history') === 'true',
    html: recall('embed:html') === 'true',
  }));
  const { scale } = fit;
  const onStage = ({ x, y, w, h }: Rect): Rect => ({
    x: fit.x + x * scale,
    y: fit.y + y * scale,
    w: w * scale,
    h: h * scale,
  });
  const first = elements[0].rect;
  return (
    <NoteForm
      rect={shape.tool === 'select' ? farCorner(onStage(first), stage) : onStage(boundsOf(figure) ?? first)}
      clickY={fit.y + point.y * scale}
      stage={stage}
      focus={pin}
      options={<EmbedChoices embedded={embedded} onChange={setEmbedded} />}
      onSave={(note) => pinning.save(pin, note, embedded)}
      onCancel={() => pinning.cancel()}
    >
      <PickSummary pin={pin} />
    </NoteForm>
  );
}
