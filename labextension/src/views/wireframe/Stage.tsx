import { useLayoutEffect } from 'preact/hooks';
import { plural } from '../common/format';
import { useSize } from '../common/hooks';
import { backgroundOf, extentOf, type Canvas } from './blocks';
import { BlockView, styleOf, type Scene } from './BlockView';
import { boundsOf, type Grip, type Point } from './geometry';

const MARGIN = 24;
/** Room under the page to drag things into. */
const SPARE_HEIGHT = 240;
const SMALL_SIDE = 32;
const SIDES = [-1, 0, 1];
const GRIPS: Grip[] = SIDES.flatMap((y) => SIDES.map((x) => ({ x, y }))).filter(({ x, y }) => x || y);

/** The selection's frame and handles, the guides and the marquee: all that follows the pointer but the blocks. */
function Tools({ scene: { editor, dragging } }: { scene: Scene }) {
  const [boxes, marquee, guides] = [dragging.boxes.value, dragging.marquee.value, dragging.guides.value];
  const standing = editor.standing();
  const frame = standing.length > 0 && !marquee && boundsOf(standing.map(({ id, rect }) => boxes?.get(id) ?? rect));
  return (
    <div class="at-wf-tools" aria-hidden="true">
      {guides.x !== undefined && <div class="at-wf-guide" data-axis="x" style={{ translate: `${guides.x}px 0` }} />}
      {guides.y !== undefined && <div class="at-wf-guide" data-axis="y" style={{ translate: `0 ${guides.y}px` }} />}
      {marquee && <div class="at-wf-marquee" style={styleOf(marquee)} />}
      {frame && !editor.locked.value && (
        <div
          class="at-wf-frame"
          data-small={Math.min(frame.width, frame.height) * dragging.zoom.value < SMALL_SIDE}
          style={styleOf(frame)}
        >
          {GRIPS.map((grip, index) => (
            <span
              key={index}
              class="at-wf-handle"
              data-grip={index}
              data-x={grip.x}
              data-y={grip.y}
              style={{ '--x': grip.x, '--y': grip.y, left: `${50 + 50 * grip.x}%`, top: `${50 + 50 * grip.y}%` }}
            />
          ))}
          <span class="at-wf-size">
            {standing.length > 1 && `${plural(standing.length, 'block')} · `}
            {Math.round(frame.width)} × {Math.round(frame.height)}
          </span>
        </div>
      )}
    </div>
  );
}

interface Props {
  scene: Scene;
  canvas: Canvas;
  /** Without one, the page fits the stage's width. */
  zoom?: number;
  onZoom: (factor: number) => void;
  onDrop: (at: Point) => void;
  onOpen: () => void;
}

export function Stage({ scene, canvas, zoom: chosenZoom, onZoom, onDrop, onOpen }: Props) {
  const { editor, dragging, prefix } = scene;
  const room = useSize(dragging.stage);
  const { docWidth } = canvas.viewport;
  const zoom = chosenZoom ?? Math.max(0.1, Math.min(1, (room.width - 2 * MARGIN) / docWidth));
  useLayoutEffect(() => void (dragging.zoom.value = zoom), [dragging, zoom]);
  const revealed = editor.revealed.value;
  useLayoutEffect(() => {
    const block = revealed && dragging.sheet.current?.querySelector(`[data-block="${CSS.escape(revealed.id)}"]`);
    block?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [dragging, revealed]);
  const extent = extentOf(canvas);
  const active = [...editor.selectedIds.value].at(-1);

  const onPointerDown = (event: PointerEvent): void => {
    const target = event.target as HTMLElement;
    // The stage itself is hit only on its scroll bars.
    if (event.button !== 0 || target === dragging.stage.current || dragging.cancel) return;
    // A number that is being typed goes to its own block, before the selection changes.
    dragging.stage.current?.focus({ preventScroll: true });
    const grip = GRIPS[Number(target.dataset.grip)];
    const id = target.closest<HTMLElement>('[data-block]')?.dataset.block;
    if (grip) dragging.onHandle(event, grip);
    else if (id) dragging.onBlock(event, id);
    else if (event.pointerType !== 'touch') dragging.onBackground(event);
  };
  const onWheel = (event: WheelEvent): void => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    onZoom(Math.exp(-Math.max(-50, Math.min(50, event.deltaY)) / 250));
  };
  const drop = (event: DragEvent): void => {
    event.preventDefault();
    onDrop(dragging.pointOf(event));
  };
  return (
    <div
      ref={dragging.stage}
      class="at-wf-stage"
      role="listbox"
      aria-label="Sketch"
      aria-multiselectable
      aria-activedescendant={editor.selected.value.some(({ id }) => id === active) ? `${prefix}${active}` : undefined}
      tabIndex={0}
      data-locked={editor.locked.value}
      onPointerDown={onPointerDown}
      onDblClick={onOpen}
      onWheel={onWheel}
      onDragOver={(event) => event.preventDefault()}
      onDrop={drop}
    >
      <div
        class="at-wf-table"
        style={{
          width: `${Math.floor(extent.width * zoom) + 2 * MARGIN}px`,
          height: `${(extent.height + SPARE_HEIGHT) * zoom + 2 * MARGIN}px`,
        }}
      >
        <div
          ref={dragging.sheet}
          class="at-wf-sheet"
          style={{
            '--zoom': zoom,
            top: `${MARGIN}px`,
            left: `${Math.max(MARGIN, (room.width - extent.width * zoom) / 2)}px`,
            width: `${docWidth}px`,
            height: `${extent.height}px`,
            backgroundColor: backgroundOf(canvas),
          }}
        >
          <div class="at-wf-blocks">
            {canvas.blocks.map((block) => (
              <BlockView key={block.id} block={block} scene={scene} />
            ))}
          </div>
          <Tools scene={scene} />
        </div>
      </div>
    </div>
  );
}
