import { useLayoutEffect, useState } from 'preact/hooks';
import { ApiError } from '../../api/client';
import type { CommitPlan, InitDraft, InitState, Persona, StyleGuide } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Failure, Loading } from '../common/controls';
import { plural } from '../common/format';
import { useAction, useDraft, useRemote } from '../common/hooks';
import { CATEGORIES, type Category } from '../tokens/spec';
import { commitOf, specOf, unedited, type Edits, type Row } from './edits';
import { Facts } from './Facts';
import { Overwrites } from './Overwrites';
import { Directions, Guide } from './Prose';
import { Steps } from './Steps';
import { TokenTable } from './TokenTable';

interface Props {
  state: InitState;
  draft: InitDraft;
  onRestart: () => void;
  onSaved: () => void;
}

function Remarks({ state, draft }: { state: InitState; draft: InitDraft }) {
  const failed = state.steps.find(({ status }) => status === 'error');
  return (
    <>
      {(failed || state.result === 'cancelled') && (
        <Callout
          tone="attention"
          title={failed ? 'The agent did not finish, so this is the scan’s own draft' : 'This is the scan’s own draft'}
        >
          {failed ? (failed.message ?? state.error) : 'You cancelled the rest.'}
        </Callout>
      )}
      <details class="at-init-more">
        <summary>Steps of the scan</summary>
        <Steps state={state} />
      </details>
      {draft.notes.length > 0 && (
        <details class="at-init-more" open={draft.notes.length < 4}>
          <summary>{plural(draft.notes.length, 'note')} on what was left out</summary>
          <ul class="at-init-notes at-hint">
            {draft.notes.map((note) => (
              <li key={note}>{note}</li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}

function Editor({
  state,
  draft,
  onRestart,
  onSaved,
  guide,
  personas,
}: Props & { guide: StyleGuide; personas: Persona[] }) {
  const { client } = useView();
  const directed = personas.filter((persona) => persona.projectDirections).map(({ id }) => id);
  const [stored, store] = useDraft(`init:edits:${state.startedAt}`);
  const [edits, setEdits] = useState(() => (stored ? (JSON.parse(stored) as Edits) : unedited(draft, directed)));
  useLayoutEffect(() => store(JSON.stringify(edits)), [edits]);
  const [plan, setPlan] = useState<CommitPlan>();
  const saving = useAction();
  const spec = specOf(draft);
  const change = (part: Partial<Edits>): void => setEdits((now) => ({ ...now, ...part }));
  const changeRows = (changed: Row[]): void =>
    setEdits((now) => ({ ...now, rows: now.rows.map((row) => changed.find(({ id }) => id === row.id) ?? row) }));

  const commit = async ({ basis }: CommitPlan): Promise<void> => {
    const body = commitOf(draft, edits);
    try {
      await client.call('init.commit', { ...body, basis });
    } catch (error) {
      if (error instanceof ApiError && error.code === 'conflict') setPlan(await client.call('init.preview', body));
      throw error;
    }
    store(undefined);
    onSaved();
  };
  const save = async (): Promise<void> => {
    const next = await client.call('init.preview', commitOf(draft, edits));
    if (next.files.some(({ action }) => action === 'replace')) setPlan(next);
    else await commit(next);
  };

  const kept = edits.rows.filter(({ dropped }) => !dropped);
  const isNameless = kept.some(({ token }) => !token.role.trim());
  return (
    <>
      <div class="at-init">
        <div class="at-init-column">
          <header>
            <h2>Review what was found</h2>
            <p>
              Nothing is saved yet. Click a role or a value to edit it. That changes what agents are told, and none of
              your source files.
            </p>
          </header>
          <Facts spec={{ ...spec, framework: edits.framework }} onFramework={(framework) => change({ framework })} />
          <Remarks state={state} draft={draft} />
          {!edits.rows.length && (
            <Callout tone="neutral" title="No design tokens were found">
              The scan looks for CSS, SCSS and Less variables, Tailwind’s theme and Streamlit’s. An agent can also find
              colours that are constants in your code. You can still save a style guide.
            </Callout>
          )}
          {(Object.keys(CATEGORIES) as Category[]).map((category) => {
            const rows = edits.rows.filter((row) => row.category === category);
            return (
              rows.length > 0 && (
                <TokenTable key={category} category={category} rows={rows} themes={spec.themes} onChange={changeRows} />
              )
            );
          })}
          <Guide edits={edits} onChange={change} saved={guide} />
          <Directions edits={edits} onChange={change} personas={personas} />
        </div>
      </div>
      <footer class="at-init-footer">
        <div class="at-init-column">
          {!plan && <Failure title="Nothing was saved" error={saving.error} />}
          <div class="at-buttons">
            <span class="at-grow at-hint">
              {isNameless ? 'Give every token a role, or drop it.' : `${plural(kept.length, 'token')} to save.`}
              {draft.designSpecExists && ' You will see what they replace first.'}
            </span>
            <Button onClick={onRestart}>Start over</Button>
            <Button kind="primary" disabled={isNameless} busy={saving.busy && !plan} onClick={() => saving.run(save)}>
              Save
            </Button>
          </div>
        </div>
      </footer>
      {plan && (
        <Overwrites
          plan={plan}
          saving={saving}
          onSave={() => saving.run(() => commit(plan))}
          onClose={() => setPlan(undefined)}
        />
      )}
    </>
  );
}

export function Review(props: Props) {
  const { client } = useView();
  const { data, error, reload } = useRemote(async () => {
    const needsPersonas = Object.keys(props.draft.directions).length > 0;
    const { personas } = needsPersonas ? await client.call('agents.personas', {}) : { personas: [] };
    return { personas, guide: await client.call('design.style_guide', {}) };
  }, []);
  if (data) return <Editor {...props} {...data} />;
  return error ? (
    <div class="at-pad">
      <Failure title="The saved files could not be read" error={error} retry={reload} />
    </div>
  ) : (
    <Loading>Reading what is saved…</Loading>
  );
}
