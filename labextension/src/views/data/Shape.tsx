/** A JSON Schema as a tree of fields. */
import { useState } from 'preact/hooks';
import { Member, Tag } from '../catalog/parts';
import { Section } from '../common/controls';

const VALUES_SHOWN = 8;

/** It is the user's document, so any key may hold anything. */
type Schema = Record<string, unknown>;

function asSchema(value: unknown): Schema {
  return typeof value === 'object' && value !== null ? (value as Schema) : {};
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

function typeOf(schema: Schema): string {
  const values = 'const' in schema ? [schema.const] : listOf(schema.enum);
  if (values.length) {
    const shown = values.slice(0, VALUES_SHOWN).map((value) => JSON.stringify(value));
    return shown.join(' | ') + (values.length > VALUES_SHOWN ? ' | …' : '');
  }
  if (schema.items) {
    const item = typeOf(asSchema(schema.items));
    return item.includes(' ') ? `(${item})[]` : `${item}[]`;
  }
  const choices = listOf(schema.oneOf ?? schema.anyOf).map((one) => typeOf(asSchema(one)));
  if (choices.length) return [...new Set(choices)].join(' | ');
  const hasFields = Boolean(schema.properties ?? schema.allOf);
  const named = textOf(schema.$ref)?.replace(/^.*\//, '') ?? (hasFields ? (textOf(schema.title) ?? 'object') : '');
  const plain = textOf(schema.type) ?? (listOf(schema.type).join(' | ') || 'any');
  return (named || plain) + (textOf(schema.format) ? ` (${textOf(schema.format)})` : '');
}

interface Field {
  name: string;
  schema: Schema;
  required: boolean;
}

/** Those of an array are its items', and those of a union are all its members'. */
function fieldsOf(schema: Schema): Field[] {
  const parts = [schema.items, ...[schema.allOf, schema.oneOf, schema.anyOf].flatMap(listOf)].filter(Boolean);
  const own = Object.entries(asSchema(schema.properties)).map(([name, value]) => ({
    name,
    schema: asSchema(value),
    required: listOf(schema.required).includes(name),
  }));
  const all = [...parts.flatMap((part) => fieldsOf(asSchema(part))), ...own];
  return [...new Map(all.map((field) => [field.name, field])).values()];
}

function Branch({ field: { name, schema, required }, isRoot = false }: { field: Field; isRoot?: boolean }) {
  const [isOpen, setOpen] = useState(isRoot);
  const fields = fieldsOf(schema);
  const member = (
    <Member name={name} type={typeOf(schema)} description={fields.length ? null : textOf(schema.description)}>
      {required && <Tag>required</Tag>}
    </Member>
  );
  if (!fields.length) return member;
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{member}</summary>
      <ul>
        {isOpen &&
          fields.map((field) => (
            <li key={field.name}>
              <Branch field={field} />
            </li>
          ))}
      </ul>
    </details>
  );
}

export function Shape({ title, schema }: { title: string; schema: unknown }) {
  if (!schema) return null;
  return (
    <Section title={title}>
      <div class="at-card at-shape">
        <Branch field={{ name: '', schema: asSchema(schema), required: false }} isRoot />
      </div>
    </Section>
  );
}
