import { signal, useSignal, useSignalEffect, type Signal } from '@preact/signals';
import type { ComponentType } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { messageOf } from '../../api/client';
import { useView, ViewContext, type View } from '../common/context';
import { Failure, Icon } from '../common/controls';
import { Guard } from '../common/ViewFrame';
import type { Place } from '../host';
import { isPage, PAGES, type Page, type PageName } from './pages';

const NAMES = Object.keys(PAGES) as PageName[];

/** Once opened it stays, so that the app, a selection or a half-written form is there on return. */
function PageFrame({ name, current, view }: { name: PageName; current: Signal<PageName>; view: View }) {
  const [loaded, setLoaded] = useState<{ Content?: ComponentType; error?: string }>({});
  useEffect(() => {
    PAGES[name].load().then(
      (Content) => setLoaded({ Content }),
      (error) => setLoaded({ error: messageOf(error) }),
    );
  }, [name]);
  const own = useMemo(() => ({ ...view, isShowing: () => current.peek() === name }), [view, current, name]);
  return (
    <div class="at-workbench-page" inert={current.value !== name}>
      <ViewContext.Provider value={own}>
        <Guard>{loaded.Content && <loaded.Content />}</Guard>
        <Failure title="This page could not be loaded" error={loaded.error} />
      </ViewContext.Provider>
    </div>
  );
}

/** Every page of the product, behind one navigation. */
export function WorkbenchView() {
  const outer = useView();
  const wanted = (): PageName | undefined => [outer.place?.value.page].find(isPage);
  const current = useSignal<PageName>(wanted() ?? 'annotate');
  const [opened] = useState(() => new Set<PageName>());
  opened.add(current.value);

  const [{ view, spot }] = useState(() => {
    const place = signal<Place>(outer.place?.peek() ?? {});
    const spot = signal<Place>(place.peek());
    const go = (page: PageName, to?: Place): void => {
      current.value = page;
      if (to) place.value = to;
      outer.root.focus({ preventScroll: true });
    };
    const host = {
      ...outer.host,
      remember: (now: Place) => void (spot.value = now),
      openAnnotate: (task?: string) => go('annotate', { task }),
    };
    return { view: { ...outer, host, place, go }, spot };
  });
  useSignalEffect(() => {
    const asked = outer.place?.value ?? {};
    view.place.value = asked;
    current.value = wanted() ?? (asked.task || asked.app ? 'annotate' : current.peek());
  });
  useSignalEffect(() =>
    outer.host.remember?.({ ...spot.value, page: current.value === 'annotate' ? undefined : current.value }),
  );

  const toReview = outer.workspace.tasks.counts.value.review;
  return (
    <div class="at-workbench">
      <nav class="at-rail" aria-label="Annotask">
        {NAMES.map((name) => {
          const page: Page = PAGES[name];
          const isCurrent = current.value === name;
          return (
            <button
              key={name}
              type="button"
              data-minor={page.minor}
              aria-current={isCurrent && 'page'}
              onClick={() => view.go(name)}
            >
              <Icon name={page.icon} />
              {page.label}
              {name === 'annotate' && !isCurrent && toReview > 0 && (
                <span class="at-rail-count" title={`${toReview} to review`}>
                  {toReview}
                </span>
              )}
            </button>
          );
        })}
      </nav>
      <div class="at-workbench-pages">
        {NAMES.filter((name) => opened.has(name)).map((name) => (
          <PageFrame key={name} name={name} current={current} view={view} />
        ))}
      </div>
    </div>
  );
}
