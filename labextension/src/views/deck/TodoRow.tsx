import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { PlacedTodo, RemovedTodo } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Form } from '../common/controls';
import { StatusBadge } from '../common/labels';
import { Words } from './parts';
import { SolveButton } from './SolveButton';

const DEEPEST_INDENT = 5;

export interface Rewording {
  key: string;
  text: string;
  isSent?: boolean;
}

interface Props {
  tentacleId: string;
  index: number;
  todo: PlacedTodo;
  rewording: Rewording | undefined;
  onRewording: (rewording: Rewording | undefined) => void;
  reload: () => void;
}

export function TodoRow({ tentacleId, index, todo, rewording, onRewording, reload }: Props) {
  const { client, host, notices, workspace } = useView();
  const { key, text, done, depth, taskId } = todo;
  const which = { tentacle_id: tentacleId, itemIndex: index, expectedKey: key };
  const task = taskId ? workspace.tasks.get(taskId) : undefined;
  const [ticking, setTicking] = useState<boolean>();
  useLayoutEffect(() => setTicking(undefined), [done]);
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => box.current?.select(), [Boolean(rewording)]);

  const attempt = (failure: string, work: Promise<unknown>, takeBack?: () => void): void =>
    void work
      .catch((error) => {
        takeBack?.();
        notices.failed(failure, error);
      })
      .finally(reload);
  const tick = (to: boolean): void => {
    setTicking(to);
    attempt('The todo was not changed', client.call('deck.toggleTodo', { ...which, done: to }), () =>
      setTicking(undefined),
    );
  };
  const reword = (typed: Rewording): void => {
    if (typed.isSent) return;
    onRewording({ ...typed, isSent: true });
    const work = client.call('deck.editTodo', { ...which, text: typed.text }).then(() => onRewording(undefined));
    attempt('The todo was not changed', work, () => onRewording(typed));
  };
  const addBack = async ({ line, source }: RemovedTodo): Promise<void> => {
    const file = { tentacle_id: tentacleId, filename: 'todo.md' };
    const { content, revision } = await client.call('deck.readFile', file);
    const lines = content.split('\n');
    lines.splice(line, 0, source);
    await client.call('deck.writeFile', { ...file, content: lines.join('\n'), revision });
  };
  const remove = (): void => {
    const work = client.call('deck.deleteTodo', which).then(({ removed }) => {
      notices.done('Deleted.', { label: 'Add back', run: () => attempt('The todo was not added', addBack(removed)) });
    });
    attempt('The todo was not deleted', work);
  };
  const makeTask = (): void => {
    const work = client.call('deck.todoToTask', which).then(({ id }) => {
      notices.done('Task made.', host.openAnnotate && { label: 'Open', run: () => host.openAnnotate?.(id) });
    });
    attempt('The task was not made', work);
  };

  return (
    <li class="at-todo" data-done={ticking ?? done} style={{ '--depth': Math.min(depth, DEEPEST_INDENT) }}>
      {rewording ? (
        <Form
          class="at-todo-form at-grow"
          label="Edit the todo"
          onSubmit={() => reword(rewording)}
          onCancel={() => onRewording(undefined)}
        >
          <input
            ref={box}
            class="at-input"
            aria-label="Todo"
            required
            value={rewording.text}
            onInput={(event) => onRewording({ key, text: event.currentTarget.value })}
          />
          <Button submit kind="primary" busy={rewording.isSent}>
            Save
          </Button>
          <Button icon="close" title="Cancel" quiet onClick={() => onRewording(undefined)} />
        </Form>
      ) : (
        <>
          <label class="at-choice at-grow">
            <input type="checkbox" checked={ticking ?? done} onChange={(event) => tick(event.currentTarget.checked)} />
            <Words text={text} />
          </label>
          {task && (
            <button
              type="button"
              class="at-todo-task"
              title="Open its task"
              disabled={!host.openAnnotate}
              onClick={() => host.openAnnotate?.(task.id)}
            >
              <StatusBadge task={task} />
            </button>
          )}
          <span class="at-todo-actions">
            <SolveButton tentacleId={tentacleId} index={index} todo={todo} />
            {!done && !task && <Button icon="inbox" title="Make a task" quiet onClick={makeTask} />}
            <Button icon="edit" title="Edit the todo" quiet onClick={() => onRewording({ key, text })} />
            <Button icon="trash" title="Delete the todo" quiet onClick={remove} />
          </span>
        </>
      )}
    </li>
  );
}
