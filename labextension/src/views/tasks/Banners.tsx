import { useView } from '../common/context';
import { Callout, Failure } from '../common/controls';
import { useRemote } from '../common/hooks';
import { useSettled } from '../common/useSettled';
import { LostStores } from './LostStores';
import { RefusedEdits } from './RefusedEdits';
import { RunGrantBanner } from './RunGrant';

/** What is wrong with the project as a whole, or waits for the reviewer's answer. */
export function Banners() {
  const { tasks } = useView().workspace;
  return useSettled() || tasks.error.value ? <AllBanners /> : null;
}

function AllBanners() {
  const { client, workspace } = useView();
  const { tasks } = workspace;
  // Asked again once there is a task: until then the folder may not be a project, and is not scanned.
  const readiness = useRemote(() => client.call('review.readiness', {}), [tasks.sorted.value.length > 0]);
  const error = tasks.error.value;
  return (
    <div class="at-banners">
      <LostStores />
      <RunGrantBanner />
      <Failure title="The tasks cannot be read" error={error} retry={() => void tasks.reload()} />
      {!error && !workspace.offline.value && <Failure error={readiness.error} retry={readiness.reload} />}
      {readiness.data?.ready === false && (
        <Callout tone="attention" title="No diff or undo in this project" retry={readiness.reload}>
          {readiness.data.message}
        </Callout>
      )}
      <RefusedEdits />
    </div>
  );
}
