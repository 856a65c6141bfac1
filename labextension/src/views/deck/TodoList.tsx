import { Fragment } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { TentacleDetail } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Form, Section } from '../common/controls';
import { useDraft } from '../common/hooks';
import { useRemembered } from '../common/useRemembered';
import { progressOf } from './parts';
import { TodoRow, type Rewording } from './TodoRow';

const PAGE = 200;

function AddTodo({ tentacleId, onAdded }: { tentacleId: string; onAdded: () => void }) {
  const { client, notices, workspace } = useView();
  const key = `deck:todo:${tentacleId}`;
  const [text, setText] = useDraft(key);
  // The box is free at once for the next one, and they land in the order typed.
  const sending = useRef<Promise<unknown>>(Promise.resolve());
  const add = (): void => {
    if (!text.trim()) return;
    setText(undefined);
    sending.current = sending.current
      .then(() => client.call('deck.addTodo', { tentacle_id: tentacleId, text }))
      .then(onAdded, (error) => {
        if (!workspace.drafts.get(key)) setText(text);
        notices.failed(`“${text}” was not added`, error);
      });
  };
  return (
    <Form class="at-todo-form" label="Add a todo" onSubmit={add}>
      <input
        class="at-input"
        aria-label="New todo"
        placeholder="Add a todo"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <Button submit disabled={!text.trim()}>
        Add
      </Button>
    </Form>
  );
}

function useRewording(tentacleId: string): [Rewording | undefined, (rewording: Rewording | undefined) => void] {
  const { drafts } = useView().workspace;
  const key = `deck:reword:${tentacleId}`;
  const kept = drafts.get(key);
  return [
    kept ? (JSON.parse(kept) as Rewording) : undefined,
    // After a reload, no reply would come for one that was sent.
    (to) => drafts.set(key, to && JSON.stringify(to), to && JSON.stringify({ ...to, isSent: false })),
  ];
}

export function TodoList({ tentacle, reload }: { tentacle: TentacleDetail; reload: () => void }) {
  const { tentacleId, todos, todoDone } = tentacle;
  const [hidesDone, setHidesDone] = useRemembered('deck:hide-done', false);
  const [limit, setLimit] = useState(PAGE);
  const [rewording, setRewording] = useRewording(tentacleId);
  const wanted = [...todos.entries()].filter(([, todo]) => !(hidesDone && todo.done) || todo.key === rewording?.key);
  const rows = wanted.slice(0, limit);
  const isOrphaned = rewording && !todos.some(({ key }) => key === rewording.key);
  const aside = (
    <span class="at-row-head">
      <span class="at-hint">{todos.length > 0 && progressOf(tentacle)}</span>
      {todoDone > 0 && (
        <label class="at-choice at-hint">
          <input type="checkbox" role="switch" checked={hidesDone} onChange={() => setHidesDone(!hidesDone)} />
          Hide done
        </label>
      )}
    </span>
  );
  return (
    <Section title="Todos" aside={aside}>
      {todos.length === 0 && (
        <p class="at-hint">
          Write what an agent could do on its own. Each todo can become a task, and is ticked when you accept that.
        </p>
      )}
      {rows.length > 0 && (
        <ul class="at-todos">
          {rows.map(([index, todo], place) => (
            <Fragment key={todo.key}>
              {todo.section && todo.section !== rows[place - 1]?.[1].section && (
                <li class="at-todo-heading">{todo.section}</li>
              )}
              <TodoRow
                tentacleId={tentacleId}
                index={index}
                todo={todo}
                rewording={rewording?.key === todo.key ? rewording : undefined}
                onRewording={setRewording}
                reload={reload}
              />
            </Fragment>
          ))}
        </ul>
      )}
      {wanted.length > limit && (
        <Button onClick={() => setLimit(limit * 5)}>Show more of the {wanted.length.toLocaleString()}</Button>
      )}
      {isOrphaned && !rewording.isSent && (
        <Callout
          tone="attention"
          title="The todo that you were editing has changed in the file"
          action={<Button icon="close" title="Dismiss" quiet onClick={() => setRewording(undefined)} />}
        >
          You had typed: {rewording.text}
        </Callout>
      )}
      <AddTodo tentacleId={tentacleId} onAdded={reload} />
    </Section>
  );
}
