import type { ComponentChildren } from 'preact';
import { useErrorBoundary, useLayoutEffect } from 'preact/hooks';
import { messageOf } from '../../api/client';
import { ViewContext, type View } from './context';
import { Button, Callout } from './controls';
import { TypingGuard } from './TypingGuard';

/** Keeps a part that cannot be drawn, such as a hand-edited task, from blanking the rest. */
export function Guard({ children }: { children: ComponentChildren }) {
  const [error, reset] = useErrorBoundary() as [unknown, () => void];
  if (!error) return <>{children}</>;
  return (
    <Callout tone="danger" title="This could not be shown" retry={reset}>
      {messageOf(error)}
    </Callout>
  );
}

/** When the focused control goes away, focus returns to the view, so that its keys keep working. */
function useFocusKeeper(root: HTMLElement): void {
  useLayoutEffect(() => {
    let focused: Element | null = null;
    const remember = (event: FocusEvent): void => void (focused = event.target as Element);
    const forget = ({ target }: FocusEvent): void =>
      queueMicrotask(() => {
        if (focused === target && focused?.isConnected) focused = null;
      });
    const removals = new MutationObserver(() => {
      if (focused?.isConnected === false && document.activeElement === document.body)
        root.focus({ preventScroll: true });
    });
    removals.observe(root, { childList: true, subtree: true });
    root.addEventListener('focusin', remember);
    root.addEventListener('focusout', forget);
    return () => {
      removals.disconnect();
      root.removeEventListener('focusin', remember);
      root.removeEventListener('focusout', forget);
    };
  }, [root]);
}

/** What surrounds every view: its context, the connection's state and its notices. */
export function ViewFrame({ view, children }: { view: View; children: ComponentChildren }) {
  const { workspace, notices, root } = view;
  useFocusKeeper(root);
  return (
    <ViewContext.Provider value={view}>
      {workspace.offline.value && (
        <div class="at-offline" role="status">
          The connection is lost. Trying again…
        </div>
      )}
      <Guard>{children}</Guard>
      <div class="at-notices" aria-live="polite">
        <TypingGuard />
        {notices.shown.value.map((notice) => (
          <Callout
            key={notice.text}
            tone={notice.tone}
            action={<Button icon="close" title="Dismiss" quiet onClick={() => notices.dismiss(notice)} />}
          >
            {notice.text}
            {notice.offer && (
              <button type="button" class="at-link at-offer" onClick={() => notices.takeOffer(notice)}>
                {notice.offer.label}
              </button>
            )}
          </Callout>
        ))}
      </div>
    </ViewContext.Provider>
  );
}
