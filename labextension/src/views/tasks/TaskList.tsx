import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Task } from '../../api/generated';
import { isComposing } from '../../bridge/keys';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, EmptyState, Failure, Icon, Loading } from '../common/controls';
import { ago, placeOf, plural, titleOf } from '../common/format';
import { useClock, useRemote } from '../common/hooks';
import { StatusBadge } from '../common/labels';
import { nameOf } from '../common/people';
import { VirtualList } from '../common/VirtualList';
import { RunBar } from '../runs/RunBar';
import type { Filter, TaskBrowser } from './browser';
import { NewTask } from './NewTask';
import { ProjectSwitcher } from './ProjectSwitcher';

const ROW_HEIGHT = 62;

const FILTERS: Record<Filter, { label: string; empty: string }> = {
  all: { label: 'All', empty: 'No open tasks' },
  review: { label: 'Review', empty: 'Nothing to review' },
  waiting: { label: 'Needs you', empty: 'No agent is waiting for you' },
  open: { label: 'Open', empty: 'Nothing is waiting for an agent' },
  archive: { label: 'Archive', empty: 'Accepted tasks are kept here' },
};

function Row({ task, current, onOpen }: { task: Task; current: boolean; onOpen: (id: string) => void }) {
  const approximate = task.file && task.precision === 'approximate';
  const author = nameOf(task.createdBy);
  return (
    <button type="button" class="at-row" aria-current={current} onClick={() => onOpen(task.id)}>
      <span class="at-row-head">
        <span class="at-row-title">{titleOf(task)}</span>
        {task.mfe && (
          <span class="at-badge at-mfe" title="Micro-frontend">
            {task.mfe}
          </span>
        )}
        {author && <span class="at-author">{author}</span>}
      </span>
      <span class="at-row-facts">
        <StatusBadge task={task} />
        <span class="at-path">
          <bdi>{placeOf(task)}</bdi>
        </span>
        {approximate && (
          <span class="at-approximate" data-tone="attention" title="This line is approximate">
            approx.
          </span>
        )}
        <span class="at-grow" />
        <span class="at-time">{ago(task.archivedAt ?? task.updatedAt)}</span>
      </span>
    </button>
  );
}

function NoOpenTasks() {
  const { client } = useView();
  const { data, error } = useRemote(() => client.call('tasks.list', { archived: true, limit: 1 }), []);
  if (!data && !error) return <div class="at-grow" />;
  return (
    <EmptyState icon="pin" title={data?.total ? FILTERS.all.empty : 'No tasks yet'}>
      {data?.total ? <p>The archive has {plural(data.total, 'task')}.</p> : null}
      <p>
        In a notebook or in your app, press <strong>Pin</strong>, click what should change and type a note.
      </p>
    </EmptyState>
  );
}

function NoTasks({ browser }: { browser: TaskBrowser }) {
  const { workspace } = useView();
  const filter = browser.filter.value;
  const inArchive = filter === 'archive';
  if (inArchive ? browser.archiveError.value : workspace.tasks.error.value) return <div class="at-grow" />;
  if (inArchive ? !browser.archive.value : !workspace.tasks.loaded.value) return <Loading>Loading tasks…</Loading>;
  if (browser.search.value.trim()) {
    return (
      <EmptyState icon="search" title="No task matches">
        <Button onClick={() => (browser.search.value = '')}>Clear the search</Button>
      </EmptyState>
    );
  }
  if (browser.mfe.value) {
    return (
      <EmptyState icon="search" title={`No such task in ${browser.mfe.value}`}>
        <Button onClick={() => (browser.mfe.value = '')}>Show all micro-frontends</Button>
      </EmptyState>
    );
  }
  return filter === 'all' ? <NoOpenTasks /> : <EmptyState icon="inbox" title={FILTERS[filter].empty} />;
}

function MfeChoice({ browser }: { browser: TaskBrowser }) {
  if (browser.mfes.value.length === 0) return null;
  return (
    <select
      class="at-input at-mfe-choice"
      aria-label="Micro-frontend"
      title="Micro-frontend"
      value={browser.mfe.value}
      onChange={(event) => (browser.mfe.value = event.currentTarget.value)}
    >
      <option value="">All front ends</option>
      {browser.mfes.value.map((mfe) => (
        <option key={mfe} value={mfe}>
          {mfe}
        </option>
      ))}
    </select>
  );
}

interface Props {
  browser: TaskBrowser;
  onOpen: (id: string) => void;
  /** Buttons for a row of their own. */
  footer?: ComponentChildren;
  /** Small buttons for the last row. */
  tools: ComponentChildren;
}

export function TaskList({ browser, onOpen, footer, tools }: Props) {
  const { host, root } = useView();
  const search = useRef<HTMLInputElement>(null);
  useClock();
  const [writing, setWriting] = useState(false);
  const write = (): void => setWriting(true);
  useCommands('Tasks', [
    { title: 'Search the tasks', keys: '/', run: () => search.current?.select() },
    { title: 'Write a new task, with no pin', run: !writing && write },
  ]);
  const tasks = browser.visible.value;
  const counts = browser.counts.value;
  const onSearchKey = (event: KeyboardEvent): void => {
    if (isComposing(event)) return;
    if (event.key === 'Enter' && tasks[0]) onOpen(tasks[0].id);
    if (event.key === 'Enter' || event.key === 'Escape') root.focus({ preventScroll: true });
  };
  const selectedId = browser.selectedId.value;

  return (
    <div class="at-list">
      {host.projects && <ProjectSwitcher projects={host.projects} />}
      <div class="at-toolbar">
        <label class="at-search">
          <Icon name="search" />
          <input
            ref={search}
            class="at-input"
            type="search"
            aria-label="Search tasks"
            placeholder="Search tasks"
            value={browser.search.value}
            onInput={(event) => (browser.search.value = event.currentTarget.value)}
            onKeyDown={onSearchKey}
          />
        </label>
        <MfeChoice browser={browser} />
        <Button icon="plus" title="Write a new task, with no pin" quiet disabled={writing} onClick={write} />
      </div>
      {writing && <NewTask onClose={() => setWriting(false)} />}
      <div class="at-filters" role="group" aria-label="Filter">
        {(Object.keys(FILTERS) as Filter[]).map((filter) => (
          <button
            key={filter}
            type="button"
            aria-pressed={browser.filter.value === filter}
            onClick={() => browser.setFilter(filter)}
          >
            {FILTERS[filter].label}
            {counts[filter] > 0 && <span class="at-count">{counts[filter].toLocaleString()}</span>}
          </button>
        ))}
      </div>
      {browser.filter.value === 'archive' && (
        <div class="at-banners">
          <Failure error={browser.archiveError.value} retry={() => void browser.loadArchive()} />
        </div>
      )}
      {tasks.length === 0 ? (
        <NoTasks browser={browser} />
      ) : (
        <VirtualList
          key={`${browser.filter.value} ${browser.mfe.value} ${browser.search.value}`}
          label="Task list"
          items={tasks}
          rowHeight={ROW_HEIGHT}
          current={browser.index.value}
          row={(task) => <Row task={task} current={task.id === selectedId} onOpen={onOpen} />}
        />
      )}
      <footer class="at-list-footer">
        <div class="at-buttons">{footer}</div>
        <RunBar>{tools}</RunBar>
      </footer>
    </div>
  );
}
