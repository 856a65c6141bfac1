/** A `theme_update` task's verdict: in each theme, does the page compute the values that were asked for? */
import { schemeOf } from '../../bridge/tokens/scheme';
import { Probe } from '../app/probe';
import type { Checker } from '../review/recheck/checkers';
import { editsOf } from './edits';
import type { Spec } from './spec';
import { variantsOf } from './variants';
import { verdictOf, type Part } from './verdict';

export const check: Checker = async (frame, task, { client, settle, reload }) => {
  const spec = (await client.call('design.tokens', {})) as unknown as Spec;
  const probe = new Probe<typeof import('../../bridge/probes/tokens')>(frame, 'tokens');
  const [edits, variants] = [editsOf(task, spec.defaultTheme), variantsOf(spec)];
  const parts: Part[] = [];
  for (const id of new Set(edits.map(({ theme_variant }) => theme_variant))) {
    const scheme = schemeOf(variants.find((variant) => variant.id === id) ?? { id });
    if (frame.element.style.colorScheme !== scheme) {
      frame.element.style.colorScheme = scheme;
      // Many apps look at the preference only as they start.
      await reload();
    }
    await settle();
    const own = edits.filter(({ theme_variant }) => theme_variant === id);
    const seen = await probe.ask('read', id, variants, own);
    const suffix = variants.length > 1 ? ` (${id})` : '';
    parts.push(
      ...own.map(({ cssVar, role, after }, index) => ({
        ...seen[index],
        label: `${cssVar ?? role}: ${after}${suffix}`,
      })),
    );
  }
  return verdictOf(parts);
};
