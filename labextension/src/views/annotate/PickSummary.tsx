/** The top of the note box: what was picked, where it was written, and how sure that is. */
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Picked } from '../../bridge/protocol';
import { FOREIGN_FRAME_NOTE } from '../app/pin';
import type { SourceFields } from '../app/source';
import { fileAndLine } from '../common/format';
import type { Pin } from './pinning';

const NO_SOURCE = 'No source was found. The agent gets the text, the HTML and the picture.';

function Source({ source }: { source?: SourceFields }) {
  if (!source?.file) return <span class="at-grow">{source ? 'source unknown' : 'finding the line…'}</span>;
  const exact = source.precision === 'exact';
  return (
    <>
      <span class="at-path at-grow" title={source.file}>
        <bdi>{fileAndLine(source.file, source.line)}</bdi>
      </span>
      <span class="at-badge" data-tone={exact ? 'success' : 'attention'}>
        {exact ? 'exact' : 'approximate'}
      </span>
    </>
  );
}

function headingOf({ shape: { tool, quote }, elements }: Picked): string | undefined {
  if (tool === 'select') return `${elements.length} selected. Click to add or remove.`;
  return quote && `“${quote.text.trim()}”`;
}

export function PickSummary({ pin }: { pin: Pin }) {
  const [settled, setSettled] = useState<{ pin: Pin; sources: SourceFields[] }>();
  useLayoutEffect(() => {
    let current = true;
    void pin.sources.then((sources) => current && setSettled({ pin, sources }));
    return () => void (current = false);
  }, [pin]);
  const sources = settled?.pin === pin ? settled.sources : [];
  const { shape, elements } = pin.picked;
  const heading = headingOf(pin.picked);
  const use = elements.length === 1 && sources[0]?.used_at?.find(({ file }) => file !== sources[0]?.file);
  const roles = { arrow: ['From', 'To'], region: ['Region on'] }[shape.tool as string];
  const reasons = sources.map(({ file, precision_note }) => (file ? precision_note : NO_SOURCE));
  if (shape.tool === 'region' && elements[0].isForeignFrame) reasons.unshift(FOREIGN_FRAME_NOTE);
  return (
    <div class="at-pick">
      {heading && <div class="at-pick-heading">{heading}</div>}
      <ul>
        {elements.map(({ locator }, index) => (
          <li key={locator.selector + String(index)}>
            {roles && <span>{roles[index]}</span>}
            <code>{locator.tag}</code>
            <Source source={sources[index]} />
          </li>
        ))}
        {use && (
          <li>
            <span>used at</span>
            <span class="at-path at-grow" title={use.file}>
              <bdi>{fileAndLine(use.file, use.line)}</bdi>
            </span>
          </li>
        )}
      </ul>
      {[...new Set(reasons)].map((reason) => reason && <p key={reason}>{reason}</p>)}
    </div>
  );
}
