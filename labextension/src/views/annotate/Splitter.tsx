const KEY_STEP = 32;

/** Drag it, or press the arrow keys on it, to set the width of the pane on its right. */
export function Splitter({ width, onResize }: { width: number; onResize: (width: number) => void }) {
  const onPointerDown = (event: PointerEvent): void => {
    event.preventDefault();
    // Capturing keeps the drag alive over the app's frame.
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
  };
  const onPointerMove = (event: PointerEvent): void => {
    const handle = event.currentTarget as HTMLElement;
    if (handle.hasPointerCapture(event.pointerId)) onResize(width + handle.getBoundingClientRect().x - event.clientX);
  };
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    if (key === 'ArrowLeft') onResize(width + KEY_STEP);
    if (key === 'ArrowRight') onResize(width - KEY_STEP);
  };
  return (
    <div
      class="at-splitter"
      role="separator"
      aria-orientation="vertical"
      aria-label="Width of the side pane"
      aria-valuenow={Math.round(width)}
      tabIndex={0}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onKeyDown={onKeyDown}
    />
  );
}
