/** What a task in an app points at: an element, an arrow's two ends, some text, or several elements. */
import type { Task } from '../../api/generated';
import { FileLink, Precision } from '../common/labels';

const TEXT_LIMIT = 600;
const USES_SHOWN = 3;

type Fields = Record<string, unknown>;

function textOf(value: unknown): string {
  return typeof value === 'string' ? value.trim().slice(0, TEXT_LIMIT) : '';
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}

function Element({ label, element }: { label: string; element: Fields }) {
  const [tag, text, file] = [element.tag, element.text, element.file].map(textOf);
  return (
    <li>
      <span class="at-hint">{label}</span>
      <span class="at-element">
        <code>{`<${tag || 'element'}>`}</code>
        <span class="at-element-text" title={text}>
          {text}
        </span>
        {file && <FileLink file={file} line={Number(element.line) || undefined} />}
        {file && element.precision === 'approximate' && (
          <Precision precision="approximate" note={textOf(element.precision_note)} />
        )}
      </span>
    </li>
  );
}

function elementsOf(context: Fields): [label: string, element: Fields][] {
  const own = (prefix: string): Fields => ({ tag: context[`${prefix}_tag`], text: context[`${prefix}_text`] });
  if (isFields(context.to_element)) {
    return [
      ['From', own('from_element')],
      ['To', context.to_element],
    ];
  }
  if (Array.isArray(context.elements)) {
    return context.elements.filter(isFields).map((element, index) => [String(index + 1), element]);
  }
  return context.element_tag && !context.selected_text ? [['On', own('element')]] : [];
}

function usesOf({ used_at: uses }: Fields): Fields[] {
  return Array.isArray(uses) ? uses.filter(isFields).slice(0, USES_SHOWN) : [];
}

export function PageTarget({ task: { type, cell, context } }: { task: Task }) {
  if (type !== 'annotation' || cell || !isFields(context)) return null;
  const [highlighted, fragment, note] = [context.selected_text, context.fragment_url, context.region_note].map(textOf);
  const elements = elementsOf(context);
  if (!highlighted && !fragment && elements.length === 0) return null;
  return (
    <ul class="at-elements" aria-label="What was pinned">
      {elements.map(([label, element]) => (
        <Element key={label} label={label} element={element} />
      ))}
      {highlighted && (
        <li>
          <span class="at-hint">Text</span>
          <span>
            <mark>{highlighted}</mark>
          </span>
        </li>
      )}
      {usesOf(context).map((use, index) => (
        <Element key={index} label={index ? '' : 'Used at'} element={use} />
      ))}
      {note && (
        <li>
          <span class="at-hint">Note</span>
          <span>{note}</span>
        </li>
      )}
      {fragment && (
        <li>
          <span class="at-hint">Loaded by</span>
          <span class="at-path">{fragment}</span>
        </li>
      )}
    </ul>
  );
}
