import { useState } from 'preact/hooks';
import { useView } from '../common/context';
import { PAGES, tabsOf, type PageName } from './pages';
import { Showing } from './Showing';
import { Tabs } from './Tabs';

/** The pages that stand beside the app in place of its tasks. Once opened, each stays. */
export function SidePages({ current, size }: { current: PageName | undefined; size: string | undefined }) {
  const { page } = useView();
  const [opened] = useState(() => new Set<PageName>());
  if (current) opened.add(current);
  return (
    <>
      {[...opened].map((name) => (
        <section
          key={name}
          class="at-side"
          aria-label={PAGES[name].label}
          hidden={name !== current}
          style={{ flexBasis: size }}
        >
          <Showing when={() => page?.value === name}>
            <Tabs label={PAGES[name].label} tabs={tabsOf(name) ?? {}} />
          </Showing>
        </section>
      ))}
    </>
  );
}
