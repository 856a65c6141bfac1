/** From a component's declared props to the fields that edit them. */
import type { BlockComponent, Component, ComponentProp } from '../../api/generated';
import type { Props } from '../../bridge/render/samples';

export interface Field {
  name: string;
  kind: 'text' | 'number' | 'switch' | 'choice' | 'json';
  choices?: string[];
  required?: boolean;
  /** It is edited as text, but may want a list or an object. */
  isUntyped?: boolean;
  /** As the source writes it. */
  fallback?: string;
  description?: string;
}

const SHOWN_TEXT = /^(?!class).*(name|title|label|text|heading|value|message|description)$/i;
const QUOTED = /^(['"])(.*)\1$/;

function kindOf({ type, default: fallback }: ComponentProp): Pick<Field, 'kind' | 'choices'> {
  const written = (type ?? '').split('|').map((part) => part.trim());
  const members = written.filter((part) => !['', 'undefined', 'null', 'any', 'unknown'].includes(part));
  const all = (pattern: RegExp): boolean =>
    members.length ? members.every((member) => pattern.test(member)) : pattern.test(fallback ?? '');
  if (members.length > 1 && all(QUOTED)) return { kind: 'choice', choices: members.map((one) => one.slice(1, -1)) };
  if (all(/^(bool(ean)?|true|false)$/i)) return { kind: 'switch' };
  if (all(/^(number|int|float|-?[\d.]+)$/i)) return { kind: 'number' };
  const isText = members.some((member) => /^(string|str|(React\.)?ReactNode|['"].*)$/i.test(member));
  return { kind: isText || (!members.length && !/^[[{(]/.test(fallback ?? '')) ? 'text' : 'json' };
}

/** Handlers are left out, and the default slot is the text `children`. */
export function fieldsOf({ props, slots, events }: Component): Field[] {
  const handlers = new Set(events.map(({ name }) => name));
  const isValue = ({ name, type }: ComponentProp): boolean =>
    name !== 'children' && !(name.startsWith('on') && handlers.has(name)) && !/^\(.*=>|^Function$/.test(type ?? '');
  const fields = props.filter(isValue).map((prop): Field => {
    const { name, required, description } = prop;
    return {
      name,
      required,
      isUntyped: !prop.type,
      ...kindOf(prop),
      fallback: prop.default ?? undefined,
      description: description ?? undefined,
    };
  });
  const hasContent = slots.some(({ name, scoped }) => name === 'default' && !scoped);
  const content: Field[] = hasContent ? [{ name: 'children', kind: 'text', description: 'The text inside it' }] : [];
  return [...content, ...fields.toSorted((a, b) => Number(b.required) - Number(a.required))];
}

/** For props that nothing declares. */
export function fieldsFor(values: Props): Field[] {
  const kinds: Record<string, Field['kind']> = { string: 'text', number: 'number', boolean: 'switch' };
  return Object.entries(values).map(([name, value]) => ({ name, kind: kinds[typeof value] ?? 'json' }));
}

function standIn({ name, kind, choices }: Field, found: Component): unknown {
  if (kind === 'text') return name === 'children' ? found.name : name.replace(/^./, (first) => first.toUpperCase());
  if (kind !== 'json') return { number: 1, switch: false, choice: choices?.[0] }[kind];
  const type = found.props.find((prop) => prop.name === name)?.type ?? '';
  return /\[\]$|^(Readonly)?Array\b/.test(type) ? [] : {};
}

/** Stand-ins for what a component cannot do without. They are only for the picture: the agent is asked for `props`. */
export function firstValues(found: Component): Pick<BlockComponent, 'props' | 'previewProps'> {
  // In plain JavaScript nothing is marked as required.
  const isNeeded = ({ name, required, fallback, isUntyped }: Field): boolean =>
    required || name === 'children' || (!fallback && isUntyped === true && SHOWN_TEXT.test(name));
  const needed = fieldsOf(found).filter(isNeeded);
  return { props: {}, previewProps: Object.fromEntries(needed.map((field) => [field.name, standIn(field, found)])) };
}
