import { useState } from 'preact/hooks';
import type { PlacedTodo } from '../../api/generated';
import { useView } from '../common/context';
import { Button } from '../common/controls';
import { SwarmDialog } from './SwarmDialog';
import { isFree } from './swarming';

interface Props {
  tentacleId: string;
  index: number;
  todo: PlacedTodo;
}

export function SolveButton({ tentacleId, index, todo }: Props) {
  const { workspace } = useView();
  const [asking, setAsking] = useState(false);
  return (
    <>
      {isFree(workspace, todo) && <Button icon="play" title="Give it to an agent" quiet onClick={() => setAsking(true)} />}
      {asking && <SwarmDialog solo tentacleId={tentacleId} todos={[[index, todo]]} onClose={() => setAsking(false)} />}
    </>
  );
}
