import type { ComponentChildren } from 'preact';
import { Button, Dialog, Failure } from './controls';
import { useAction } from './hooks';

interface Props {
  title: string;
  verb: string;
  /** What will be lost. */
  children: ComponentChildren;
  work: () => Promise<unknown>;
  onClose: () => void;
}

/** Asks before work that cannot be undone, and closes once that is done. */
export function Confirm({ title, verb, children, work, onClose }: Props) {
  const { run, busy, error } = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="at-stack at-confirm">
        <p>{children}</p>
        <Failure error={error} />
        <div class="at-buttons">
          <Button onClick={onClose}>Cancel</Button>
          <Button kind="danger" busy={busy} onClick={() => run(() => work().then(onClose))}>
            {verb}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
