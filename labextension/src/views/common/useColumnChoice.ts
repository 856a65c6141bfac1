import { useState } from 'preact/hooks';

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** Which of a chart's columns the pointer or the arrow keys chose. `slider` goes on the chart, whose columns begin at `left`. */
export function useColumnChoice(count: number, initial: number, left = 0) {
  const [picked, setPicked] = useState<number>();
  const within = (index: number): number => Math.max(0, Math.min(index, count - 1));
  const index = within(picked ?? initial);
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = STEPS[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    setPicked(within(index + move));
  };
  const point = ({ clientX, currentTarget }: PointerEvent): void => {
    const { x, width } = (currentTarget as HTMLElement).getBoundingClientRect();
    setPicked(within(Math.floor(((clientX - x - left) / (width - left)) * count)));
  };
  const slider = {
    role: 'slider',
    tabIndex: 0,
    'aria-valuemin': 1,
    'aria-valuemax': count,
    'aria-valuenow': index + 1,
    onKeyDown,
    onPointerMove: point,
    onPointerDown: point,
  } as const;
  return { index, slider };
}
