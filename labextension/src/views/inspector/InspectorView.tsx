import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { NoApp } from '../app/NoApp';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, Callout, EmptyState, Failure } from '../common/controls';
import { useDesign } from '../session/state';
import { addStyles } from '../styles';
import css from '../styles/inspector.css';
import type { Spec } from '../tokens/spec';
import { useSpec } from '../tokens/useSpec';
import { Changes } from './Changes';
import { Editing } from './editing';
import { Inspection } from './inspection';
import { Selected } from './Selected';
import { Contents, Styles } from './Styles';
import { useLiveReport } from './useLiveReport';

addStyles(css);

function Tools({ inspection }: { inspection: Inspection }) {
  const { editing, isSelecting, showsBox, showsPreviews, subject } = inspection;
  const toggle = (choice: typeof isSelecting) => (): void => void (choice.value = !choice.value);
  const undo = editing.undoable.value.length > 0 && (() => editing.undo());
  const redo = editing.redoable.value.length > 0 && (() => editing.redo());
  const compare = inspection.previews.value.length > 0 && toggle(showsPreviews);
  const escape = isSelecting.value ? toggle(isSelecting) : subject.value && (() => inspection.deselect());
  useCommands('Inspector', [
    { title: 'Select elements, or use the app', keys: 'i', run: toggle(isSelecting) },
    { title: 'Compare with the original', keys: 'o', run: compare },
    { title: 'Undo the last edit', keys: 'mod+z', repeat: true, run: undo },
    { title: 'Redo the edit', keys: 'mod+shift+z mod+y', repeat: true, run: redo },
    { keys: 'escape', run: escape },
  ]);
  return (
    <div class="at-toolbar">
      <Button
        icon="target"
        shortcut="I"
        title="Select by clicking. While this is off, you can use the app"
        pressed={isSelecting.value}
        onClick={toggle(isSelecting)}
      >
        Select
      </Button>
      <span class="at-grow at-path">{inspection.reading.value?.path.at(-1)}</span>
      <Button
        quiet
        title="Show the page without previews (O)"
        disabled={!compare}
        pressed={inspection.isComparing.value}
        onClick={toggle(showsPreviews)}
      >
        Original
      </Button>
      <Button quiet icon="region" title="Draw margin and padding" pressed={showsBox.value} onClick={toggle(showsBox)} />
      <Button quiet icon="undo" title="Undo the last edit" disabled={!undo} onClick={() => editing.undo()} />
      <Button quiet icon="redo" title="Redo the edit" disabled={!redo} onClick={() => editing.redo()} />
    </div>
  );
}

function Element({ inspection, spec }: { inspection: Inspection; spec: Spec | undefined }) {
  const { notices } = useView();
  const body = useRef<HTMLDivElement>(null);
  const [subject, reading] = [inspection.subject.value, inspection.reading.value];
  const selectBody = (): void =>
    void inspection.probe.ask('selectAt').catch((error) => notices.failed('It was not selected', error));
  if (!subject) {
    return (
      <EmptyState icon="target" title="Click an element in the app">
        <p>
          Change its spacing, size, type, colour, classes or text, and see the result at once. Then send the edits to an
          agent.
        </p>
        <Button onClick={selectBody}>Start from the page's body</Button>
      </EmptyState>
    );
  }
  return (
    <>
      <Contents body={body} />
      <div ref={body} class="at-inspector-body" inert={inspection.isSending.value}>
        {reading ? (
          <>
            <Selected inspection={inspection} subject={subject} reading={reading} />
            <Styles inspection={inspection} reading={reading} spec={spec} />
          </>
        ) : (
          <Callout tone="neutral">The selected element is not on the page now.</Callout>
        )}
      </div>
    </>
  );
}

export function InspectorView() {
  const view = useView();
  const frame = view.highlights?.frame.value;
  const { session } = useDesign();
  const { data: spec } = useSpec();
  const editing = useMemo(() => new Editing(session), [session]);
  useLiveReport(editing.edits.value, spec);
  const inspection = useMemo(() => frame && new Inspection(view, frame.app, frame, editing), [frame, editing]);
  useLayoutEffect(() => inspection?.connect(), [inspection]);

  if (!inspection) {
    return <NoApp>The inspector edits the elements of a running app.</NoApp>;
  }
  return (
    <div class="at-inspector">
      <Tools inspection={inspection} />
      <div class="at-banners">
        <Failure title="The page cannot be inspected" error={inspection.error.value} />
        <Failure title="The design session has a problem" error={session.error.value} />
      </div>
      <Element inspection={inspection} spec={spec} />
      <Changes inspection={inspection} />
    </div>
  );
}
