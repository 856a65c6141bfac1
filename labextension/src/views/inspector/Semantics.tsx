import { useState } from 'preact/hooks';
import { Probe } from '../app/probe';
import { Failure } from '../common/controls';
import { useRemote } from '../common/hooks';
import { targetOf, type Subject } from './edits';
import type { Inspection } from './inspection';

interface Props {
  inspection: Inspection;
  subject: Subject;
}

function Told({ inspection, subject }: Props) {
  const probe = new Probe<typeof import('../../bridge/probes/a11y')>(inspection.frame, 'a11y');
  const { data, error } = useRemote(
    () => probe.ask('semantics', targetOf(subject).locator),
    [subject, inspection.drawn('text')],
  );
  if (error) return <Failure error={error} />;
  if (!data) return <p class="at-hint">{data === null ? 'The element was not found.' : 'Reading…'}</p>;
  return (
    <p>
      Role: {data.role ?? 'none'}. Name: {data.name ? `“${data.name}”` : 'none'}.
    </p>
  );
}

/** Read only while it is open, since axe goes through the whole page for it. */
export function Semantics(props: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="at-semantics" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>For screen readers</summary>
      {isOpen && <Told {...props} />}
    </details>
  );
}
