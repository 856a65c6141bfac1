import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { useView } from '../common/context';
import { Button, EmptyState } from '../common/controls';
import { plural } from '../common/format';
import { useShortcuts, useSize } from '../common/hooks';
import { Guard } from '../common/ViewFrame';
import { Banners } from './Banners';
import type { TaskBrowser } from './browser';
import { useHolding } from './holding';
import { KeysHelp } from './KeysHelp';
import { RunGrantButton } from './RunGrant';
import { TaskDetail } from './TaskDetail';
import { TaskList } from './TaskList';

/** From this width, the list stays beside the open task. */
const TWO_COLUMN_WIDTH = 880;

interface Props {
  browser: TaskBrowser;
  besideApp?: boolean;
  /** Goes under the list. */
  extra?: ComponentChildren;
}

/** The list and the open task, and the keys that move between them. */
export function TaskPane({ browser, besideApp = false, extra }: Props) {
  const { workspace, notices } = useView();
  const pane = useRef<HTMLDivElement>(null);
  const [help, setHelp] = useState(false);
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
  useShortcuts({ j: () => browser.step(1), k: () => browser.step(-1) }, { repeat: true });
  useShortcuts({ n: reviewNext, escape: task && (() => browser.select(undefined)), '?': () => setHelp(true) });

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
      <Button icon="keys" title="Keys" shortcut="?" quiet onClick={() => setHelp(true)} />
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
      {help && <KeysHelp onClose={() => setHelp(false)} />}
    </div>
  );
}
