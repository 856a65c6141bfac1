import type { Input } from '../../api/client';
import type { App } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, EmptyState, Failure, Form, Icon } from '../common/controls';
import { useAction, useDraft, useRemote } from '../common/hooks';
import { CommandForm } from './CommandForm';
import { argumentsOf } from './commands';
import { useLastCommand } from './lastCommand';

export const COMMAND_DRAFT = 'app:command';

interface Props {
  onStarted: (app: App) => void;
  /** Given when another app is running, to go back to it. */
  onCancel?: () => void;
}

export function StartApp({ onStarted, onCancel }: Props) {
  const { client } = useView();
  const [command, setCommand] = useDraft(COMMAND_DRAFT, useLastCommand());
  const [port, setPort] = useDraft('app:port');
  const action = useAction();
  const suggestions = useRemote(() => client.call('apps.suggest', {}), []).data?.suggestions ?? [];
  const start = (input: Input<'apps.start'>): void =>
    action.run(async () => onStarted(await client.call('apps.start', input)));
  return (
    <EmptyState icon="app" title={onCancel ? 'Open another app' : 'Open your app here'}>
      <p>Point at anything in it and write a note. Your agent gets the exact source line.</p>
      <div class="at-start">
        {suggestions.length > 0 && (
          <div class="at-suggestions" role="group" aria-label="Found in this project">
            <span>Found in this project</span>
            {suggestions.map(({ command: line, framework }) => (
              <button
                key={line}
                type="button"
                onClick={() => {
                  setCommand(line);
                  start({ command: argumentsOf(line) });
                }}
              >
                <Icon name="play" />
                <code>{line}</code>
                <span class="at-hint">{framework}</span>
              </button>
            ))}
          </div>
        )}
        <CommandForm
          label="Start an app"
          folder="the project's folder"
          line={command}
          busy={action.busy}
          onChange={setCommand}
          onStart={(words) => start({ command: words })}
        />
        <Form class="at-start-row" label="Attach to an app" onSubmit={() => start({ port: Number(port) })}>
          <label class="at-field">
            <span>Or the port of an app that is already running</span>
            <input
              class="at-input at-mono"
              required
              type="number"
              min={1}
              max={65535}
              placeholder="5000"
              value={port}
              onInput={(event) => setPort(event.currentTarget.value)}
            />
          </label>
          <Button submit>Attach</Button>
        </Form>
        <Failure error={action.error} />
        <p class="at-hint">
          From a terminal: <code>annotask run -- python app.py</code>
        </p>
        {onCancel ? (
          <Button quiet icon="back" onClick={onCancel}>
            Back to the running app
          </Button>
        ) : (
          <Callout tone="active" title="A notebook needs no app">
            Open it in Jupyter, press <b>Pin</b> in its toolbar, and click a cell, a plot or a table. Its tasks and
            their reviews appear here.
          </Callout>
        )}
      </div>
    </EmptyState>
  );
}
