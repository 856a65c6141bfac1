import { useComputed } from '@preact/signals';
import { useView } from '../common/context';
import { plural } from '../common/format';

/** Of the page that the app shows now. */
export function useErrorCount(): number {
  const { highlights } = useView();
  return useComputed(() => {
    const frame = highlights?.frame.value;
    const errors = frame?.faults.groups.value.filter(
      ({ kind, load }) => kind !== 'warning' && load === frame.load.value,
    );
    return errors?.length ?? 0;
  }).value;
}

export function ErrorCount() {
  const errors = useErrorCount();
  if (!errors) return null;
  return (
    <span class="at-rail-count" data-tone="danger" title={`${plural(errors, 'error')} on this page`} aria-hidden="true">
      {errors}
    </span>
  );
}
