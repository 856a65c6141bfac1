import type { ComponentType } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useView } from '../common/context';
import { Button, Section } from '../common/controls';
import { MonitorSettings } from '../monitor/MonitorSettings';
import { ThemeChoice } from '../themes/ThemeChoice';
import { AgentSettings } from './AgentSettings';
import { InterfaceSettings } from './InterfaceSettings';

/** `go('settings', { tab })` opens the page at one of these. */
const PARTS: Record<string, ComponentType> = {
  Agents: AgentSettings,
  Interface: InterfaceSettings,
  Theme: () => (
    <Section title="Theme">
      <ThemeChoice />
    </Section>
  ),
  Monitor: () => (
    <Section title="Monitor">
      <MonitorSettings />
    </Section>
  ),
};
const USER_MOVES = ['wheel', 'pointerdown', 'keydown'];

/** Keeps a part at the top while those above it load and grow, until the user does something. */
function holdInView(page: HTMLElement, name: string): (() => void) | undefined {
  const parts = [...page.querySelectorAll<HTMLElement>('[data-part]')];
  const part = parts.find(({ dataset }) => dataset.part === name);
  if (!part) return undefined;
  part.focus({ preventScroll: true });
  const observer = new ResizeObserver(() => {
    page.scrollTop += part.getBoundingClientRect().top - page.getBoundingClientRect().top - 16;
  });
  parts.forEach((one) => observer.observe(one));
  const release = (): void => {
    observer.disconnect();
    USER_MOVES.forEach((move) => page.removeEventListener(move, release));
  };
  USER_MOVES.forEach((move) => page.addEventListener(move, release, { passive: true }));
  return release;
}

export function SettingsView() {
  const { go, place } = useView();
  const page = useRef<HTMLDivElement>(null);
  const asked = place?.value;
  useEffect(() => (page.current && asked?.tab ? holdInView(page.current, asked.tab) : undefined), [asked]);
  return (
    <div ref={page} class="at-settings-page">
      <header>
        <h2>Settings</h2>
        <p class="at-hint">
          How agents run in this project, and how Annotask looks. Changes are saved as you make them.
        </p>
        <div class="at-settings-jumps" role="group" aria-label="Parts of this page">
          {Object.keys(PARTS).map((tab) => (
            <Button key={tab} title={`Jump to ${tab}`} onClick={() => go?.('settings', { tab })}>
              {tab}
            </Button>
          ))}
        </div>
      </header>
      {Object.entries(PARTS).map(([name, Part]) => (
        <div key={name} class="at-settings" data-part={name} tabIndex={-1}>
          <Part />
        </div>
      ))}
    </div>
  );
}
