import type { PerfFinding } from '../../api/generated';
import type { Tone } from '../../bridge/protocol';

export const RATINGS: Record<PerfFinding['severity'], { tone: Tone; word: string }> = {
  good: { tone: 'success', word: 'good' },
  'needs-improvement': { tone: 'attention', word: 'needs work' },
  poor: { tone: 'danger', word: 'poor' },
};

export function time(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms)} ms`;
}

export function size(bytes: number): string {
  return bytes >= 1e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1000).toFixed(bytes < 10_000 ? 1 : 0)} kB`;
}

export function amountOf({ value, unit }: Pick<PerfFinding, 'value' | 'unit'>): string {
  return unit === 'bytes' ? size(value) : unit === 'ms' ? time(value) : String(value);
}
