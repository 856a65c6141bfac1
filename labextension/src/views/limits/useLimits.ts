import type { ClaudeLimits, CodexLimits, LimitWindow } from '../../api/generated';
import { useView } from '../common/context';
import { useRemote, type Remote } from '../common/hooks';
import { useRepeat } from '../common/useRepeat';

export type Planned = 'claude' | 'codex';
export type Limits = ClaudeLimits | CodexLimits;

export const PROGRAMS: Record<Planned, string> = { claude: 'Claude Code', codex: 'Codex' };

export function useLimits(provider: Planned): Remote<Limits> {
  const { client } = useView();
  const remote = useRemote<Limits>(
    () => client.call(`limits.${provider}`, {}),
    [provider],
    ({ event }) => event === 'limits:updated' && provider === 'claude',
  );
  useRepeat(remote.reload, 60_000);
  return remote;
}

export function toneOf({ usedPercent }: LimitWindow): string {
  if (usedPercent >= 90) return 'danger';
  return usedPercent >= 75 ? 'attention' : 'active';
}

/** Rounded down, so that 100% means that nothing is left. */
export function percent({ usedPercent }: LimitWindow): string {
  return `${Math.floor(usedPercent)}%`;
}

export function until(time: string): string {
  const minutes = Math.max(1, Math.ceil((Date.parse(time) - Date.now()) / 60_000));
  const hours = Math.floor(minutes / 60);
  const parts: Record<string, number> =
    hours >= 24 ? { d: Math.floor(hours / 24), h: hours % 24 } : { h: hours, min: minutes % 60 };
  return Object.entries(parts)
    .flatMap(([unit, count]) => (count ? [count, unit] : []))
    .join(' ');
}
