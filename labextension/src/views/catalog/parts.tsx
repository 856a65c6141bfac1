/** What the details of components, sources, operations and endpoints are built from. */
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Tone } from '../../bridge/protocol';
import { Section } from '../common/controls';
import { fileAndLine } from '../common/format';
import { CellLink, FileLink } from '../common/labels';

export interface CodePlace {
  file?: string | null;
  line?: number | null;
  cell?: string | null;
}

export function PlaceLink({ place: { file, line, cell } }: { place: CodePlace }) {
  if (!file) return null;
  if (!cell) return <FileLink file={file} line={line} />;
  return (
    <span class="at-path">
      <CellLink path={file} cellId={cell} text={placeText({ file, line, cell })} />
    </span>
  );
}

export function placeText({ file, line, cell }: CodePlace): string {
  return cell ? `${file}, cell ${cell}, line ${line}` : fileAndLine(file ?? '', line);
}

export function Tag({ tone = 'neutral', children }: { tone?: Tone; children: ComponentChildren }) {
  return (
    <span class="at-badge" data-tone={tone}>
      {children}
    </span>
  );
}

const METHOD_TONES: Record<string, Tone> = { GET: 'active', QUERY: 'active', DELETE: 'danger', SCHEMA: 'neutral' };

export function Method({ method }: { method: string }) {
  return <Tag tone={METHOD_TONES[method.toUpperCase()] ?? 'success'}>{method.toUpperCase()}</Tag>;
}

export function Request({ method, endpoint }: { method?: string | null; endpoint?: string | null }) {
  return (
    <span>
      {method && <Method method={method} />} <code>{endpoint}</code>
    </span>
  );
}

export function Body({ children }: { children: ComponentChildren }) {
  return (
    <div class="at-detail-body" tabIndex={-1}>
      {children}
    </div>
  );
}

/** Labelled values. One that is empty is left out. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }) {
  return (
    <dl class="at-pairs">
      {Object.entries(facts).flatMap(([label, value]) =>
        value ? [<dt key={label}>{label}</dt>, <dd key={`${label}:`}>{value}</dd>] : [],
      )}
    </dl>
  );
}

interface ListingProps<Item> {
  title: string;
  items: Item[] | null | undefined;
  /** How many show at first. */
  first?: number;
  /** How many there are, if `items` is not all of them. */
  total?: number;
  children: (item: Item) => ComponentChildren;
}

/** A titled list, or nothing if it is empty. */
export function Listing<Item>({ title, items, first = 8, total, children }: ListingProps<Item>) {
  const [showsAll, setShowsAll] = useState(false);
  if (!items?.length) return null;
  const isCut = !showsAll && items.length > first + 1;
  return (
    <Section title={title} aside={<span class="at-hint">{(total ?? items.length).toLocaleString()}</span>}>
      <ul class="at-entries at-card">
        {(isCut ? items.slice(0, first) : items).map((item, index) => (
          <li key={index}>{children(item)}</li>
        ))}
        {isCut && (
          <li>
            <button type="button" class="at-link" onClick={() => setShowsAll(true)}>
              Show {(items.length - first).toLocaleString()} more
            </button>
          </li>
        )}
      </ul>
    </Section>
  );
}

/** Code, without the indent that all its lines share. */
export function Snippet({ place, text }: { place: CodePlace; text: string }) {
  const lines = text
    .replace(/^(\s*\n)+/, '')
    .trimEnd()
    .split('\n');
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return (
    <figure class="at-card at-snippet">
      <figcaption>
        <PlaceLink place={place} />
      </figcaption>
      <pre>{lines.map((line) => line.slice(indent)).join('\n')}</pre>
    </figure>
  );
}

export function Examples({ examples = [] }: { examples?: (CodePlace & { snippet: string })[] }) {
  if (!examples.length) return null;
  return (
    <Section title="Examples">
      {examples.map((example, index) => (
        <Snippet key={index} place={example} text={example.snippet} />
      ))}
    </Section>
  );
}

interface MemberProps {
  name: string;
  type?: string | null;
  description?: string | null;
  children?: ComponentChildren;
}

/** A prop, a slot, an event or a parameter. */
export function Member({ name, type, description, children }: MemberProps) {
  return (
    <>
      <div class="at-member">
        {name && <code class="at-name">{name}</code>}
        {type && <code class="at-type">{type}</code>}
        {children}
      </div>
      {description && <p class="at-hint">{description}</p>}
    </>
  );
}
