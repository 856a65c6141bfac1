import { useState } from 'preact/hooks';
import type { PlacedTodo } from '../../api/generated';
import { Button } from '../common/controls';
import { SwarmDialog } from './SwarmDialog';

interface Props {
  tentacleId: string;
  index: number;
  todo: PlacedTodo;
}

export function SolveButton({ tentacleId, index, todo }: Props) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      {!todo.done && !todo.taskId && (
        <Button icon="play" title="Give it to an agent" quiet onClick={() => setAsking(true)} />
      )}
      {asking && <SwarmDialog solo tentacleId={tentacleId} todos={[[index, todo]]} onClose={() => setAsking(false)} />}
    </>
  );
}
