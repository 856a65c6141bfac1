const KEY_STEP = 32;

interface Props {
  /** The side pane's width, or its height when it is `stacked` under the app. */
  size: number;
  /** What the pane and the app share. */
  room: number;
  stacked: boolean;
  /** It sizes the pane before it. */
  before?: boolean;
  label?: string;
  onResize: (size: number) => void;
}

/** Drag it, or press the arrow keys on it, to set the size of the pane that follows it. */
export function Splitter({ size, room, stacked, before, label, onResize }: Props) {
  const grow = (by: number): void => onResize(before ? size - by : size + by);
  const onPointerDown = (event: PointerEvent): void => {
    event.preventDefault();
    // Capturing keeps the drag alive over the app's frame.
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
  };
  const onPointerMove = (event: PointerEvent): void => {
    const handle = event.currentTarget as HTMLElement;
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const { x, y } = handle.getBoundingClientRect();
    grow(stacked ? y - event.clientY : x - event.clientX);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { [stacked ? 'ArrowUp' : 'ArrowLeft']: 1, [stacked ? 'ArrowDown' : 'ArrowRight']: -1 }[event.key];
    if (!step) return;
    // Or the arrow would also be a command of the page in front.
    event.preventDefault();
    grow(step * KEY_STEP);
  };
  return (
    <div
      class="at-splitter"
      role="separator"
      aria-orientation={stacked ? 'horizontal' : 'vertical'}
      aria-label={label ?? (stacked ? 'Height of the lower pane' : 'Width of the side pane')}
      aria-valuenow={size}
      aria-valuemax={room}
      tabIndex={0}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onKeyDown={onKeyDown}
    />
  );
}
