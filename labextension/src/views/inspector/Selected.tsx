/** The selected element: where it is, what an edit of it reaches, and its text and classes. */
import { useId } from 'preact/hooks';
import type { Reading } from '../../bridge/inspect/model';
import { useView } from '../common/context';
import { Callout } from '../common/controls';
import { FileLink, Precision } from '../common/labels';
import { boundTo } from './bindings';
import type { Subject } from './edits';
import type { Inspection } from './inspection';
import { Semantics } from './Semantics';
import { Bound } from './Styles';
import { ValueInput } from './ValueInput';

const SHOWN_ANCESTORS = 3;

interface Props {
  inspection: Inspection;
  subject: Subject;
  reading: Reading;
}

function Relatives({ inspection, reading: { path, children } }: Omit<Props, 'subject'>) {
  const { notices, root } = useView();
  const link = (list: 'path' | 'children') => (name: string, index: number) => (
    <button
      key={index}
      type="button"
      class="at-link"
      onClick={() => {
        // The button goes away with the selection, and the view's keys would go with it.
        root.focus({ preventScroll: true });
        inspection.probe.ask('selectAmong', list, index).catch((error) => notices.failed('It was not selected', error));
      }}
    >
      {name}
    </button>
  );
  return (
    <>
      <div class="at-relatives" data-path role="group" aria-label="Around it">
        {path.map(link('path')).slice(-1 - SHOWN_ANCESTORS, -1)}
        <strong>{path.at(-1)}</strong>
      </div>
      {children.length > 0 && (
        <div class="at-relatives" role="group" aria-label="Inside it">
          <span class="at-hint">holds</span>
          {children.map(link('children'))}
        </div>
      )}
    </>
  );
}

function Reach({ inspection, reading: { instances } }: Omit<Props, 'subject'>) {
  const name = useId();
  const loop = inspection.classification.value?.loop;
  const over = loop && (
    <>
      It is in a loop over <code>{loop.iterable}</code>.{' '}
    </>
  );
  if (instances < 2) return loop ? <Callout tone="attention">{over}An edit affects every item.</Callout> : null;
  const count = instances.toLocaleString();
  const isEvery = inspection.everyInstance.value;
  const choice = (every: boolean, label: string) => (
    <label class="at-choice">
      <input type="radio" name={name} checked={isEvery === every} onChange={() => inspection.setScope(every)} />
      {label}
    </label>
  );
  return (
    <Callout tone="attention">
      {over || `This line makes ${count} elements. `}
      {isEvery ? `An edit affects all ${count}.` : 'To change one, the agent must add a condition.'}
      <div class="at-reach" role="radiogroup" aria-label="What an edit affects">
        {choice(true, 'Every instance')}
        {choice(false, 'Only this one')}
      </div>
    </Callout>
  );
}

export function Selected({ inspection, subject, reading }: Props) {
  const { file, line, component, precision, precision_note: note } = subject.task;
  const id = useId();
  const row = (aspect: string, label: string) => (
    <div class="at-style" data-wide>
      <label for={id + aspect}>{label}</label>
      <ValueInput id={id + aspect} inspection={inspection} aspect={aspect} label={label} />
      <Bound expression={boundTo(inspection.classification.value, aspect)} />
    </div>
  );
  return (
    <>
      <div class="at-inspected">
        <Relatives inspection={inspection} reading={reading} />
        <div class="at-relatives">
          {file ? <FileLink file={file} line={line} /> : <span class="at-hint">No source was found.</span>}
          {component && (
            <span class="at-badge" data-tone="neutral" title="Component">
              {component}
            </span>
          )}
          {precision && precision !== 'exact' && <Precision precision={precision} note={note} />}
        </div>
      </div>
      <Reach inspection={inspection} reading={reading} />
      <div class="at-styles">
        {(reading.text !== undefined || inspection.editOf('text')) && row('text', 'Text')}
        {row('class', 'Classes')}
      </div>
      <Semantics inspection={inspection} subject={subject} />
    </>
  );
}
