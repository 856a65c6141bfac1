import type { ComponentType } from 'preact';
import { useState } from 'preact/hooks';
import { useView } from '../common/context';
import type { Drafts } from '../state/drafts';
import { ErrorCount } from './errorCount';
import { Lazy, Showing } from './Showing';

/** By label. Each loads when it is first opened, and then stays. */
export type TabList = Record<string, () => Promise<ComponentType>>;

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** The tab in front, among those that go by `label`. */
export function chosenTab(drafts: Drafts, label: string, tabs: TabList): string | undefined {
  const chosen = drafts.get(`tab:${label}`) ?? '';
  return Object.hasOwn(tabs, chosen) ? chosen : Object.keys(tabs)[0];
}

export function chooseTab(drafts: Drafts, label: string, name: string | undefined): void {
  drafts.set(`tab:${label}`, name);
}

/** `minor` tabs are the parts of another tab. */
export function Tabs({ label, tabs, minor = false }: { label: string; tabs: TabList; minor?: boolean }) {
  const names = Object.keys(tabs);
  const { drafts } = useView().workspace;
  const current = chosenTab(drafts, label, tabs);
  const [opened] = useState(() => new Set<string | undefined>());
  opened.add(current);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (!step) return;
    const index = (names.indexOf(current ?? '') + step + names.length) % names.length;
    chooseTab(drafts, label, names[index]);
    (event.currentTarget as HTMLElement).querySelectorAll('button')[index]?.focus();
  };
  return (
    <>
      <div class="at-subtabs" data-minor={minor} role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {names.map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={name === current}
            tabIndex={name === current ? 0 : -1}
            onClick={() => chooseTab(drafts, label, name)}
          >
            {name}
            {name === 'Errors' && <ErrorCount />}
          </button>
        ))}
      </div>
      {Object.entries(tabs).map(
        ([name, load]) =>
          opened.has(name) && (
            <div key={name} class="at-tabpanel" role="tabpanel" aria-label={name} hidden={name !== current}>
              <Showing when={() => chosenTab(drafts, label, tabs) === name}>
                <Lazy load={load} />
              </Showing>
            </div>
          ),
      )}
    </>
  );
}
