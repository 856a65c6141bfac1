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

  /** The props and their picture change together, so that one undo takes back both. */
  const wanted = useRef<BlockComponent | undefined>(undefined);
  const redraw = async (next: BlockComponent): Promise<void> => {
    const turn = ++turns.current;
    wanted.current = next;
    setBusy(true);
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    if (turn !== turns.current) return;
    const { rect, ...drawn } = await painter.draw({ ...latest.current.block, component: next });
    if (turn !== turns.current) return;
    const { x, y } = latest.current.block.rect;
    latest.current.onChange({ ...drawn, ...(rect && { rect: { ...rect, x, y } }), component: next });
    wanted.current = undefined;
    setBusy(false);
  };
  const current = wanted.current ?? component;
  const set = (name: string, value: unknown): void => {
    const from = wanted.current ?? component;
    const props = Object.entries({ ...from.props, [name]: value }).filter(([, one]) => one !== undefined);
    void redraw({ ...from, props: Object.fromEntries(props) });
  };

  const { tone, label, title } = FIDELITY[block.image ? (block.fidelity ?? 'live') : 'placeholder'];
  const isEarly = ({ name }: Field, index: number): boolean => index < FIRST_FIELDS || name in (current.props ?? {});
  const shown = fields?.filter((field, index) => showsAll || isEarly(field, index)) ?? [];
  const aside = (
    <span class="at-props-state">
      <span class="at-badge" data-tone={tone} title={title}>
        {label}
      </span>
      {canBeLive(component) && (
        <Button icon="reload" title="Draw again" quiet busy={busy} onClick={() => void redraw(current)} />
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
          value={current.props?.[field.name]}
          standIn={current.previewProps?.[field.name]}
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
