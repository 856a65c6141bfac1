import { signal, useSignal, useSignalEffect, type Signal } from '@preact/signals';
import { useState } from 'preact/hooks';
import { Highlights } from '../app/highlights';
import { useView, ViewContext } from '../common/context';
import { Icon } from '../common/controls';
import type { Place } from '../host';
import { isPage, PAGES, tabsOf, type Page, type PageName } from './pages';
import { Lazy, Showing } from './Showing';

const NAMES = Object.keys(PAGES) as PageName[];

/** The page whose frame shows this one. */
function frameOf(name: PageName): PageName {
  return tabsOf(name) ? 'annotate' : name;
}

/** Once opened it stays, so that the app, a selection or a half-written form is there on return. */
function PageFrame({ name, current }: { name: PageName; current: Signal<PageName> }) {
  const { load }: Page = PAGES[name];
  const isInFront = (): boolean => frameOf(current.value) === name;
  return (
    <div class="at-workbench-page" inert={!isInFront()}>
      <Showing when={isInFront}>{load && <Lazy load={load} />}</Showing>
    </div>
  );
}

/** Every page of the product, behind one navigation. */
export function WorkbenchView() {
  const outer = useView();
  const wanted = (): PageName | undefined => [outer.place?.value.page].find(isPage);
  const current = useSignal<PageName>(wanted() ?? 'annotate');
  const [opened] = useState(() => new Set<PageName>());
  opened.add(frameOf(current.value));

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
    return { view: { ...outer, host, place, go, page: current, highlights: new Highlights() }, spot };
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
        <ViewContext.Provider value={view}>
          {NAMES.filter((name) => opened.has(name)).map((name) => (
            <PageFrame key={name} name={name} current={current} />
          ))}
        </ViewContext.Provider>
      </div>
    </div>
  );
}
