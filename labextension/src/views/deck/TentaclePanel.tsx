import { useState } from 'preact/hooks';
import type { Tentacle } from '../../api/generated';
import { NewTerminalDialog, type NewTerminal } from '../agents/NewTerminalDialog';
import { tentacleUpkeep } from '../agents/upkeep';
import { Confirm } from '../common/Confirm';
import { useView } from '../common/context';
import { Button, Callout, Failure, Loading, Section } from '../common/controls';
import { plural } from '../common/format';
import { useAction, useRemote } from '../common/hooks';
import { Menu } from '../common/Menu';
import { isDeckOrTaskChange } from './following';
import { ColorChoice, Mascot, TentacleStatus } from './parts';
import { Skills } from './Skills';
import { SwarmControls } from './SwarmControls';
import { TodoList } from './TodoList';
import { Vault } from './Vault';

function DeleteDialog({ tentacle, onClose }: { tentacle: Tentacle; onClose: () => void }) {
  const { client, notices } = useView();
  const { tentacleId, displayName, vaultFiles, todoTotal, todoDone } = tentacle;
  const remove = (): Promise<void> =>
    client.call('deck.delete', { tentacle_id: tentacleId }).then(() => notices.done(`Deleted ${displayName}.`));
  return (
    <Confirm title={`Delete ${displayName}?`} verb="Delete" work={remove} onClose={onClose}>
      Its folder goes for good, with {plural(vaultFiles.length + 1, 'Markdown file')} and{' '}
      {plural(todoTotal - todoDone, 'open todo')}. Its tasks and terminals stay.
    </Confirm>
  );
}

interface Props {
  id: string;
  onBack?: () => void;
}

function Panel({ id, onBack }: Props) {
  const { client } = useView();
  const action = useAction();
  const [deleting, setDeleting] = useState(false);
  const [terminal, setTerminal] = useState<NewTerminal>();
  const loaded = useRemote(() => client.call('deck.get', { tentacle_id: id }), [], isDeckOrTaskChange);
  const tentacle = loaded.data;
  const bringIn = (): void => action.run(() => client.call('deck.import', {}));
  const paint = (color: string): void => action.run(() => client.call('deck.setColor', { tentacle_id: id, color }));
  return (
    <article class="at-tentacle" aria-label={`Tentacle ${tentacle?.displayName ?? id}`}>
      <header class="at-toolbar">
        {onBack && <Button icon="back" title="Back to the deck" shortcut="Esc" quiet onClick={onBack} />}
        {tentacle && <Mascot color={tentacle.color} />}
        <h2>{tentacle?.displayName ?? id}</h2>
        {tentacle && <TentacleStatus tentacle={tentacle} />}
        <span class="at-grow" />
        {tentacle && (
          <>
            <Button
              icon="log"
              title="Start an agent that knows this tentacle"
              onClick={() => setTerminal({ tentacleId: id })}
            >
              Agent
            </Button>
            <Menu
              label="More for this tentacle"
              groups={[
                tentacleUpkeep(setTerminal, id),
                [{ label: 'Delete the tentacle…', icon: 'trash', danger: true, run: () => setDeleting(true) }],
              ]}
            />
          </>
        )}
      </header>
      <div class="at-tentacle-body">
        <Failure title="The tentacle cannot be read" error={loaded.error} retry={loaded.reload} />
        <Failure error={action.error ?? tentacle?.problem} />
        {!tentacle && !loaded.error && <Loading>Loading the tentacle…</Loading>}
        {tentacle?.path.startsWith('.octogent/') && (
          <Callout
            tone="active"
            title="From Octogent"
            action={
              <Button busy={action.busy} onClick={bringIn}>
                Import now
              </Button>
            }
          >
            Your first change copies these tentacles into <code>.annotask/</code>. The folder <code>.octogent/</code>{' '}
            stays as it is.
          </Callout>
        )}
        {tentacle && (
          <>
            <div class="at-tentacle-side">
              {!tentacle.problem && <TodoList tentacle={tentacle} reload={loaded.reload} />}
              {!tentacle.problem && <SwarmControls tentacle={tentacle} />}
            </div>
            <div class="at-tentacle-side">
              <Vault tentacle={tentacle} />
              <Skills tentacle={tentacle} />
              <Section title="Colour">
                <ColorChoice value={tentacle.color} onChange={paint} />
              </Section>
            </div>
          </>
        )}
      </div>
      {terminal && <NewTerminalDialog {...terminal} onClose={() => setTerminal(undefined)} />}
      {deleting && tentacle && <DeleteDialog tentacle={tentacle} onClose={() => setDeleting(false)} />}
    </article>
  );
}

/** One tentacle's todos, files and skills, as they are on the disk. */
export function TentaclePanel(props: Props) {
  return <Panel key={props.id} {...props} />;
}
