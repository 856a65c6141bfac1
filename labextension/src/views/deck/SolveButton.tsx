import { useState } from 'preact/hooks';
import type { PlacedTodo } from '../../api/generated';
import { Button } from '../common/controls';
import { SwarmDialog } from './SwarmDialog';

interface Props {
  tentacleId: string;
  index: number;
  todo: PlacedTodo;
  /** False hides the button, but not its dialog, which may still have something to say. */
  isFree: boolean;
}

export function SolveButton({ tentacleId, index, todo, isFree }: Props) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      {isFree && <Button icon="play" title="Give it to an agent" quiet onClick={() => setAsking(true)} />}
      {asking && <SwarmDialog solo tentacleId={tentacleId} todos={[[index, todo]]} onClose={() => setAsking(false)} />}
    </>
  );
}
