import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button, Form, Section } from '../common/controls';
import { problemOf, type Edit, type Row } from './edits';
import { CATEGORIES, type Category } from './spec';

const FIRST_ROWS = 30;
const EXAMPLES: Record<Category, [name: string, value: string]> = {
  colors: ['--warning', '#b45309'],
  'typography.families': ['--font-display', 'Georgia, serif'],
  'typography.scale': ['--text-xl', '1.5rem'],
  spacing: ['--space-lg', '24px'],
  'borders.radius': ['--radius-lg', '12px'],
};

interface NewTokenProps {
  category: Category;
  theme: string;
  isTaken: (cssVar: string) => boolean;
  onAdd: (edit: Edit) => void;
  onClose: () => void;
}

function NewToken({ category, theme, isTaken, onAdd, onClose }: NewTokenProps) {
  const [name, value] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  const [problem, setProblem] = useState<string>();
  useEffect(() => name.current?.focus(), []);
  const add = (): void => {
    const role = (name.current?.value ?? '').trim().replace(/^--/, '').replace(/\s+/g, '-');
    const cssVar = `--${role}`;
    const edit = { category, role, cssVar, theme_variant: theme, after: value.current?.value ?? '', isNew: true };
    if (!/^[\p{L}\p{N}_-]+$/u.test(role)) return setProblem('Give it a name of letters, digits and hyphens.');
    const refusal = isTaken(cssVar) ? `There is a ${cssVar} already.` : problemOf(edit);
    if (refusal) return setProblem(refusal);
    onAdd(edit);
    onClose();
  };
  const [exampleName, exampleValue] = EXAMPLES[category];
  return (
    <Form class="at-new-token" label="New token" onSubmit={add} onCancel={onClose}>
      <input ref={name} class="at-input at-mono" aria-label="Name" placeholder={exampleName} maxLength={100} />
      <input ref={value} class="at-input at-mono" aria-label="Value" placeholder={exampleValue} maxLength={500} />
      <Button submit>Add</Button>
      <Button quiet icon="close" title="Cancel" onClick={onClose} />
      {problem && (
        <p role="alert" data-tone="danger">
          {problem}
        </p>
      )}
    </Form>
  );
}

interface Props extends Omit<NewTokenProps, 'onClose'> {
  rows: Row[];
  aside?: ComponentChildren;
  children: (row: Row) => ComponentChildren;
}

/** The tokens of one category. Those with edits are never folded away. */
export function Group({ rows, aside, children, ...adding }: Props) {
  const [showsAll, setShowsAll] = useState(false);
  const [isAdding, setAdding] = useState(false);
  const { title } = CATEGORIES[adding.category];
  const isShort = showsAll || rows.length <= FIRST_ROWS * 1.5;
  const shown = rows.filter(({ edit }, index) => isShort || index < FIRST_ROWS || edit);
  const header = (
    <span class="at-buttons">
      {rows.length ? aside : <span class="at-hint">None yet</span>}
      <Button quiet icon="plus" title={`Add to ${title}`} onClick={() => setAdding(true)} />
    </span>
  );
  return (
    <Section title={title} aside={header}>
      {isAdding && <NewToken {...adding} onClose={() => setAdding(false)} />}
      {rows.length > 0 && <ul class="at-card">{shown.map(children)}</ul>}
      {!isShort && (
        <Button quiet icon="down" onClick={() => setShowsAll(true)}>
          Show all {rows.length}
        </Button>
      )}
    </Section>
  );
}
