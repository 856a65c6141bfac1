import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button, EmptyState } from '../common/controls';
import { plural } from '../common/format';
import { useSize } from '../common/hooks';
import { onDemand } from '../common/onDemand';
import { Guard } from '../common/ViewFrame';
import { Banners } from './Banners';
import type { TaskBrowser } from './browser';
import { useHolding } from './holding';
import { RunGrantButton } from './RunGrant';
import { TaskList } from './TaskList';

/** From this width, the list stays beside the open task. */
const TWO_COLUMN_WIDTH = 880;
const PRELOAD_MS = 1000;

const TaskDetail = onDemand(async () => (await import('./TaskDetail')).TaskDetail);

interface Props {
  browser: TaskBrowser;
  besideApp?: boolean;
  /** Goes under the list. */
  extra?: ComponentChildren;
}

/** The list and the open task, and the keys that move between them. */
export function TaskPane({ browser, besideApp = false, extra }: Props) {
  const { dialog, workspace, notices } = useView();
  const pane = useRef<HTMLDivElement>(null);
  useHolding(browser, pane);
  const task = browser.selected.value;
  const toReview = workspace.tasks.counts.value.review;
  const hasTasks = workspace.tasks.sorted.value.length > 0 || browser.visible.value.length > 0;
  const twoColumns = useSize(pane).width >= TWO_COLUMN_WIDTH && !besideApp && hasTasks;

  const reviewNext = (): void => {
    const next = browser.nextToReview();
    if (next) browser.select(next);
    else notices.done(toReview ? 'This is the only task to review.' : 'Nothing is waiting for review.');
  };
  useCommands('Tasks', [
    { title: 'Open the next task to review', keys: 'n', run: reviewNext },
    { title: 'Open the next task', keys: 'j', repeat: true, run: () => browser.step(1) },
    { title: 'Open the previous task', keys: 'k', repeat: true, run: () => browser.step(-1) },
    { title: 'Go back to the list', keys: 'escape', run: task && (() => browser.select(undefined)) },
  ]);
  // After the app beside it has had its turn.
  useEffect(() => {
    const timer = hasTasks ? setTimeout(TaskDetail.preload, PRELOAD_MS) : undefined;
    return () => clearTimeout(timer);
  }, [hasTasks]);

  const footer = (
    <>
      {toReview > 0 && !twoColumns && (
        <Button shortcut="N" onClick={reviewNext}>
          Review {plural(toReview, 'task')}
        </Button>
      )}
      {extra}
    </>
  );
  const tools = (
    <>
      <RunGrantButton />
      <Button icon="keys" title="Keys" shortcut="?" quiet onClick={() => (dialog.value = 'keys')} />
    </>
  );
  return (
    <div ref={pane} class="at-tasks">
      <Banners />
      <div class="at-columns" data-two={twoColumns}>
        {(twoColumns || !task) && (
          <TaskList browser={browser} onOpen={(id) => browser.select(id)} footer={footer} tools={tools} />
        )}
        {task && (
          <Guard key={task.id}>
            <TaskDetail task={task} browser={browser} />
          </Guard>
        )}
        {twoColumns && !task && (
          <EmptyState icon="inbox" title={toReview ? `${plural(toReview, 'task')} to review` : 'Nothing to review'}>
            {toReview ? (
              <Button kind="primary" shortcut="N" onClick={reviewNext}>
                Start reviewing
              </Button>
            ) : (
              <p>Choose a task to see it here.</p>
            )}
          </EmptyState>
        )}
      </div>
    </div>
  );
}
