import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Button, Callout, Form, Section, TextArea } from '../common/controls';
import { plural } from '../common/format';
import { FileLink } from '../common/labels';
import { isOnPage, nameOf, UNNAMED, type Block } from './blocks';
import type { Editor } from './editor';
import { SMALLEST_SIDE, type Box } from './geometry';

const MEASURES: Record<keyof Box, string> = { x: 'Left', y: 'Top', width: 'Width', height: 'Height' };
const LARGEST_MEASURE = 100_000;

function isChanged({ rect, originalRect, deleted }: Block): boolean {
  const sides = Object.keys(MEASURES) as (keyof Box)[];
  return Boolean(deleted) || sides.some((side) => rect[side] !== originalRect?.[side]);
}

function Measures({ editor, block }: { editor: Editor; block: Block }) {
  const [typed, setTyped] = useState<Partial<Record<keyof Box, string>>>({});
  const set = (side: keyof Box, input: HTMLInputElement): void => {
    setTyped({});
    const isPlace = side === 'x' || side === 'y';
    const value = Math.min(LARGEST_MEASURE, Math.max(isPlace ? 0 : SMALLEST_SIDE, input.valueAsNumber));
    input.valueAsNumber = Math.round(Number.isNaN(value) ? block.rect[side] : value);
    if (Number.isNaN(value)) return;
    if (isPlace) editor.move({ x: 0, y: 0, [side]: value - block.rect[side] });
    else editor.set(block.id, { rect: { ...block.rect, [side]: value } });
  };
  return (
    <div class="at-wf-measures">
      {(Object.keys(MEASURES) as (keyof Box)[]).map((side) => (
        <label key={side} class="at-field">
          <span>{MEASURES[side]}</span>
          <input
            class="at-input"
            type="number"
            value={typed[side] ?? Math.round(block.rect[side])}
            onInput={(event) => setTyped({ [side]: event.currentTarget.value })}
            onChange={(event) => set(side, event.currentTarget)}
          />
        </label>
      ))}
    </div>
  );
}

function Words({ editor, block, onDone }: { editor: Editor; block: Block; onDone: () => void }) {
  const write = (field: 'label' | 'md' | 'note', text?: string): void => editor.set(block.id, { [field]: text }, field);
  return (
    <Form class="at-stack at-wf-words" label="Words on the block" onSubmit={onDone} onCancel={onDone}>
      {block.kind === 'placeholder' && (
        <>
          <label class="at-field">
            <span>Label</span>
            <input
              class="at-input"
              placeholder="What goes here?"
              value={block.label === UNNAMED ? '' : (block.label ?? '')}
              onInput={(event) => write('label', event.currentTarget.value || UNNAMED)}
            />
          </label>
          <TextArea
            label="Content"
            placeholder="Its content, in Markdown"
            value={block.md ?? ''}
            onChange={(text) => write('md', text || undefined)}
          />
        </>
      )}
      <TextArea
        label="Note on the block"
        placeholder="A note for the agent (N)"
        value={block.note ?? ''}
        onChange={(text) => write('note', text || undefined)}
      />
    </Form>
  );
}

function Origin({ block: { anchor, clipped, captureError, embedded } }: { block: Block }) {
  return (
    <>
      {anchor?.file && <FileLink file={anchor.file} line={anchor.line} />}
      {anchor && !anchor.file && (
        <p class="at-hint">Its source is not known. The agent gets its tag, classes and text.</p>
      )}
      {embedded && <p class="at-hint">This is another page, in a frame.</p>}
      {clipped && <p class="at-hint">The picture shows only a part of it.</p>}
      {anchor && captureError && <Callout tone="attention">{captureError}</Callout>}
    </>
  );
}

interface Props {
  editor: Editor;
  onSplit?: () => void;
  splitting: boolean;
  /** The reviewer has finished typing. */
  onDone: () => void;
  children?: ComponentChildren;
}

export function Selection({ editor, onSplit, splitting, onDone, children }: Props) {
  const selected = editor.selected.value;
  const block = selected.length === 1 ? selected[0] : undefined;
  const any = editor.standing().length > 0;
  const parent = editor.blocks.value.find(({ id }) => id === block?.parentId);
  if (selected.length === 0) return null;
  return (
    <Section
      title={block ? nameOf(block) : plural(selected.length, 'block')}
      aside={
        parent && (
          <Button quiet icon="up" title={`Select ${nameOf(parent)}`} onClick={() => editor.select([parent.id])} />
        )
      }
    >
      {block && <Origin block={block} />}
      <fieldset class="at-wf-selection" aria-label="Selection" disabled={editor.locked.value}>
        {block && <Words key={block.id} editor={editor} block={block} onDone={onDone} />}
        {block && any && <Measures editor={editor} block={block} />}
        <div class="at-buttons">
          {onSplit && (
            <Button icon="select" title="Split into its children" shortcut="S" busy={splitting} onClick={onSplit}>
              Split
            </Button>
          )}
          {any && <Button icon="copy" title="Duplicate" onClick={() => editor.duplicate()} />}
          {any && <Button icon="trash" title="Delete" onClick={() => editor.delete()} />}
          {selected.some((each) => isOnPage(each) && isChanged(each)) && (
            <Button title="Put it back as the page has it" onClick={() => editor.restore()}>
              Restore
            </Button>
          )}
        </div>
        {children}
      </fieldset>
    </Section>
  );
}
