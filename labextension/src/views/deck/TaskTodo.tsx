import { useState } from 'preact/hooks';
import type { Task } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Dialog, Failure, Icon } from '../common/controls';
import { useAction, useRemote } from '../common/hooks';
import { isDeckChange, useChosenTentacle } from './following';

function Chooser({ task, onClose }: { task: Task; onClose: () => void }) {
  const { client } = useView();
  const action = useAction();
  const list = useRemote(() => client.call('deck.list', { brief: true }), []);
  const add = (tentacleId: string): void =>
    action.run(() => client.call('deck.taskToTodo', { task_id: task.id, tentacle_id: tentacleId }).then(onClose));
  return (
    <Dialog title="Add to a tentacle's todos" onClose={onClose}>
      <div class="at-stack">
        <p>The task stays, and accepting it ticks the todo.</p>
        {list.data?.map(({ tentacleId, displayName }) => (
          <Button key={tentacleId} onClick={() => add(tentacleId)}>
            {displayName}
          </Button>
        ))}
        <Failure error={list.error ?? action.error} />
      </div>
    </Dialog>
  );
}

/** Among a task's facts: the todo that it ticks, or the way to give it one. */
export function TaskTodo({ task }: { task: Task }) {
  const { client, go } = useView();
  const [, choose] = useChosenTentacle();
  const [adding, setAdding] = useState(false);
  const { data } = useRemote(() => client.call('deck.todoOfTask', { task_id: task.id }), [task.id], isDeckChange);
  if (!data?.hasTentacles || (task.archivedAt && !data.text)) return null;
  const { tentacleId, text } = data;
  const open = (): void => {
    choose(tentacleId ?? undefined);
    go?.('deck');
  };
  return (
    <span>
      <Icon name="octopus" />
      {text && !go && `A todo of ${tentacleId}`}
      {text && go && (
        <button type="button" class="at-link" title={`Accepting ticks “${text}”`} onClick={open}>
          A todo of {tentacleId}
        </button>
      )}
      {!text && (
        <button type="button" class="at-link" onClick={() => setAdding(true)}>
          {tentacleId ? `Its todo has left ${tentacleId}. Add it again…` : 'Add to the deck…'}
        </button>
      )}
      {adding && <Chooser task={task} onClose={() => setAdding(false)} />}
    </span>
  );
}
