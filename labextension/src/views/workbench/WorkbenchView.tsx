import { signal, useSignal, useSignalEffect, type Signal } from '@preact/signals';
import { useRef, useState } from 'preact/hooks';
import { useCompletionSound } from '../agents/sounds';
import { AnnotateView } from '../annotate/AnnotateView';
import { Highlights } from '../app/highlights';
import { CommandDialogs } from '../commands/CommandDialogs';
import { useView, ViewContext } from '../common/context';
import { useSize } from '../common/hooks';
import { Guard } from '../common/ViewFrame';
import type { Place } from '../host';
import { isPage, namedTabsOf, PAGE_NAMES, PAGES, tabsOf, type Page, type PageName } from './pages';
import { Rail } from './Rail';
import { Lazy, Showing } from './Showing';
import { StatusStrip } from './StatusStrip';
import { chooseTab, chosenTab } from './Tabs';

/** Below this, the navigation goes above the page. */
const NARROW_WIDTH = 560;

/** The page whose frame shows this one. */
function frameOf(name: PageName): PageName {
  return tabsOf(name) ? 'annotate' : name;
}

/** Once opened it stays, so that the app, a selection or a half-written form is there on return. */
function PageFrame({ name, current }: { name: PageName; current: Signal<PageName> }) {
  const { load }: Page = PAGES[name];
  const isInFront = (): boolean => frameOf(current.value) === name;
  return (
    <section class="at-workbench-page" inert={!isInFront()}>
      <Showing when={isInFront}>
        {load ? (
          <Lazy load={load} />
        ) : (
          <Guard>
            <AnnotateView />
          </Guard>
        )}
      </Showing>
    </section>
  );
}

/** Every page of the product, behind one navigation. */
export function WorkbenchView() {
  const outer = useView();
  const { drafts } = outer.workspace;
  const wanted = (): PageName | undefined => [outer.place?.value.page].find(isPage);
  const turnTo = (page: PageName, tab: string | undefined): void => {
    if (tab) chooseTab(drafts, PAGES[page].label, tab);
  };
  const current = useSignal<PageName>(wanted() ?? 'annotate');
  const [opened] = useState(() => new Set<PageName>());
  opened.add(frameOf(current.value));

  const [{ view, spot }] = useState(() => {
    const place = signal<Place>(outer.place?.peek() ?? {});
    const spot = signal<Place>(place.peek());
    turnTo(current.peek(), place.peek().tab);
    const go = (page: PageName, to?: Place): void => {
      turnTo(page, to?.tab);
      current.value = page;
      if (to) place.value = to;
      outer.root.focus({ preventScroll: true });
    };
    const host = {
      ...outer.host,
      remember: (now: Place) => void (spot.value = now),
      openAnnotate: (task?: string) => go('annotate', { task }),
      openTerminal: (terminal: string) => go('agents', { terminal }),
    };
    return { view: { ...outer, host, place, go, page: current, highlights: new Highlights() }, spot };
  });
  useSignalEffect(() => {
    const asked = outer.place?.value ?? {};
    view.place.value = asked;
    current.value = wanted() ?? (asked.task || asked.app ? 'annotate' : current.peek());
    turnTo(current.peek(), asked.tab);
  });
  useSignalEffect(() => {
    const [page, tabs] = [current.value, namedTabsOf(current.value)];
    const tab = tabs && chosenTab(drafts, PAGES[page].label, tabs);
    outer.host.remember?.({ ...spot.value, page: page === 'annotate' ? undefined : page, tab });
  });

  useCompletionSound();

  const whole = useRef<HTMLDivElement>(null);
  const { width } = useSize(whole);
  return (
    <div ref={whole} class="at-workbench" data-narrow={width > 0 && width < NARROW_WIDTH}>
      <ViewContext.Provider value={view}>
        <Rail />
        <div class="at-workbench-pages" role={outer.root === document.body ? 'main' : undefined}>
          {PAGE_NAMES.filter((name) => opened.has(name)).map((name) => (
            <PageFrame key={name} name={name} current={current} />
          ))}
        </div>
        <StatusStrip />
        <CommandDialogs />
      </ViewContext.Provider>
    </div>
  );
}
