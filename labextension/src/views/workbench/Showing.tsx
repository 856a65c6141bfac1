import type { ComponentChildren, ComponentType } from 'preact';
import { useMemo } from 'preact/hooks';
import { useView, ViewContext } from '../common/context';
import { useLatest } from '../common/hooks';
import { onDemand } from '../common/onDemand';
import { Guard } from '../common/ViewFrame';

/** Its children hear keys, and highlight on the page, only `when` they are in front. */
export function Showing({ when, children }: { when: () => boolean; children: ComponentChildren }) {
  const view = useView();
  const latest = useLatest(when);
  const own = useMemo(() => ({ ...view, isShowing: () => view.isShowing?.() !== false && latest.current() }), [view]);
  return <ViewContext.Provider value={own}>{children}</ViewContext.Provider>;
}

export function Lazy({ load }: { load: () => Promise<ComponentType> }) {
  const Content = useMemo(() => onDemand(load), [load]);
  return (
    <Guard>
      <Content />
    </Guard>
  );
}
