import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button, Failure } from './controls';
import type { Action } from './hooks';
import type { IconName } from './icons';

interface Props {
  action: Action;
  /** The title of the action's error. */
  failure: string;
  /** The words on the button that submits. */
  children: ComponentChildren;
  kind?: 'primary' | 'danger';
  icon?: IconName;
  disabled?: boolean;
  /** Shows Esc and Enter on the buttons. */
  keys?: boolean;
  /** The button that submits takes the focus, as in a form with no text box. */
  focus?: boolean;
  onCancel: () => void;
}

/** A form's end: why its action failed, Cancel, and the button that submits. */
export function FormFooter(props: Props) {
  const { action, failure, children, kind = 'primary', icon, disabled, keys, focus, onCancel } = props;
  const row = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (focus) row.current?.querySelector<HTMLElement>('[type=submit]')?.focus();
  }, []);
  return (
    <>
      <Failure title={failure} error={action.error} />
      <div ref={row} class="at-buttons">
        <Button quiet shortcut={keys ? 'Esc' : undefined} onClick={onCancel}>
          Cancel
        </Button>
        <Button
          submit
          kind={kind}
          icon={icon}
          shortcut={keys ? 'Enter' : undefined}
          disabled={disabled}
          busy={action.busy}
        >
          {children}
        </Button>
      </div>
    </>
  );
}
