import type { ComponentChildren, ComponentType } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { messageOf } from '../../api/client';
import { useView, ViewContext } from '../common/context';
import { Failure } from '../common/controls';
import { useLatest } from '../common/hooks';
import { Guard } from '../common/ViewFrame';

/** Its children hear keys, and highlight on the page, only `when` they are in front. */
export function Showing({ when, children }: { when: () => boolean; children: ComponentChildren }) {
  const view = useView();
  const latest = useLatest(when);
  const own = useMemo(() => ({ ...view, isShowing: () => view.isShowing?.() !== false && latest.current() }), [view]);
  return <ViewContext.Provider value={own}>{children}</ViewContext.Provider>;
}

export function Lazy({ load }: { load: () => Promise<ComponentType> }) {
  const [loaded, setLoaded] = useState<{ Content?: ComponentType; error?: string }>({});
  useEffect(() => {
    load().then(
      (Content) => setLoaded({ Content }),
      (error) => setLoaded({ error: messageOf(error) }),
    );
  }, [load]);
  return (
    <>
      <Guard>{loaded.Content && <loaded.Content />}</Guard>
      <Failure title="This page could not be loaded" error={loaded.error} />
    </>
  );
}
