/** The small parts that every view is built from. */
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { isComposing } from '../../bridge/keys';
import type { Tone } from '../../bridge/protocol';
import { ICONS, type IconName } from './icons';
import { withCode } from './withCode';

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="at-icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

export function Spinner() {
  return <span class="at-spinner" aria-hidden="true" />;
}

interface ButtonProps {
  children?: ComponentChildren;
  icon?: IconName;
  /** The tooltip, and the name of a button that has only an icon. */
  title?: string;
  shortcut?: string;
  kind?: 'primary' | 'accept' | 'danger';
  quiet?: boolean;
  submit?: boolean;
  pressed?: boolean;
  disabled?: boolean;
  busy?: boolean;
  onClick?: () => void;
}

export function Button({
  children,
  icon,
  title,
  shortcut,
  kind,
  quiet,
  submit,
  pressed,
  disabled,
  busy,
  onClick,
}: ButtonProps) {
  const classes = ['at-button', kind && `at-${kind}`, quiet && 'at-quiet', !children && 'at-square'];
  // These bring up another such button in the same place, where half of a double click would land.
  const isFinal = kind === 'accept' || kind === 'danger' || icon === 'trash';
  const click = ({ detail }: MouseEvent): void => {
    if (!busy && !(isFinal && detail > 1)) onClick?.();
  };
  return (
    // A busy button is not `disabled`: that would drop the focus, and the view's keys with it.
    <button
      type={submit ? 'submit' : 'button'}
      class={classes.filter(Boolean).join(' ')}
      disabled={disabled}
      title={title && shortcut ? `${title} (${shortcut})` : title}
      aria-label={children ? undefined : title}
      aria-keyshortcuts={shortcut}
      aria-pressed={pressed}
      aria-busy={busy}
      onClick={click}
    >
      {busy ? <Spinner /> : icon && <Icon name={icon} />}
      {children}
      {children && shortcut && <kbd aria-hidden="true">{shortcut}</kbd>}
    </button>
  );
}

const TONE_ICONS: Partial<Record<Tone, IconName>> = { danger: 'alert', attention: 'alert', success: 'check' };

interface CalloutProps {
  tone: Tone;
  title?: string;
  children?: ComponentChildren;
  action?: ComponentChildren;
  retry?: () => void;
  busy?: boolean;
  /** Goes under the text and the buttons. */
  below?: ComponentChildren;
}

export function Callout({ tone, title, children, action, retry, busy, below }: CalloutProps) {
  return (
    <div class="at-callout" data-tone={tone} role={tone === 'danger' ? 'alert' : undefined}>
      {busy ? <Spinner /> : <Icon name={TONE_ICONS[tone] ?? 'info'} />}
      <div class="at-callout-text">
        {title && <strong>{title}</strong>}
        {children}
      </div>
      {retry && <Button onClick={retry}>Try again</Button>}
      {action}
      {below}
    </div>
  );
}

/** Shows `error`, if there is one. */
export function Failure({ error, title, retry }: { error?: string | null; title?: string; retry?: () => void }) {
  return error ? (
    <Callout tone="danger" title={title} retry={retry}>
      {withCode(error)}
    </Callout>
  ) : null;
}

export function EmptyState({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="at-empty">
      <span class="at-empty-icon">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading({ children }: { children: ComponentChildren }) {
  return (
    <div class="at-loading" role="status">
      <Spinner />
      {children}
    </div>
  );
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="at-section" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {aside}
      </header>
      {children}
    </section>
  );
}

interface FormProps {
  class: string;
  label: string;
  children: ComponentChildren;
  onSubmit: () => void;
  onCancel?: () => void;
}

/** A form that Escape cancels, except while an input method is using that key. */
export function Form({ class: className, label, children, onSubmit, onCancel }: FormProps) {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || isComposing(event) || !onCancel) return;
    event.stopPropagation();
    onCancel();
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    onSubmit();
  };
  return (
    <form class={className} aria-label={label} onKeyDown={onKeyDown} onSubmit={submit}>
      {children}
    </form>
  );
}

interface TextAreaProps {
  label: string;
  value: string;
  onChange: (text: string) => void;
  placeholder?: string;
  rows?: number;
  /** While its text is being sent, so that nothing typed meanwhile is cleared with it. */
  locked?: boolean;
  /** Takes the focus when it appears, and again whenever this value changes. */
  focus?: unknown;
}

/** Enter submits its form and Shift+Enter starts a line. The Enter that ends a composition does neither. */
export function TextArea({ label, value, onChange, placeholder, rows = 2, locked, focus }: TextAreaProps) {
  const area = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (focus) area.current?.focus({ preventScroll: true });
  }, [focus]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    area.current?.form?.requestSubmit();
  };
  return (
    <textarea
      ref={area}
      class="at-input"
      aria-label={label}
      placeholder={placeholder}
      rows={rows}
      value={value}
      readOnly={locked}
      style={{ '--rows': rows }}
      onInput={(event) => onChange(event.currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  );
}

/** Closes a dialog at a click beside it. A drag that only ends there, to select text, counts as a click too. */
export function useBackdrop(): Record<'onPointerDown' | 'onClick', (event: Event) => void> {
  const beganThere = useRef(false);
  return {
    onPointerDown: ({ target, currentTarget }) => void (beganThere.current = target === currentTarget),
    onClick: ({ target, currentTarget }) => {
      if (beganThere.current && target === currentTarget) (currentTarget as HTMLDialogElement).close();
    },
  };
}

interface DialogProps {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
  onClose: () => void;
}

export function Dialog({ title, aside, children, onClose }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  const backdrop = useBackdrop();
  return (
    <dialog ref={dialog} class="at-dialog" aria-label={title} onClose={onClose} {...backdrop}>
      <div class="at-dialog-head">
        <h2>{title}</h2>
        {aside}
        <Button icon="close" title="Close" quiet onClick={close} />
      </div>
      <div class="at-dialog-body">{children}</div>
    </dialog>
  );
}
