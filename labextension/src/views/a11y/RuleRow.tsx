import type { Tone } from '../../bridge/protocol';
import { pageOf } from '../app/scene';
import type { SourceFields } from '../app/source';
import { useView } from '../common/context';
import { Failure } from '../common/controls';
import { plural } from '../common/format';
import { useRemote } from '../common/hooks';
import { FileLink, Precision } from '../common/labels';
import { FindingRow } from '../findings/FindingRow';
import { failingOf, fixOf, placeOf, type A11yProbe, type Finding, type Scan } from './scanning';

export const IMPACTS = {
  critical: 'danger',
  serious: 'danger',
  moderate: 'attention',
  minor: 'neutral',
} satisfies Record<Finding['impact'], Tone>;
/** The page could have changed the address. */
const HELP_SITES = /^https:\/\/(dequeuniversity\.com|www\.w3\.org)\//;

interface Props {
  probe: A11yProbe;
  scan: Scan;
  finding: Finding;
  /** The element that is picked out on the page. */
  index?: number;
  open: boolean;
  onToggle: (open: boolean) => void;
  onChoose: (index: number) => void;
}

function Place({ place: { file, line, precision, precision_note } = {} }: { place?: SourceFields }) {
  if (!file) return null;
  return (
    <>
      <FileLink file={file} line={line} />
      {precision === 'approximate' && <Precision precision={precision} note={precision_note} />}
    </>
  );
}

/** axe indents each way to fix an element under a heading. */
function Advice({ text }: { text: string }) {
  return (
    <div class="at-hint at-a11y-fix">
      {text.split('\n').map((line, index) => (
        <p key={index} data-item={line.startsWith(' ')}>
          {line}
        </p>
      ))}
    </div>
  );
}

function Elements({ probe, finding, index, onChoose }: Pick<Props, 'probe' | 'finding' | 'index' | 'onChoose'>) {
  const { client } = useView();
  const { data: elements = [], error } = useRemote(() => failingOf(client, probe, finding.rule), [finding]);
  return (
    <>
      <Failure error={error} />
      <ol class="at-a11y-elements">
        {elements.map(({ html, fix, place }, each) => (
          <li key={each}>
            <button type="button" aria-pressed={each === index} title="Show on the page" onClick={() => onChoose(each)}>
              <b>{each + 1}</b> <code>{html}</code>
            </button>
            <p>
              <Place place={place} />
            </p>
            {(each === index || fix !== elements[each - 1]?.fix) && <Advice text={fix} />}
          </li>
        ))}
      </ol>
      {elements.length > 0 && finding.count > elements.length && (
        <p class="at-hint">and {(finding.count - elements.length).toLocaleString()} more</p>
      )}
    </>
  );
}

export function RuleRow({ probe, scan, finding, open, onToggle, ...choice }: Props) {
  const { client } = useView();
  const { rule, impact, help, description, helpUrl, count } = finding;
  const { data: place } = useRemote(() => placeOf(client, probe, finding.first), [finding]);
  return (
    <FindingRow
      tone={IMPACTS[impact]}
      level={impact}
      title={help}
      facts={
        <>
          <span class="at-hint">{plural(count, 'element')}</span>
          <code class="at-hint">{rule}</code>
          {!open && <Place place={place} />}
        </>
      }
      finding={{
        type: 'a11y_fix',
        key: `${rule} ${pageOf(probe.frame.safeRoute)}`,
        fix: () => fixOf(client, probe, scan, finding),
      }}
      open={open}
      onToggle={onToggle}
    >
      <p>
        {description}.{' '}
        {HELP_SITES.test(helpUrl) && (
          <a class="at-link at-a11y-help" href={helpUrl} target="_blank" rel="noreferrer">
            About {rule}
          </a>
        )}
      </p>
      <Elements probe={probe} finding={finding} {...choice} />
    </FindingRow>
  );
}
