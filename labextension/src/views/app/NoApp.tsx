import type { ComponentChildren } from 'preact';
import { useView } from '../common/context';
import { Button, EmptyState } from '../common/controls';

/** For a tab that works on the app beside it. `children` say what it would show. */
export function NoApp({ children }: { children: ComponentChildren }) {
  const { go } = useView();
  return (
    <EmptyState icon="app" title="No app is running">
      <p>{children}</p>
      <Button onClick={() => go?.('annotate')}>Start an app</Button>
    </EmptyState>
  );
}
