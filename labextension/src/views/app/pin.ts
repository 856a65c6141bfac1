/** How a pick is stored in a task. The field names are upstream Annotask's, plus `visual.target` and `context.elements`. */
import type { Input } from '../../api/client';
import type { App } from '../../api/generated';
import { boundsOf, MARK_COLOUR } from '../../bridge/figure';
import type { Locator, Picked, PickedElement, Point, Rect } from '../../bridge/protocol';
import { shortened, squeeze } from '../../bridge/text';
import { fingerprintOf, type StoredTarget } from './scene';
import { taskFieldsOf, type SourceFields } from './source';

type Fields = Record<string, unknown>;

export const FOREIGN_FRAME_NOTE =
  'This frame comes from another origin, so it is marked as a region. The picture cannot show what is in it.';

/** As much around a highlight as finds it again. */
const QUOTE_CONTEXT = 24;

function summaryOf({ locator }: PickedElement, source: SourceFields = {}): Fields {
  return { tag: locator.tag, classes: locator.classes, text: locator.text || undefined, ...source };
}

function contextOf({ shape, elements }: Picked, sources: SourceFields[]): Fields {
  const [first, second] = elements;
  const { tag, classes, text } = first.locator;
  const origin = { fragment_url: first.fragmentUrl, used_at: sources[0]?.used_at };
  const common = { element_source_tag: first.source?.sourceTag, ...origin };
  const element = { element_tag: tag, element_classes: classes, element_text: text || undefined, ...common };
  switch (shape.tool) {
    case 'pin':
      return element;
    case 'select':
      return { ...element, elements: elements.map((each, index) => summaryOf(each, sources[index])) };
    case 'region':
      return { ...element, region_note: first.isForeignFrame ? FOREIGN_FRAME_NOTE : undefined };
    case 'highlight':
      return { element_tag: tag, element_text: text, selected_text: squeeze(shape.quote?.text ?? ''), ...common };
    case 'arrow':
      return {
        from_element_tag: tag,
        from_element_classes: classes,
        from_element_text: text || undefined,
        ...origin,
        to_element: second && summaryOf(second, sources[1]),
        to_component: sources[1]?.component
          ? { name: sources[1].component, file: sources[1].file, line: sources[1].line }
          : undefined,
      };
  }
}

/** Upstream's overlay state, whose positions are from the top left of the document. */
function visualOf({ shape: { tool }, elements, figure, point, scroll }: Picked): Fields {
  const page = scroll.at(-1) ?? { x: 0, y: 0 };
  const at = ({ x, y }: Point): Point => ({ x: x + page.x, y: y + page.y });
  const box = (rect: Rect): Fields => ({ ...at(rect), width: rect.w, height: rect.h });
  const eids = elements.map(({ locator }) => locator.selector);
  const bounds = boundsOf(figure) ?? elements[0].rect;
  const named = (kind: string): Fields => ({ kind, annotationId: `${kind}-${Date.now()}` });
  switch (tool) {
    case 'pin':
      return { ...named(tool), ...at(point) };
    case 'select':
      return { kind: tool, eids };
    case 'region':
      return { ...named('section'), ...box(bounds), nearEid: eids[0] };
    case 'highlight':
      return { ...named(tool), eid: eids[0], rect: box(bounds), rects: figure.lines?.map(box), color: MARK_COLOUR };
    case 'arrow': {
      const [from, to] = (figure.arrow ?? []).map(at);
      const [fromRect, toRect] = elements.map(({ rect }) => box(rect));
      const ends = { fromX: from?.x, fromY: from?.y, toX: to?.x, toY: to?.y, fromEid: eids[0], toEid: eids[1] };
      return { ...named(tool), ...ends, fromRect, toRect, label: '', color: MARK_COLOUR };
    }
  }
}

/** With the settled source, not the bridge's, whose file may be a path on this machine. */
function stored(locator: Locator, source?: SourceFields): Locator {
  return { ...locator, file: source?.file ?? undefined, line: source?.line ?? undefined };
}

function targetOf(picked: Picked, sources: SourceFields[], app: App): StoredTarget {
  const { shape, elements, scroll, prefersDark, hovered } = picked;
  const [locator, ...others] = elements.map((element, index) => stored(element.locator, sources[index]));
  return {
    ...shape,
    quote: shape.quote && shortened(shape.quote, QUOTE_CONTEXT),
    app: app.id,
    appFingerprint: fingerprintOf(app),
    locator,
    others: others.length ? others : undefined,
    scroll,
    prefersDark,
    hovered: hovered?.map((each) => stored(each)),
  };
}

/** `sources` are those of the picked elements, in order. */
export function taskFromPick(
  description: string,
  picked: Picked,
  sources: SourceFields[],
  app: App,
): Input<'tasks.create'> {
  return {
    type: 'annotation',
    description,
    ...taskFieldsOf(sources[0]),
    action: picked.shape.tool === 'highlight' ? 'text_edit' : undefined,
    route: picked.route,
    viewport: picked.viewport,
    color_scheme: { ...picked.colorScheme },
    context: contextOf(picked, sources),
    visual: { ...visualOf(picked), target: targetOf(picked, sources, app) },
  };
}
