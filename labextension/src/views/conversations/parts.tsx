import { useServerEvents } from '../common/hooks';
import { Time } from '../common/labels';
import { useGathered } from '../common/useGathered';

const GATHER_MS = 500;

export function isThread(sessionId: string): boolean {
  return sessionId.startsWith('thread:');
}

export function When({ at }: { at?: string | null }) {
  return at ? <Time at={Date.parse(at)} /> : null;
}

/** Plain text, with each `match` marked however it is spaced. */
export function Marked({ text, match }: { text: string; match: string }) {
  const pattern = match.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(' ', '\\s+');
  const parts = text.normalize().split(new RegExp(`(${pattern})`, 'i'));
  return <>{parts.map((part, index) => (index % 2 ? <mark>{part}</mark> : part))}</>;
}

/** Reloads soon after one conversation changes, or any. A thread changes many times a second as it streams. */
export function useChanges(reload: () => void, only?: string): void {
  const reloadSoon = useGathered(reload, GATHER_MS);
  useServerEvents(({ event, data }) => {
    if (event !== 'conversations:updated' && event !== 'messages:updated') return;
    const { sessionId, taskId } = data as { sessionId?: string; taskId?: string };
    if (!only || only === (sessionId ?? `thread:${taskId}`)) reloadSoon();
  });
}
