import { useCommands, type Command } from '../common/commands';
import { useView } from '../common/context';
import { Icon } from '../common/controls';
import { ErrorCount, useErrorCount } from './errorCount';
import { PAGE_NAMES, PAGES, tabsOf, type Page } from './pages';

/** The navigation, and the same ways as commands. */
export function Rail() {
  const { dialog, go, page: current, workspace } = useView();
  useCommands(
    'Go to',
    PAGE_NAMES.flatMap((name): Command[] => {
      const { label } = PAGES[name];
      const tabs = Object.keys(tabsOf(name) ?? {});
      if (tabs.length === 0) return [{ title: label, run: () => go?.(name) }];
      return tabs.map((tab) => ({ title: `${label} › ${tab}`, run: () => go?.(name, { tab }) }));
    }),
  );
  const toReview = workspace.tasks.counts.value.review;
  const waiting = workspace.terminals.waiting.value.length;
  const errors = useErrorCount();
  return (
    <nav class="at-rail" aria-label="Annotask">
      {PAGE_NAMES.map((name) => {
        const { icon, label, minor }: Page = PAGES[name];
        const isCurrent = current?.value === name;
        return (
          <button
            key={name}
            type="button"
            title={label}
            data-minor={minor}
            aria-current={isCurrent && 'page'}
            onClick={() => go?.(name, name === 'audit' && !isCurrent && errors ? { tab: 'Errors' } : undefined)}
          >
            <Icon name={icon} />
            <span class="at-rail-label">{label}</span>
            {name === 'annotate' && !isCurrent && toReview > 0 && (
              <span class="at-rail-count" title={`${toReview} to review`}>
                {toReview}
              </span>
            )}
            {name === 'agents' && waiting > 0 && (
              <span class="at-rail-count" data-tone="attention" title={`${waiting} waiting for you`}>
                {waiting}
              </span>
            )}
            {name === 'audit' && !isCurrent && <ErrorCount />}
          </button>
        );
      })}
      <button
        type="button"
        data-minor
        aria-haspopup="dialog"
        title="Find a command, a page or a task (Ctrl+K or ⌘K)"
        onClick={() => (dialog.value = 'commands')}
      >
        <Icon name="search" />
        <span class="at-rail-label">Commands</span>
      </button>
    </nav>
  );
}
