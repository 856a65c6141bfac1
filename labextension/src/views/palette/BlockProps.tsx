/** Edits the props of a block from the palette, and draws it again. */
import { useRef, useState } from 'preact/hooks';
import type { App, BlockComponent, WireframeBlock } from '../../api/generated';
import { ELEMENTS, LAYOUTS } from '../../bridge/render/samples';
import { useIndexed } from '../catalog/useIndexed';
import { useView } from '../common/context';
import { Button, Callout, Failure, Section } from '../common/controls';
import { useLatest } from '../common/hooks';
import { addStyles } from '../styles';
import css from '../styles/palette.css';
import { canBeLive, usePainter } from './drawing';
import { HTML, LAYOUT } from './items';
import { PropField } from './PropField';
import { fieldsFor, fieldsOf, type Field } from './props';

addStyles(css);

const FIRST_FIELDS = 8;
const TYPING_PAUSE_MS = 150;
const FIDELITY = {
  live: { tone: 'success', label: 'Live', title: 'Drawn by your app' },
  'isolated-preview': { tone: 'active', label: 'Live, alone', title: "Drawn by your app, without the app's context" },
  placeholder: { tone: 'attention', label: 'Placeholder', title: 'It only stands for the component' },
};

interface BlockPropsProps {
  app: App | undefined;
  route: string;
  block: WireframeBlock;
  /** It may be called after another block has been selected, and is still about this one. */
  onChange: (patch: Partial<WireframeBlock>) => void;
}

export function BlockProps(props: BlockPropsProps) {
  const { id, component } = props.block;
  return component ? <Editor key={id} {...props} component={component} /> : null;
}

function useFields({ tag, componentName: name, library, sourceFile, props }: BlockComponent) {
  const { client } = useView();
  const isBuiltIn = !name || library === HTML || library === LAYOUT;
  const file = sourceFile ?? undefined;
  const { data, error } = useIndexed(
    async () => (isBuiltIn ? null : client.call('components.get', { name, library, file })),
    [name, library, file],
  );
  const sample = name
    ? LAYOUTS.find((one) => library === LAYOUT && one.name === name)
    : ELEMENTS.find((one) => one.tag === tag && one.props.type === props?.type);
  const declared = data && 'props' in data ? fieldsOf(data) : fieldsFor(sample?.props ?? {});
  const others = fieldsFor(props ?? {}).filter((field) => !declared.some(({ name }) => name === field.name));
  return { fields: data === undefined && !error ? undefined : [...declared, ...others], error };
}

function Editor({ app, route, block, component, onChange }: BlockPropsProps & { component: BlockComponent }) {
  const painter = usePainter(app, route);
  const { fields, error } = useFields(component);
  const [showsAll, setShowsAll] = useState(false);
  const [busy, setBusy] = useState(false);
  const latest = useLatest({ block, onChange });
  const turns = useRef(0);

  const redraw = async (next: BlockComponent): Promise<void> => {
    const turn = ++turns.current;
    setBusy(true);
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    if (turn !== turns.current) return;
    const { rect, ...drawn } = await painter.draw({ ...latest.current.block, component: next });
    if (turn !== turns.current) return;
    setBusy(false);
    const { rect: place, component: now } = latest.current.block;
    // The edit may have been undone meanwhile.
    if (JSON.stringify(now?.props) !== JSON.stringify(next.props)) return;
    latest.current.onChange({ ...drawn, ...(rect && { rect: { ...rect, x: place.x, y: place.y } }) });
  };
  const set = (name: string, value: unknown): void => {
    const props = Object.entries({ ...component.props, [name]: value }).filter(([, one]) => one !== undefined);
    const next = { ...component, props: Object.fromEntries(props) };
    onChange({ component: next });
    void redraw(next);
  };

  const { tone, label, title } = FIDELITY[block.image ? (block.fidelity ?? 'live') : 'placeholder'];
  const isEarly = ({ name }: Field, index: number): boolean => index < FIRST_FIELDS || name in (component.props ?? {});
  const shown = fields?.filter((field, index) => showsAll || isEarly(field, index)) ?? [];
  const aside = (
    <span class="at-props-state">
      <span class="at-badge" data-tone={tone} title={title}>
        {label}
      </span>
      {canBeLive(component) && (
        <Button icon="reload" title="Draw again" quiet busy={busy} onClick={() => void redraw(component)} />
      )}
    </span>
  );
  return (
    <Section title="Props" aside={aside}>
      {block.captureError && <Callout tone="attention">{block.captureError}</Callout>}
      <Failure error={error} title="Its props could not be read" />
      {shown.map((field) => (
        <PropField
          key={field.name}
          field={field}
          value={component.props?.[field.name]}
          standIn={component.previewProps?.[field.name]}
          onChange={(value) => set(field.name, value)}
        />
      ))}
      {fields?.length === 0 && <p class="at-hint">It has no props.</p>}
      {fields && fields.length > shown.length && (
        <Button quiet onClick={() => setShowsAll(true)}>
          Show all {fields.length} props
        </Button>
      )}
    </Section>
  );
}
