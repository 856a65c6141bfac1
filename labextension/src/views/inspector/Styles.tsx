/** The selected element's styles, as fields. */
import type { ComponentChildren, RefObject } from 'preact';
import { useId, useRef, useState } from 'preact/hooks';
import { hexOf, over, rgbaOf, type Rgba } from '../../bridge/colors';
import { SIDES, type Reading } from '../../bridge/inspect/model';
import { Button, Section } from '../common/controls';
import { Contrast } from '../tokens/Contrast';
import type { Category, Spec } from '../tokens/spec';
import { TokenPicker } from '../tokens/TokenPicker';
import { boundTo } from './bindings';
import { SECTIONS, type Field } from './fields';
import type { Inspection } from './inspection';
import { ValueInput } from './ValueInput';

interface Props {
  inspection: Inspection;
  reading: Reading;
  spec: Spec | undefined;
}

const RINGS = { margin: 'margin-*', border: 'border-*-width', padding: 'padding-*' };

export function Bound({ expression }: { expression: string | undefined }) {
  return expression ? (
    <p class="at-bound" data-tone="attention">
      Bound to data: <code>{expression}</code>
    </p>
  ) : null;
}

function Tokens({
  inspection,
  spec,
  property,
  category,
}: Omit<Props, 'reading'> & { property: string; category: Category }) {
  return (
    <TokenPicker
      spec={spec}
      category={category}
      valuesOf={(names) => inspection.probe.ask('variables', names)}
      label={`Pick a token for ${property}`}
      onPick={({ role, css }) => inspection.set(property, css, { tokenRole: role })}
    />
  );
}

function Swatch({ inspection, field: { property, label } }: { inspection: Inspection; field: Field }) {
  const gesture = useRef({});
  const drawn = inspection.drawn(property);
  return (
    <span class="at-well" style={{ '--colour': rgbaOf(drawn) ? drawn : 'transparent' }}>
      <input
        type="color"
        aria-label={`${label}, from a palette`}
        value={hexOf(rgbaOf(drawn) ?? [0, 0, 0, 1])}
        onInput={(event) => inspection.set(property, event.currentTarget.value, { gesture: gesture.current })}
        onChange={() => (gesture.current = {})}
      />
    </span>
  );
}

function TextContrast({ inspection }: { inspection: Inspection }) {
  const { backdrop = [], text } = inspection.reading.value ?? {};
  const [last, ...nearer] = backdrop.map((colour): Rgba => rgbaOf(colour) ?? [0, 0, 0, 0]).reverse();
  if (!text || last?.[3] !== 1) return null;
  const [red, green, blue] = nearer.reduce((under, colour) => over(colour, under), last).map(Math.round);
  return <Contrast text={inspection.drawn('color')} background={hexOf([red ?? 0, green ?? 0, blue ?? 0, 1])} />;
}

function Row({ inspection, spec, field }: Omit<Props, 'reading'> & { field: Field }) {
  const { property, label, options, usual, tokens, wide } = field;
  const id = useId();
  const edit = inspection.editOf(property);
  const value = edit?.after ?? inspection.drawn(property);
  return (
    <div class="at-style" data-wide={wide}>
      <label for={id} title={property}>
        {label}
      </label>
      {tokens === 'colors' && <Swatch inspection={inspection} field={field} />}
      {options ? (
        <select
          id={id}
          class="at-input at-value"
          data-edited={Boolean(edit)}
          value={value}
          onChange={(event) => inspection.set(property, event.currentTarget.value)}
        >
          {[...new Set([...options, edit?.before ?? value, value])].map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      ) : (
        <ValueInput id={id} inspection={inspection} aspect={property} label={label} />
      )}
      {usual?.map((option) => (
        <Button key={option} quiet pressed={option === value} onClick={() => inspection.set(property, option)}>
          {option}
        </Button>
      ))}
      {property === 'color' && <TextContrast inspection={inspection} />}
      {tokens && <Tokens inspection={inspection} spec={spec} property={property} category={tokens} />}
      <Bound expression={edit?.boundTo} />
    </div>
  );
}

/** Under `border-box`, an element's width and height include its padding and border. */
function contentOf(styles: Reading['styles'], length: 'width' | 'height', sides: string[]): string {
  const pixels = (property: string): number => parseFloat(styles[property] ?? '');
  const edges = styles['box-sizing'] === 'border-box' ? sides : [];
  const rest = edges.reduce(
    (all, side) => all - pixels(`padding-${side}`) - pixels(`border-${side}-width`),
    pixels(length),
  );
  return Number.isNaN(rest) ? 'auto' : String(Number(rest.toFixed(1)));
}

function BoxModel({ inspection, reading: { styles }, spec }: Props) {
  const [focused, setFocused] = useState('padding-top');
  const ringAround = (inside: ComponentChildren, [name, pattern]: [string, string]): ComponentChildren => (
    <div class="at-ring" data-ring={name}>
      <span>{name}</span>
      {SIDES.map((side) => {
        const property = pattern.replace('*', side);
        return (
          <ValueInput key={side} bare inspection={inspection} aspect={property} label={property} onFocus={setFocused} />
        );
      })}
      {inside}
    </div>
  );
  const size = `${contentOf(styles, 'width', ['left', 'right'])} × ${contentOf(styles, 'height', ['top', 'bottom'])}`;
  const picker = spec?.spacing.length ? (
    <span class="at-box-token at-hint">
      {focused}
      <Tokens inspection={inspection} spec={spec} property={focused} category="spacing" />
    </span>
  ) : undefined;
  return (
    <Section title="Box model" aside={picker}>
      {Object.entries(RINGS).reduceRight(ringAround, <div class="at-ring-content">{size}</div>)}
      <Bound expression={boundTo(inspection.classification.value, focused)} />
    </Section>
  );
}

/** Scrolls to a section. */
export function Contents({ body }: { body: RefObject<HTMLElement | null> }) {
  const show = (title: string): void => {
    const section = body.current?.querySelector<HTMLElement>(`section[aria-label="${title}"]`);
    body.current?.scrollTo({ top: section?.offsetTop ?? 0 });
  };
  return (
    <div class="at-contents" role="group" aria-label="Go to a section">
      {['Element', ...Object.keys(SECTIONS)].map((title) => (
        <button key={title} type="button" onClick={() => show(title)}>
          {title}
        </button>
      ))}
    </div>
  );
}

export function Styles(props: Props) {
  const { inspection, reading } = props;
  const { isOnColour, showsLayout } = inspection;
  const kind = /flex|grid/.exec(`${reading.styles.display} ${reading.parentDisplay}`)?.[0];
  const overlay = kind && (
    <Button quiet pressed={showsLayout.value} onClick={() => (showsLayout.value = !showsLayout.value)}>
      {kind === 'flex' ? 'Flex overlay' : 'Grid overlay'}
    </Button>
  );
  return (
    <>
      <BoxModel {...props} />
      {Object.entries(SECTIONS).map(([title, fields]) => (
        <Section key={title} title={title} aside={title === 'Layout' && overlay}>
          <div
            class="at-styles"
            onFocusIn={() => (isOnColour.value = title === 'Colour')}
            onFocusOut={() => (isOnColour.value = false)}
          >
            {fields
              .filter(({ property, when }) => inspection.editOf(property) || (when?.(reading) ?? true))
              .map((field) => (
                <Row key={field.property} inspection={inspection} spec={props.spec} field={field} />
              ))}
          </div>
        </Section>
      ))}
    </>
  );
}
