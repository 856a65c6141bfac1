import type { ServerEvent } from '../../api/client';
import { useView } from '../common/context';

export function isDeckChange({ event }: ServerEvent): boolean {
  return event === 'deck:updated';
}

/** A tentacle's status and its todos' badges also follow their tasks. */
export function isDeckOrTaskChange(event: ServerEvent): boolean {
  return isDeckChange(event) || event.event === 'tasks:changed';
}

/** The tentacle that the Deck page shows. */
export function useChosenTentacle(): [string | undefined, (id: string | undefined) => void] {
  const { drafts } = useView().workspace;
  return [drafts.get('deck:chosen'), (id) => drafts.set('deck:chosen', id)];
}
