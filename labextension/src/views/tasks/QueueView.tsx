import { useView } from '../common/context';
import { Button } from '../common/controls';
import { Banners } from './Banners';
import { useTaskBrowser } from './browser';
import { RunGrantButton } from './RunGrant';
import { TaskList } from './TaskList';

/** The list alone, for a side bar. A task opens in the Annotate view, which has room for its review. */
export function QueueView() {
  const { host } = useView();
  const browser = useTaskBrowser();
  return (
    <div class="at-tasks">
      <div class="at-queue-open">
        <Button icon="pin" onClick={() => host.openAnnotate?.()}>
          Open Annotask
        </Button>
      </div>
      <Banners />
      <TaskList browser={browser} onOpen={(id) => host.openAnnotate?.(id)} tools={<RunGrantButton />} />
    </div>
  );
}
