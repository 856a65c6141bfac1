import { useState } from 'preact/hooks';
import type { InitState } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure, Loading } from '../common/controls';
import { useAction, useRemote } from '../common/hooks';
import { SetupCard } from '../setup/SetupCard';
import { addStyles } from '../styles';
import css from '../styles/init.css';
import { Review } from './Review';
import { Start } from './Start';
import { Steps } from './Steps';

addStyles(css);

function Running({ state, onCancelled }: { state: InitState; onCancelled: () => void }) {
  const { client } = useView();
  const cancelling = useAction();
  return (
    <>
      <Steps state={state} />
      <Failure error={cancelling.error} />
      <div class="at-buttons">
        <span class="at-grow at-hint">It goes on if you leave this page.</span>
        <Button
          busy={cancelling.busy}
          onClick={() => cancelling.run(() => client.call('init.cancel', {}).then(onCancelled))}
        >
          Cancel
        </Button>
      </div>
    </>
  );
}

/** The init wizard: start a scan, follow it, review its draft. */
export function InitView() {
  const { client } = useView();
  const remote = useRemote(
    () => client.call('init.state', {}),
    [],
    ({ event }) => event === 'init:progress',
  );
  const { data: state, reload } = remote;
  /** The start of the scan whose draft the user has turned away from. */
  const [left, setLeft] = useState<number | null>();
  const draft = state && !state.running ? state.draft : null;
  const reviews = !!draft && left !== state?.startedAt;
  return (
    <>
      {state && draft && (
        // It stays while hidden, so that going back loses no edit.
        <div class="at-init-review" hidden={!reviews}>
          <Review
            key={state.startedAt}
            state={state}
            draft={draft}
            onRestart={() => setLeft(state.startedAt)}
            onSaved={reload}
          />
        </div>
      )}
      {!reviews && (
        <div class="at-init">
          <div class="at-init-column at-init-narrow">
            <SetupCard always />
            <header>
              <h2>Set up this project</h2>
              <p>
                Optional. Agents that know your framework, themes and design tokens use them instead of inventing their
                own.
              </p>
            </header>
            <Failure error={remote.error} retry={reload} />
            {!state && !remote.error && <Loading>Loading…</Loading>}
            {state?.running && <Running state={state} onCancelled={reload} />}
            {state && !state.running && (
              <Start state={state} onStarted={reload} onBack={draft ? () => setLeft(undefined) : undefined} />
            )}
          </div>
        </div>
      )}
    </>
  );
}
