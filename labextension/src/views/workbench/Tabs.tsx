import { useSignal } from '@preact/signals';
import type { ComponentType } from 'preact';
import { useState } from 'preact/hooks';
import { Lazy, Showing } from './Showing';

/** By label. Each loads when it is first opened, and then stays. */
export type TabList = Record<string, () => Promise<ComponentType>>;

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** `minor` tabs are the parts of another tab. */
export function Tabs({ label, tabs, minor = false }: { label: string; tabs: TabList; minor?: boolean }) {
  const names = Object.keys(tabs);
  const current = useSignal(names[0]);
  const [opened] = useState(() => new Set<string | undefined>());
  opened.add(current.value);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (!step) return;
    const index = (names.indexOf(current.value ?? '') + step + names.length) % names.length;
    current.value = names[index];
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
            aria-selected={name === current.value}
            tabIndex={name === current.value ? 0 : -1}
            onClick={() => (current.value = name)}
          >
            {name}
          </button>
        ))}
      </div>
      {Object.entries(tabs).map(
        ([name, load]) =>
          opened.has(name) && (
            <div key={name} class="at-tabpanel" role="tabpanel" aria-label={name} hidden={name !== current.value}>
              <Showing when={() => current.value === name}>
                <Lazy load={load} />
              </Showing>
            </div>
          ),
      )}
    </>
  );
}
