import { useComputed, type ReadonlySignal } from '@preact/signals';
import { Component } from 'preact';
import { Markdown } from '../common/Markdown';
import { isOnPage, nameOf, standInOf, type Block } from './blocks';
import type { Dragging } from './dragging';
import type { Editor } from './editor';
import type { Box } from './geometry';
import type { Snapshots } from './snapshots';

/** Enough to tell the cards of a list apart. */
const TEXT_LIMIT = 40;
/** Dragged blocks pass over the others. */
const LIFT = 1_000_000;

export interface Scene {
  /** Makes the blocks' element ids differ from another panel's. */
  prefix: string;
  editor: Editor;
  dragging: Dragging;
  snapshots: Snapshots;
  /** The number of each block's direction. */
  numbers: ReadonlySignal<ReadonlyMap<string, number>>;
}

interface Props {
  block: Block;
  scene: Scene;
}

/** Placed with a transform, so that moving it lays nothing out. */
export function styleOf({ x, y, width, height }: Box) {
  return { transform: `translate(${x}px, ${y}px)`, width: `${width}px`, height: `${height}px` };
}

function Face({ block, scene }: Props) {
  if (block.deleted) return <span class="at-wf-tag">Deleted</span>;
  const picture = block.image ? scene.snapshots.of(block.image).value : null;
  if (picture) return <img src={picture} alt="" draggable={false} />;
  if (picture === undefined || block.shell) return null;
  return (
    <div class="at-wf-stand-in">
      <strong>{nameOf(block)}</strong>
      {block.md ? <Markdown text={block.md} /> : <span>{standInOf(block)}</span>}
    </div>
  );
}

function Placed({ block, scene }: Props) {
  const { id, deleted } = block;
  const dragged = useComputed(() => scene.dragging.boxes.value?.get(id)).value;
  const selected = useComputed(() => scene.editor.selectedIds.value.has(id)).value;
  const number = useComputed(() => scene.numbers.value.get(id)).value;
  const text = (block.anchor?.words ?? block.anchor?.fingerprint?.textHead)?.slice(0, TEXT_LIMIT);
  const facts = [text, deleted && 'deleted', block.duplicateOf && 'a copy', number && `direction ${number}`];
  const box = dragged ?? block.rect;
  return (
    <>
      <div
        id={scene.prefix + id}
        class="at-wf-block"
        role="option"
        title={[nameOf(block), ...facts].filter(Boolean).join(', ')}
        aria-selected={selected}
        data-block={id}
        data-new={!isOnPage(block)}
        data-deleted={Boolean(deleted)}
        data-dragged={Boolean(dragged)}
        style={{ ...styleOf(box), zIndex: Math.round(block.z) + (dragged && scene.dragging.isCarrying ? LIFT : 0) }}
      >
        <div class="at-wf-face" aria-hidden="true" inert>
          <Face block={block} scene={scene} />
        </div>
      </div>
      {number && (
        <span class="at-wf-number" aria-hidden="true" style={{ translate: `${box.x}px ${box.y}px` }}>
          {number}
        </span>
      )}
    </>
  );
}

/** An edit to one block draws only that block again. */
export class BlockView extends Component<Props> {
  override shouldComponentUpdate({ block }: Props): boolean {
    return block !== this.props.block;
  }

  render() {
    return <Placed {...this.props} />;
  }
}
