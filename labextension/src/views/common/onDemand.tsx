import { signal } from '@preact/signals';
import type { ComponentType } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { messageOf } from '../../api/client';
import { withSharedStyles } from '../styles';
import { Button, Callout } from './controls';

/** A component whose code is fetched when it is first shown, or earlier by `preload`. */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> & { preload: () => void } {
  const state = signal<{ Content?: ComponentType<Props>; error?: string }>({});
  const preload = (): void => {
    if (state.peek().Content) return;
    withSharedStyles(load).then(
      (Content) => (state.value = { Content: state.peek().Content ?? Content }),
      (error) => (state.value = { error: messageOf(error) }),
    );
  };
  function OnDemand(props: Props) {
    useLayoutEffect(preload, []);
    const { Content, error } = state.value;
    if (Content) return <Content {...props} />;
    if (!error) return null;
    return (
      <Callout
        tone="danger"
        title="This could not be loaded"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        <p>Annotask may have been upgraded, or Jupyter may have stopped.</p>
        <p class="at-hint">{error}</p>
      </Callout>
    );
  }
  return Object.assign(OnDemand, { preload });
}
