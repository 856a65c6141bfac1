/** The reviewer's leave for agents to run this project's cells. */
import { signal } from '@preact/signals';
import type { RefObject } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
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

export function useIsGrantAwaited(): boolean {
  const { grant } = useGrant();
  return Boolean(grant?.requestedFor) && grant?.allow == null;
}

/** The questions on screen that cover nothing, such as that of the panel beside a notebook. */
const inSight = signal<{ client: Client; element: HTMLElement }[]>([]);

/** Watches the question and not its view, whose box stays on screen while Lab hides its tab. */
function useCountedInSight(question: RefObject<HTMLElement | null>, counts: boolean): void {
  const { client } = useView();
  useEffect(() => {
    const element = question.current;
    if (!counts || !element) return;
    const leave = (): void => void (inSight.value = inSight.peek().filter((one) => one.element !== element));
    const watcher = new IntersectionObserver((entries) => {
      leave();
      if (entries.at(-1)?.isIntersecting) inSight.value = [...inSight.peek(), { client, element }];
    });
    watcher.observe(element);
    return () => (watcher.disconnect(), leave());
  }, [counts]);
}

/** Shows while an agent is waiting for the answer; with `ask`, for as long as there is none. */
export function RunGrantBanner({ ask = false, floats = false }: { ask?: boolean; floats?: boolean }) {
  const { grant, set, error } = useGrant();
  const wouldAsk = Boolean(grant && grant.allow == null && (ask || grant.requestedFor));
  const { client } = useView();
  const question = useRef<HTMLDivElement>(null);
  useCountedInSight(question, wouldAsk && !floats);
  if (!wouldAsk || !grant || (floats && inSight.value.some((one) => one.client === client))) return null;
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
    <div ref={question} class="at-stack" role="group" aria-label="Leave to run cells">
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
