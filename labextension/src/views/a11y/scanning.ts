/** What the view and the checker share: the probe's answers, and a finding's task. */
import type { Client } from '../../api/client';
import type { Locator } from '../../bridge/protocol';
import type { AppFrame } from '../app/frame';
import { Probe } from '../app/probe';
import { settleSource, taskFieldsOf, type Clues, type SourceFields } from '../app/source';
import { withUnseenCopy } from '../app/unseen';
import { plural } from '../common/format';
import type { Fix } from '../findings/fixing';

type Module = typeof import('../../bridge/probes/a11y');
type Methods = ReturnType<Module['start']>;
export type A11yProbe = Probe<Module>;
export type Scan = Awaited<ReturnType<Methods['scan']>>;
export type Finding = Scan['findings'][number];
export type Failing = Awaited<ReturnType<Methods['elements']>>[number] & { place: SourceFields };

export function probeIn(frame: AppFrame): A11yProbe {
  return new Probe<Module>(frame, 'a11y');
}

export function placeOf(
  client: Client,
  { frame }: A11yProbe,
  { locator = {}, source }: { locator?: Locator; source?: Clues['source'] } = {},
): Promise<SourceFields> {
  const { tag, text, classes } = locator;
  return settleSource(client, frame.app, { source, tag, text, classes });
}

export async function failingOf(client: Client, probe: A11yProbe, rule: string): Promise<Failing[]> {
  const elements = await probe.ask('elements', rule);
  return Promise.all(elements.map(async (element) => ({ ...element, place: await placeOf(client, probe, element) })));
}

export function sightingsOf({ findings }: Scan) {
  return findings.flatMap(({ rule, help, kinds }) =>
    kinds.map(({ tag, file, line }) => ({ key: `${rule} ${tag} ${file}`, title: `${help}: <${tag}>`, file, line })),
  );
}

/** The scan that the task's check will repeat: of a fresh load, with none of the reviewer's steps. */
function scanAfresh(client: Client, frame: AppFrame, locator?: Locator): Promise<Scan> {
  return withUnseenCopy(client, frame, new AbortController().signal, async (fresh) => {
    const stage = new Probe<typeof import('../../bridge/probes/stage')>(fresh, 'stage');
    await stage.ask('settle', locator && { target: { tool: 'pin', locator }, scroll: [] });
    return probeIn(fresh).ask('scan');
  });
}

export async function fixOf(client: Client, probe: A11yProbe, scan: Scan, finding: Finding): Promise<Fix> {
  const { rule, impact, help, description, helpUrl, count } = finding;
  const elements = await failingOf(client, probe, rule);
  const [first] = elements;
  if (!first) throw new Error('The page has changed. Scan it again.');
  const fresh = (await probe.ask('isAsLoaded'))
    ? scan
    : await scanAfresh(client, probe.frame, first.locator).catch(() => undefined);
  return {
    description: `Fix accessibility: ${help.replaceAll(/<\w+>/g, '`$&`')} (${plural(count, 'element')})`,
    ...taskFieldsOf(first.place),
    locator: first.locator,
    known: fresh && [...sightingsOf(scan), ...sightingsOf(fresh)].map(({ key }) => key),
    context: {
      ...{ rule, impact, description, help, helpUrl },
      affected_elements: count,
      needs_steps: !fresh?.findings.some((found) => found.rule === rule) || undefined,
      tab_order: first.tab_order,
      elements: elements.map(({ html, locator, fix, place: { file, line, component, used_at }, a11y }) => {
        return { html, selector: locator?.selector, fix, file, line, component, used_at, a11y };
      }),
    },
    visual: { elements: elements.map(({ locator, place: { file, line } }) => ({ ...locator, file, line })) },
  };
}
