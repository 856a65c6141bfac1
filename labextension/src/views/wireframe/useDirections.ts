import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../api/client';
import type { Direction } from '../../api/generated';
import { useView } from '../common/context';
import type { Canvas } from './blocks';

/** Held keys and typing make many edits, and only the last needs an answer. */
const PAUSE_MS = 80;

export function numbersOf(directions: Direction[]): Map<string, number> {
  return new Map(directions.map(({ blockId, number }) => [blockId, number]));
}

/** What the sketch asks for, as Python words it. It follows each edit by a moment. */
export function useDirections(canvas: Canvas): { directions?: Direction[]; error?: string } {
  const { client, workspace } = useView();
  const [state, setState] = useState<{ directions?: Direction[]; error?: string }>({});
  useEffect(() => {
    let current = true;
    const ask = (): void =>
      void client.call('wireframes.compare', { canvas }).then(
        ({ directions }) => current && setState({ directions }),
        (error) => current && setState({ error: messageOf(error) }),
      );
    const timer = setTimeout(ask, PAUSE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [canvas.blocks, workspace.offline.value]);
  return state;
}
