/** Previews edits to tokens, and reads whether a page has them. */
import type { Kit } from '../kit';
import { countUses } from '../tokens/compiled';
import { DETAIL_LIMIT, type Seen, type Setting, type Showing, type Variant, type Wanted } from '../tokens/model';
import { Preview } from '../tokens/preview';
import { forceScheme, schemeOf } from '../tokens/scheme';
import { hasValue, variableIn } from '../tokens/values';
import { activeOf, claimOf, scopeOf, switchTo } from '../tokens/variants';

function see(kit: Kit<Showing>, scope: Element, setting: Setting): Seen {
  if (setting.cssVar) {
    const value = kit.redact(variableIn(scope, setting.cssVar)).slice(0, DETAIL_LIMIT);
    if (value) return { holds: hasValue(scope, setting), detail: `The page has ${value}.` };
    // A build may leave out a variable that nothing uses.
    return { holds: setting.before ? undefined : false, detail: 'The page does not define it.' };
  }
  const { before, after } = countUses(setting);
  const detail = `Elements with the new value: ${after}. With the old one: ${before}.`;
  return { holds: Boolean(before) === Boolean(after) ? undefined : after > 0, detail };
}

export function start(kit: Kit<Showing>) {
  const preview = new Preview(kit);
  return {
    /** `null` gives the page back as it was. */
    show: (wanted: Wanted | null): void => preview.show(wanted),

    /** Reads the settings with the page in the theme `id`. */
    read(id: string, variants: Variant[], settings: Setting[]): Seen[] {
      const theme = variants.find((variant) => variant.id === id);
      const backs = theme ? [switchTo(theme, variants), forceScheme(schemeOf(theme))] : [];
      const isOn = theme && (activeOf(variants) === theme || claimOf(theme) > 0);
      const seen = settings.map((setting) =>
        isOn ? see(kit, scopeOf(theme), setting) : { detail: 'The page could not be switched to this theme.' },
      );
      for (const back of backs) back();
      return seen;
    },
  };
}
