import type { AgentSettings } from '../../api/generated';

export const PROVIDERS: Record<NonNullable<AgentSettings['providerId']>, string> = {
  'claude-local': 'Claude Code',
  'codex-local': 'Codex',
  'opencode-local': 'opencode',
  'copilot-local': 'Copilot CLI',
  anthropic: 'Anthropic',
  openai: 'OpenAI',
  openrouter: 'OpenRouter',
  'openai-compatible': 'OpenAI-compatible server',
  paperclip: 'Paperclip',
};
const NAMES = { ...PROVIDERS, unknown: 'Not named' };

/** An outside agent may give any id. */
export function providerName(id: string): string {
  return Object.hasOwn(NAMES, id) ? NAMES[id as keyof typeof NAMES] : id;
}
