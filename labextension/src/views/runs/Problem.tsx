import { Callout } from '../common/controls';

const TITLES = new Map([
  ['missing', 'The agent is not set up'],
  ['login', 'The agent could not log in'],
  ['rate_limit', 'A rate limit was reached'],
  ['model', 'The model refused the request'],
  ['unreachable', 'The provider cannot be reached'],
  ['session_lost', 'The earlier session is gone'],
  ['bad_output', "The agent's output cannot be read"],
  ['idle', 'The agent went quiet'],
  ['timeout', 'The run took too long'],
  ['interrupted', 'The run was interrupted'],
]);

/** Why a run failed. Only commands are marked up: the rest may quote a program's output. */
export function Problem({ cause, message }: { cause: string; message: string }) {
  return (
    <Callout tone="danger" title={TITLES.get(cause) ?? 'The run failed'}>
      {message.split(/`([^`\n]+)`/).map((text, index) => (index % 2 ? <code>{text}</code> : text))}
    </Callout>
  );
}
