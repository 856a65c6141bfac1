/** The reviewer's leave for agents to run this project's cells. */
import { signal } from '@preact/signals';
import type { RefObject } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Client } from '../../api/client';
import { useView } from '../common/context';
import { Button, Callout, Dialog, Failure } from '../common/controls';
import { useAction } from '../common/hooks';

const QUESTION = 'May agents run cells?';
const MEANING = 'Cells can run any code, as you. The choice holds for this project.';

/** A choice made with the CLI sends no event, so whatever is about to offer the choice looks again. */
function useGrant(offersChoice: boolean) {
  const { client, workspace } = useView();
  const { grant } = workspace;
  useEffect(() => void (offersChoice && grant.reload()), [grant, offersChoice]);
  const action = useAction();
  const set = (allow: boolean): void =>
    action.run(() => client.call('notebooks.set_grant', { allow }).then(() => grant.reload()));
  return { grant: grant.now.value, set, error: action.error ?? grant.error.value };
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
  const { grant, set, error } = useGrant(ask);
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
  const { grant, set, error } = useGrant(true);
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
