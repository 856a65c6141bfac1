/** The reviewer's leave for agents to run this project's cells. */
import { signal } from '@preact/signals';
import { useEffect, useState } from 'preact/hooks';
import type { Client } from '../../api/client';
import { useView } from '../common/context';
import { Button, Callout, Dialog, Failure } from '../common/controls';
import { useAction, useRemote } from '../common/hooks';

const QUESTION = 'May agents run cells?';
const MEANING = 'Cells can run any code, as you. The choice holds for this project.';

function useGrant() {
  const { client } = useView();
  const { data, error, reload } = useRemote(
    () => client.call('notebooks.grant', {}),
    [],
    ({ event }) => event === 'grant:updated',
  );
  const action = useAction();
  const set = (allow: boolean): void => action.run(() => client.call('notebooks.set_grant', { allow }).then(reload));
  return { grant: data, set, error: action.error ?? error };
}

/** The views on screen that would ask, such as a notebook and the panel beside it. */
const askers = signal<{ client: Client; root: HTMLElement; floats: boolean }[]>([]);

/** For each project, only one of them does, and for choice one whose question covers nothing. */
function useIsAskedElsewhere(wouldAsk: boolean, floats: boolean): boolean {
  const { client, root } = useView();
  useEffect(() => {
    if (!wouldAsk) return;
    const leave = (): void => void (askers.value = askers.peek().filter((one) => one.root !== root));
    const watcher = new IntersectionObserver((entries) => {
      leave();
      if (entries.at(-1)?.isIntersecting) askers.value = [...askers.peek(), { client, root, floats }];
    });
    watcher.observe(root);
    return () => (watcher.disconnect(), leave());
  }, [wouldAsk]);
  const ours = askers.value.filter((one) => one.client === client);
  const first = ours.find((one) => !one.floats) ?? ours[0];
  return Boolean(first && first.root !== root);
}

/** Shows while an agent is waiting for the answer; with `ask`, for as long as there is none. */
export function RunGrantBanner({ ask = false, floats = false }: { ask?: boolean; floats?: boolean }) {
  const { grant, set, error } = useGrant();
  const wouldAsk = Boolean(grant && grant.allow == null && (ask || grant.requestedFor));
  if (useIsAskedElsewhere(wouldAsk, floats) || !wouldAsk || !grant) return null;
  const title = grant.requestedFor ? `An agent asks to run ${grant.requestedFor}` : QUESTION;
  const answers = (
    <span class="at-buttons">
      <Button onClick={() => set(false)}>Don't allow</Button>
      <Button kind="primary" onClick={() => set(true)}>
        Allow
      </Button>
    </span>
  );
  return (
    <div class="at-stack" role="group" aria-label="Leave to run cells">
      <Callout tone="attention" title={title} action={answers}>
        {MEANING}
      </Callout>
      <Failure error={error} />
    </div>
  );
}

function Choices() {
  const { grant, set, error } = useGrant();
  const choice = (allow: boolean, text: string) => (
    <label class="at-choice">
      <input type="radio" name="at-run-grant" checked={grant?.allow === allow} onChange={() => set(allow)} />
      {text}
    </label>
  );
  return (
    <div class="at-stack">
      <div>
        {choice(true, 'Allow: agents rerun what they edit')}
        {choice(false, "Don't allow: they only edit")}
      </div>
      <p class="at-hint">
        {MEANING} {grant && grant.allow == null && 'Until you choose, you are asked when an agent tries.'}
      </p>
      <Failure error={error} />
    </div>
  );
}

export function RunGrantButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon="shield" title={QUESTION} quiet onClick={() => setOpen(true)} />
      {open && (
        <Dialog title={QUESTION} onClose={() => setOpen(false)}>
          <Choices />
        </Dialog>
      )}
    </>
  );
}
