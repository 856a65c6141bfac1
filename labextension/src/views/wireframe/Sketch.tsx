import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { App } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, Failure } from '../common/controls';
import { useAction } from '../common/hooks';
import { BlockProps } from '../palette/BlockProps';
import { CUT_NOTICE, SPLIT_NOTICE, splitBlock } from '../palette/capture';
import { Palette } from '../palette/Palette';
import { canSplit, newPlaceholder, type Block, type Canvas } from './blocks';
import type { Scene } from './BlockView';
import { Building } from './Building';
import { Directions } from './Directions';
import { Dragging } from './dragging';
import type { Editor } from './editor';
import type { Point } from './geometry';
import { implement } from './implement';
import { Selection } from './Selection';
import { Snapshots } from './snapshots';
import { Stage } from './Stage';
import { numbersOf, useDirections } from './useDirections';
import { useEditorCommands, ZOOM_STEP } from './useEditorCommands';

const [LEAST_ZOOM, MOST_ZOOM] = [0.1, 4];

interface Props {
  route: string;
  canvas: Canvas;
  editor: Editor;
  app?: App;
  signal: AbortSignal;
  /** The start of the toolbar, and what stands under it. */
  controls: ComponentChildren;
  banners: ComponentChildren;
}

export function Sketch({ route, canvas, editor, app, signal: leaving, controls, banners }: Props) {
  const view = useView();
  const { client, host, notices } = view;
  const [scene] = useState(
    () =>
      ({
        prefix: `at-wf-${Math.random().toString(36).slice(2)}-`,
        editor,
        dragging: new Dragging(editor),
        snapshots: new Snapshots(client),
        numbers: signal(new Map<string, number>()),
      }) satisfies Scene,
  );
  const { dragging } = scene;
  const { directions, error } = useDirections(canvas);
  useLayoutEffect(() => void (scene.numbers.value = numbersOf(directions ?? [])), [directions]);
  useLayoutEffect(() => () => dragging.cancel?.(), []);
  const [zoom, setZoom] = useState<number>();
  const [adding, setAdding] = useState(false);
  const [splitting, implementing] = [useAction(), useAction()];
  const locked = editor.locked.value;
  const [only] = editor.selected.value.length === 1 ? editor.selected.value : [];

  const side = useRef<HTMLElement>(null);
  const [asksToWrite, askToWrite] = useState(0);
  useLayoutEffect(() => {
    if (asksToWrite) side.current?.querySelector<HTMLElement>('.at-wf-words .at-input')?.focus();
  }, [asksToWrite]);
  const write = (): void => {
    setAdding(false);
    askToWrite(asksToWrite + 1);
  };
  const toStage = (): void => dragging.stage.current?.focus({ preventScroll: true });
  const add = (block: Block, at?: Point): void => {
    editor.add(block, at ?? editor.placeFor(block, dragging.visible()));
    setAdding(false);
    toStage();
  };
  const addPlaceholder = (): void => {
    add(newPlaceholder());
    write();
  };
  const dragged = useRef<() => Promise<Block>>(undefined);
  const drop = (at: Point): void => {
    dragged.current?.().then(
      (block) => add(block, at),
      (failure) => notices.failed('It could not be added', failure),
    );
    dragged.current = undefined;
  };

  const split =
    only && canSplit(only) && !locked
      ? (): void =>
          splitting.run(async () => {
            try {
              if (!app) throw new Error('The app is not running.');
              const { children, image, isCut } = await splitBlock(client, app, route, canvas, only, leaving);
              editor.split(only.id, children, image);
              if (isCut) notices.done(SPLIT_NOTICE);
            } catch (failure) {
              notices.failed('The block was not split', failure);
            }
          })
      : undefined;
  const build = (): void =>
    implementing.run(async () => {
      const taskId = await implement(view, route, scene.snapshots, app);
      editor.select([]);
      host.openAnnotate?.(taskId);
    });
  const zoomBy = (factor: number): void =>
    setZoom(Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, dragging.zoom.value * factor)));
  const fit = (): void => setZoom(undefined);
  const canBuild = !locked && Boolean(directions?.length);
  useEditorCommands(scene, { split, write, addPlaceholder, zoomBy, fit, implement: canBuild && build });

  return (
    <>
      <div class="at-toolbar">
        {controls}
        <div class="at-wf-group">
          <Button
            icon="undo"
            title="Undo"
            quiet
            disabled={locked || !editor.done.value.length}
            onClick={() => editor.undo()}
          />
          <Button
            icon="redo"
            title="Redo"
            quiet
            disabled={locked || !editor.undone.value.length}
            onClick={() => editor.redo()}
          />
        </div>
        <div class="at-wf-group">
          <Button icon="minus" title="Zoom out" shortcut="-" quiet onClick={() => zoomBy(1 / ZOOM_STEP)} />
          <Button title="Fit the page" quiet onClick={fit}>
            {Math.round(100 * dragging.zoom.value)}%
          </Button>
          <Button icon="plus" title="Zoom in" shortcut="+" quiet onClick={() => zoomBy(ZOOM_STEP)} />
        </div>
        <div class="at-wf-end">
          <Button icon="blocks" pressed={adding && !locked} disabled={locked} onClick={() => setAdding(!adding)}>
            Add
          </Button>
          <Button kind="primary" disabled={!canBuild} busy={implementing.busy} onClick={build}>
            Implement this wireframe
          </Button>
        </div>
      </div>
      <div class="at-banners">
        {banners}
        <Failure title="No task was made" error={implementing.error} />
        {locked && <Building taskId={canvas.taskId} />}
        {canvas.truncated && <Callout tone="attention">{CUT_NOTICE}</Callout>}
      </div>
      <div class="at-wf-body">
        <Stage scene={scene} canvas={canvas} zoom={zoom} onZoom={zoomBy} onDrop={drop} onOpen={split ?? write} />
        <section ref={side} class="at-wf-side" aria-label={adding ? 'Add a block' : 'Selection and directions'}>
          {adding && !locked ? (
            <>
              <div class="at-toolbar">
                <Button icon="region" shortcut="B" onClick={addPlaceholder}>
                  Placeholder
                </Button>
                <span class="at-grow" />
                <Button icon="close" title="Close the palette" quiet onClick={() => setAdding(false)} />
              </div>
              <Palette
                app={app}
                route={route}
                onAdd={(block) => add(block)}
                onDrag={(make) => (dragged.current = make)}
              />
            </>
          ) : (
            <div class="at-wf-pane">
              <Selection editor={editor} onSplit={split} splitting={splitting.busy} onDone={toStage}>
                {only?.kind === 'palette' && (
                  <BlockProps
                    key={only.id}
                    app={app}
                    route={route}
                    block={only}
                    onChange={(fields) => editor.set(only.id, fields, 'props')}
                  />
                )}
              </Selection>
              <Directions editor={editor} directions={directions} error={error} />
            </div>
          )}
        </section>
      </div>
    </>
  );
}
