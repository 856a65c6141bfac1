/** A catalog's filters, and the controls that set them. */
import { useState } from 'preact/hooks';
import { useView } from '../common/context';
import { useIndexed } from './useIndexed';

export interface Filters {
  /** One that is not set is missing. */
  values: Record<string, string | undefined>;
  areSet: boolean;
  set: (name: string, value: string) => void;
  clear: () => void;
}

export function useFilters(): Filters {
  const [values, setValues] = useState<Filters['values']>({});
  return {
    values,
    areSet: Object.values(values).some(Boolean),
    set: (name, value) => setValues({ ...values, [name]: value || undefined }),
    clear: () => setValues({}),
  };
}

interface Props {
  filters: Filters;
  name: string;
  label: string;
}

/** It is left out where there is nothing to choose between. */
export function Choice({ filters, name, label, all, options }: Props & { all: string; options: string[] }) {
  const value = filters.values[name];
  if (options.length < 2 && !value) return null;
  return (
    <select
      class="at-input"
      aria-label={label}
      data-set={Boolean(value)}
      value={value ?? ''}
      onChange={(event) => filters.set(name, event.currentTarget.value)}
    >
      <option value="">{all}</option>
      {[...new Set(value ? [...options, value] : options)].map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
}

export function Toggle({ filters, name, label }: Props) {
  const isOn = Boolean(filters.values[name]);
  return (
    <label class="at-choice">
      <input type="checkbox" checked={isOn} onChange={() => filters.set(name, isOn ? '' : 'on')} />
      {label}
    </label>
  );
}

/** A workspace's packages, by MFE id where they have one. */
export function MfeChoice({ filters }: { filters: Filters }) {
  const { client } = useView();
  const { data } = useIndexed(() => client.call('code.workspace', {}), []);
  const options = data?.packages.flatMap(({ mfe, name }) => mfe ?? name ?? []) ?? [];
  return <Choice filters={filters} name="mfe" label="Micro-frontend or package" all="All packages" options={options} />;
}
