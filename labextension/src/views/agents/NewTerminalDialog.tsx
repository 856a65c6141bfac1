import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { CreateTerminal, Terminal } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Dialog, Failure, Form } from '../common/controls';
import { useAction, useDraft } from '../common/hooks';
import { useRemembered } from '../common/useRemembered';
import { ModeChoice } from '../settings/ModeChoice';
import { MODES, type Mode } from '../state/agents';
import { addStyles } from '../styles';
import styles from '../styles/terminal-forms.css';
import { PROGRAMS, type Program } from '../terminals/words';
import { showTerminal } from './opening';
import { PromptChoice, type FirstPrompt } from './PromptChoice';
import { useTentacles } from './useTentacles';

addStyles(styles);

const PLACES = { shared: 'The project folder', worktree: 'A new worktree' };
const PLACE_HINTS = { shared: 'It edits your files directly.', worktree: 'A branch from your last commit.' };

interface TilesProps<Value extends string> {
  legend: string;
  labels: Record<Value, string>;
  hints?: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
}

function Tiles<Value extends string>({ legend, labels, hints, value, onChange }: TilesProps<Value>) {
  const group = useId();
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div class="at-option-tiles">
        {(Object.keys(labels) as Value[]).map((one) => (
          <label key={one} class="at-option-tile">
            <input type="radio" name={group} checked={one === value} onChange={() => onChange(one)} />
            {labels[one]}
            {hints && <span class="at-hint">{hints[one]}</span>}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export interface NewTerminal {
  tentacleId?: string;
  name?: string;
  promptTemplate?: string;
  promptVariables?: Record<string, string>;
}

interface Props extends NewTerminal {
  /** In place of showing it on the Agents page. */
  onCreated?: (terminalId: string) => void;
  onClose: () => void;
}

export function NewTerminalDialog({ promptTemplate, promptVariables = {}, onCreated, onClose, ...given }: Props) {
  const view = useView();
  const { client, workspace } = view;
  const [usual, setUsual] = useRemembered<Program>('terminal-program', 'claude-code');
  const [program, setProgram] = useState(promptTemplate && usual === 'shell' ? 'claude-code' : usual);
  const [workspaceMode, setWorkspaceMode] = useState<Terminal['workspaceMode']>('shared');
  const [mode, setMode] = useState<Mode>('default');
  const [isAsking, setAsking] = useState(false);
  const [lacksTentacle, setLacksTentacle] = useState(false);
  const [name, setName] = useState(given.name ?? '');
  const [tentacleId, setTentacleId] = useState(given.tentacleId ?? '');
  const [text, setText] = useDraft('new-terminal');
  const [{ template, variables }, setTemplate] = useState({
    template: promptTemplate ?? (tentacleId && !text ? 'tentacle-context-init' : ''),
    // The choice below may change the tentacle.
    variables: Object.fromEntries(Object.entries(promptVariables).filter(([name]) => name !== 'tentacleId')),
  });
  const tentacles = useTentacles().data ?? [];
  const { run, busy, error } = useAction();
  const isAgent = program !== 'shell';
  const nameBox = useRef<HTMLInputElement>(null);
  // After the dialog has opened, which gives the focus to its first button.
  useLayoutEffect(() => {
    const promptBox = isAgent && nameBox.current?.form?.querySelector('textarea');
    (promptBox || nameBox.current)?.focus();
  }, []);

  const setPrompt = ({ text, ...chosen }: FirstPrompt): void => {
    setText(text);
    setTemplate(chosen);
  };
  const create = async (): Promise<void> => {
    const prompt = template ? { promptTemplate: template, promptVariables: variables } : { initialPrompt: text.trim() };
    const request: CreateTerminal = {
      agentProvider: program,
      workspaceMode,
      name: name.trim() || undefined,
      tentacleId: tentacleId || undefined,
      ...(isAgent && { permissionMode: mode, start: true, ...prompt }),
    };
    const { terminalId } = await client.call('terminals.create', request);
    setUsual(program);
    if (request.initialPrompt) setText(undefined);
    await workspace.terminals.reload();
    onClose();
    if (onCreated) onCreated(terminalId);
    else showTerminal(view, terminalId);
  };
  const isUndecided = isAgent && (isAsking || lacksTentacle);
  return (
    <Dialog title="New terminal" onClose={onClose}>
      <Form class="at-terminal-form" label="New terminal" onSubmit={() => isUndecided || run(create)}>
        <Tiles legend="Program" labels={PROGRAMS} value={program} onChange={setProgram} />
        <Tiles
          legend="Works in"
          labels={PLACES}
          hints={PLACE_HINTS}
          value={workspaceMode}
          onChange={setWorkspaceMode}
        />
        <div class="at-terminal-pair">
          <label class="at-field">
            <span>Name</span>
            <input
              ref={nameBox}
              class="at-input"
              placeholder={isAgent ? 'From what you ask it' : 'Optional'}
              maxLength={200}
              value={name}
              onInput={({ currentTarget }) => setName(currentTarget.value)}
            />
          </label>
          {tentacles.length > 0 && (
            <label class="at-field">
              <span>Tentacle</span>
              <select
                class="at-input"
                value={tentacleId}
                onChange={({ currentTarget }) => setTentacleId(currentTarget.value)}
              >
                <option value="">None</option>
                {tentacles.map(({ tentacleId, displayName }) => (
                  <option key={tentacleId} value={tentacleId}>
                    {displayName}
                  </option>
                ))}
              </select>
            </label>
          )}
        </div>
        <div class="at-terminal-agent" hidden={!isAgent}>
          <PromptChoice
            value={{ template, variables, text }}
            tentacleId={tentacleId}
            onChange={setPrompt}
            onLacksTentacle={setLacksTentacle}
          />
          <details>
            <summary>
              Mode: <strong>{MODES[mode].label}</strong>
            </summary>
            <ModeChoice value={mode} scope="this terminal" onChange={setMode} onAsking={setAsking} />
          </details>
        </div>
        <Failure error={error} />
        <div class="at-buttons">
          <Button onClick={onClose}>Cancel</Button>
          <Button kind="primary" icon="play" submit busy={busy} disabled={isUndecided}>
            Start
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
