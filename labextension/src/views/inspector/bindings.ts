/** What the source's classification means for an edit. */
import type { Classification, PropBinding, SessionEntry } from '../../api/generated';
import type { Aspect } from './edits';

const CLASS_PROP = /^(class|className|class_name|classList|css_classes|elem_classes|class:.+)$/;
const STYLE_PROP = /^(style|styles|sx|style:.+)$/;
const plain = (name: string): string => name.replace(/[-_]/g, '').toLowerCase();

/** Whether a bound `style` may be what sets the property: it names it, or names none. */
function maySet({ name, source }: PropBinding, property: string): boolean {
  const named = name.includes(':') ? [name.slice('style:'.length)] : source.match(/[\w-]+(?=['"]?\s*:)/g);
  return !named || named.some((each) => plain(property).startsWith(plain(each)));
}

/** The expression that gives the value, if the source does not have it written out. */
export function boundTo(classification: Classification | undefined, aspect: Aspect): string | undefined {
  if (!classification) return undefined;
  const { text, props } = classification;
  if (aspect === 'text') return text.kind === 'bound' || text.kind === 'mixed' ? (text.source ?? undefined) : undefined;
  const gives = (prop: PropBinding): boolean =>
    aspect === 'class' ? CLASS_PROP.test(prop.name) : STYLE_PROP.test(prop.name) && maySet(prop, aspect);
  return props.find((prop) => prop.kind === 'bound' && gives(prop))?.source;
}

export function evidenceOf(
  classification: Classification | undefined,
  aspect: Aspect,
  instances: number,
): SessionEntry['evidence'] {
  const loopCount = instances > 1 ? instances : undefined;
  if (!classification || classification.error) return { classification: 'unknown', loopCount };
  const written = classification.loop || loopCount ? 'loop-literal' : 'literal';
  const kind = boundTo(classification, aspect) ? 'bound' : written;
  return { classification: kind, excerptHash: classification.excerpt_hash, loopCount };
}
