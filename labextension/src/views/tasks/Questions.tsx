import { useId } from 'preact/hooks';
import type { AgentFeedback, Question, Task } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure, Form, Section, TextArea } from '../common/controls';
import { useAction, useDraft } from '../common/hooks';
import { Markdown } from '../common/Markdown';
import { runAgain } from '../runs/starting';

function isOpen(entry: AgentFeedback): boolean {
  return !entry.answered_at && !entry.answers?.length && (entry.questions.length > 0 || Boolean(entry.message));
}

function AnswerField({
  question,
  value,
  onChange,
}: {
  question: Question;
  value: string;
  onChange: (value: string) => void;
}) {
  const group = useId();
  return (
    <fieldset class="at-question">
      <legend>{question.text}</legend>
      {question.type === 'choice' ? (
        question.options?.map((option) => (
          <label key={option} class="at-choice">
            <input type="radio" name={group} checked={value === option} onChange={() => onChange(option)} />
            {option}
          </label>
        ))
      ) : (
        <TextArea label={question.text} placeholder="Your answer" value={value} onChange={onChange} />
      )}
    </fieldset>
  );
}

/** One form for every question that has no answer yet. Sending it hands the task back to the agent. */
function AnswerForm({ task, entries }: { task: Task; entries: AgentFeedback[] }) {
  const view = useView();
  const { client, notices, root, workspace } = view;
  const wasRun = workspace.runs.states.value.has(task.id);
  const action = useAction();
  const [draft, setDraft] = useDraft(`answers:${task.id}`, '{}');
  const values = JSON.parse(draft) as Record<string, string | undefined>;
  const keyOf = (entry: AgentFeedback, question: Question): string => `${entries.indexOf(entry)}:${question.id}`;
  const valueOf = (entry: AgentFeedback, question: Question): string => values[keyOf(entry, question)] ?? '';
  const open = entries.filter(isOpen);
  const complete = open.every((entry) => entry.questions.every((question) => valueOf(entry, question).trim()));

  const answered = (entry: AgentFeedback): AgentFeedback => ({
    ...entry,
    answered_at: Date.now(),
    answers: entry.questions.map((question) => ({ id: question.id, value: valueOf(entry, question).trim() })),
  });
  const submit = (): void => {
    if (!complete) return;
    action.run(async () => {
      const agent_feedback = entries.map((entry) => (isOpen(entry) ? answered(entry) : entry));
      await client.call('tasks.update', { task_id: task.id, agent_feedback, status: 'in_progress' });
      setDraft(undefined);
      root.focus({ preventScroll: true });
      notices.done('Answer sent.');
      if (wasRun) await runAgain(view, task.id);
    });
  };

  return (
    <Form class="at-card at-asking at-stack" label="Answer the agent" onSubmit={submit}>
      {open.map((entry) => (
        <>
          {entry.message && <Markdown text={entry.message} />}
          {entry.questions.map((question) => (
            <AnswerField
              key={question.id}
              question={question}
              value={valueOf(entry, question)}
              onChange={(value) => setDraft(JSON.stringify({ ...values, [keyOf(entry, question)]: value }))}
            />
          ))}
        </>
      ))}
      <Failure error={action.error} />
      <div class="at-buttons">
        <Button submit kind="primary" disabled={!complete} busy={action.busy}>
          {wasRun ? 'Answer and run again' : 'Send answer'}
        </Button>
      </div>
    </Form>
  );
}

/** The questions that the agent is waiting on. */
export function OpenQuestions({ task }: { task: Task }) {
  const entries = task.agent_feedback ?? [];
  if (task.status !== 'needs_info' || task.archivedAt || !entries.some(isOpen)) return null;
  return (
    <Section title="The agent asks">
      <AnswerForm task={task} entries={entries} />
    </Section>
  );
}

export function EarlierQuestions({ task }: { task: Task }) {
  const asking = task.status === 'needs_info' && !task.archivedAt;
  const entries = (task.agent_feedback ?? []).filter((entry) => entry.questions.length && !(asking && isOpen(entry)));
  if (entries.length === 0) return null;
  return (
    <Section title="Questions and answers">
      <dl class="at-answers">
        {entries.flatMap(({ questions, answers }) =>
          questions.map(({ id, text }) => (
            <div>
              <dt>{text}</dt>
              <dd>{answers?.find((answer) => answer.id === id)?.value ?? <span class="at-hint">Not answered</span>}</dd>
            </div>
          )),
        )}
      </dl>
    </Section>
  );
}
