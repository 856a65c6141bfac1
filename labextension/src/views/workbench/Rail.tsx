import { useCommands, type Command } from '../common/commands';
import { useView } from '../common/context';
import { Icon } from '../common/controls';
import { ErrorCount, useErrorCount } from './errorCount';
import { GROUPS, namedTabsOf, PAGE_NAMES, PAGES, type Page, type PageName } from './pages';

function Entry({ name }: { name: PageName }) {
  const { go, page: current, workspace } = useView();
  const { icon, label }: Page = PAGES[name];
  const isCurrent = current?.value === name;
  const toReview = name === 'annotate' && !isCurrent ? workspace.tasks.counts.value.review : 0;
  const waiting = name === 'agents' ? workspace.terminals.waiting.value.length : 0;
  const errors = useErrorCount();
  if (name === 'monitor' && !isCurrent && !workspace.preferences.now.value.isMonitorVisible) return null;
  return (
    <button
      type="button"
      title={label}
      aria-current={isCurrent && 'page'}
      onClick={() => go?.(name, name === 'audit' && !isCurrent && errors ? { tab: 'Errors' } : undefined)}
    >
      <Icon name={icon} />
      <span class="at-rail-label">{label}</span>
      {toReview > 0 && (
        <span class="at-rail-count" title={`${toReview} to review`}>
          {toReview}
        </span>
      )}
      {waiting > 0 && (
        <span class="at-rail-count" data-tone="attention" title={`${waiting} waiting for you`}>
          {waiting}
        </span>
      )}
      {name === 'audit' && !isCurrent && <ErrorCount />}
    </button>
  );
}

/** The navigation, and the same ways as commands. */
export function Rail() {
  const { dialog, go } = useView();
  useCommands(
    'Go to',
    PAGE_NAMES.flatMap((name): Command[] => {
      const { label } = PAGES[name];
      const tabs = Object.keys(namedTabsOf(name) ?? {});
      if (tabs.length === 0) return [{ title: label, run: () => go?.(name) }];
      return tabs.map((tab) => ({ title: `${label} › ${tab}`, run: () => go?.(name, { tab }) }));
    }),
  );
  return (
    <nav class="at-rail" aria-label="Annotask">
      {GROUPS.map((group) => (
        <div key={group.label} class="at-rail-group" role="group" aria-label={group.label}>
          {group.names.map((name) => (
            <Entry key={name} name={name} />
          ))}
          {group === GROUPS.at(-1) && (
            <button
              type="button"
              aria-haspopup="dialog"
              title="Find a command, a page or a task (Ctrl+K or ⌘K)"
              onClick={() => (dialog.value = 'commands')}
            >
              <Icon name="search" />
              <span class="at-rail-label">Commands</span>
            </button>
          )}
        </div>
      ))}
    </nav>
  );
}
