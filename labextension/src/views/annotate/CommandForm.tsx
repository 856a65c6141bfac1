import { Button, Form } from '../common/controls';
import { argumentsOf } from './commands';

interface Props {
  label: string;
  /** Where the command runs. */
  folder: string;
  line: string;
  busy: boolean;
  onChange: (line: string) => void;
  onStart: (command: string[]) => void;
}

export function CommandForm({ label, folder, line, busy, onChange, onStart }: Props) {
  return (
    <Form class="at-start-row" label={label} onSubmit={() => onStart(argumentsOf(line.trim()))}>
      <label class="at-field">
        <span>Command, run in {folder}</span>
        <input
          class="at-input at-mono"
          required
          pattern=".*\S.*"
          placeholder="python app.py"
          spellcheck={false}
          value={line}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      </label>
      <Button submit kind="primary" icon="play" busy={busy}>
        Start
      </Button>
    </Form>
  );
}
