import { useView } from '../common/context';
import { Button, Dialog, Failure } from '../common/controls';
import { plural } from '../common/format';
import { useAction } from '../common/hooks';
import { readableRoute } from '../common/routes';
import { useDesign } from './state';

interface Props {
  edits: number;
  routes: string[];
  files: string[];
  onClose: () => void;
}

export function DiscardDialog({ edits, routes, files, onClose }: Props) {
  const { client, notices } = useView();
  const design = useDesign();
  const action = useAction();
  const discard = async (): Promise<void> => {
    const { failedFiles } = await design.onServer(() => client.call('design_session.discard', {}));
    if (failedFiles.length) notices.failed('Later edits conflict with the undo, so these stay', failedFiles.join(', '));
    else notices.done('The session was discarded.');
    onClose();
  };
  return (
    <Dialog title="Discard the session?" onClose={onClose}>
      <div class="at-stack at-discard">
        <ul>
          {edits > 0 && <li>Removes {plural(edits, 'edit')}.</li>}
          {routes.length > 0 && <li>Removes the sketch of {routes.map(readableRoute).join(', ')}.</li>}
          {files.length > 0 && <li>Undoes the agent’s changes to {files.join(', ')}.</li>}
        </ul>
        <p class="at-hint">Edits and sketches cannot be brought back. Tasks stay.</p>
        <Failure error={action.error} />
        <div class="at-buttons">
          <Button onClick={onClose}>Cancel</Button>
          <Button kind="danger" busy={action.busy} onClick={() => action.run(discard)}>
            Discard
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
