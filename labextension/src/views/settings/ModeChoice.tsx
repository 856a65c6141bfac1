import { useId, useState } from 'preact/hooks';
import type { ProviderState } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout } from '../common/controls';
import { MODES, type Mode } from '../state/agents';

const ORDER = Object.keys(MODES) as Mode[];

interface Props {
  value: Mode;
  /** What the choice holds for, as in "Allow for this run". */
  scope: string;
  /** Providers differ in the default mode, so its own account of that is shown too. */
  provider?: ProviderState;
  /** A mode that makes no sense here. */
  without?: Mode;
  onChange: (mode: Mode) => void;
  onAsking?: (asking: boolean) => void;
}

/** Bypass counts only once a second question has been answered. */
export function ModeChoice({ value, scope, provider, without, onChange, onAsking }: Props) {
  const most = ORDER.indexOf(useView().workspace.runs.maxMode.value);
  const group = useId();
  const [asking, setAsking] = useState(false);
  const ask = (to: boolean): void => {
    setAsking(to);
    onAsking?.(to);
  };
  const choose = (mode: Mode): void => {
    ask(false);
    if (mode !== value) onChange(mode);
  };
  return (
    <fieldset class="at-rights">
      <legend>What the agent may do</legend>
      {ORDER.map((mode, rank) => {
        if (mode === without) return null;
        const refusal = rank > most ? 'ANNOTASK_MAX_PERMISSION rules it out on this server.' : provider?.refuses[mode];
        const own = mode === 'default' && provider?.modes[mode];
        return (
          <label key={mode} class="at-right">
            <input
              type="radio"
              name={group}
              checked={mode === (asking ? 'bypass' : value)}
              disabled={rank > most}
              onChange={() => (mode === 'bypass' && value !== mode ? ask(true) : choose(mode))}
            />
            <span>
              <strong>{MODES[mode].label}</strong> {MODES[mode].allows}
              {own && !refusal && <span class="at-hint">{`${provider.label}: ${own}`}</span>}
              {refusal && (
                <span class="at-hint" data-tone="attention">
                  {refusal}
                </span>
              )}
            </span>
          </label>
        );
      })}
      {asking && (
        <Callout
          tone="attention"
          title="Let the agent do anything that you can?"
          action={
            <span class="at-buttons">
              <Button onClick={() => ask(false)}>Keep {MODES[value].label}</Button>
              <Button kind="danger" onClick={() => choose('bypass')}>
                Allow for {scope}
              </Button>
            </span>
          }
        >
          It could read your logins, reach the network and change files outside this project, which Undo cannot put
          back. Text in a page or a notebook can mislead it into that.
        </Callout>
      )}
    </fieldset>
  );
}
