import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { messageOf } from '../../api/client';
import type { Showing, Wanted } from '../../bridge/tokens/model';
import { schemeOf } from '../../bridge/tokens/scheme';
import { useProbe } from '../app/probe';
import { useView } from '../common/context';
import { editsIn, problemOf, settled, type Edit } from './edits';
import type { Spec } from './spec';
import { variablesIn, variantsOf } from './variants';

interface Preview {
  showing?: Showing;
  error?: string;
}

function wantedOf(spec: Spec, edits: Edit[], chosen: string | undefined): Wanted {
  const valid = edits.filter((edit) => !problemOf(edit)).map(settled);
  return {
    variants: variantsOf(spec),
    chosen,
    settings: Object.fromEntries(spec.themes.map(({ id }) => [id, editsIn(spec, valid, id)])),
    standIns: chosen ? variablesIn(spec, chosen) : [],
    count: valid.length,
  };
}

/** Shows `edits` in the app while Design is in front, so that pins and audits see the page as it is. */
export function usePreview(spec: Spec, edits: Edit[], chosen: string | undefined): Preview {
  const { page } = useView();
  const probe = useProbe<typeof import('../../bridge/probes/tokens')>('tokens');
  const frame = probe?.frame;
  const [showing, setShowing] = useState<Showing>();
  const [error, setError] = useState<string>();
  const isOn = !page || page.value === 'design';
  const wanted = useMemo(() => (isOn ? wantedOf(spec, edits, chosen) : null), [isOn, spec, edits, chosen]);
  const isConnected = frame?.connected.value;

  useLayoutEffect(() => probe?.listen(setShowing), [probe]);
  useLayoutEffect(() => {
    if (!probe || !isConnected) return;
    let isCurrent = true;
    probe.ask('show', wanted).then(
      () => setError(undefined),
      (failure) => isCurrent && setError(messageOf(failure)),
    );
    return () => void (isCurrent = false);
  }, [probe, wanted, isConnected, frame?.load.value]);

  const theme = isOn ? spec.themes.find(({ id }) => id === chosen) : undefined;
  const scheme = theme && schemeOf(theme);
  useLayoutEffect(() => {
    if (!frame || !scheme) return;
    frame.element.style.colorScheme = scheme;
    return () => void (frame.element.style.colorScheme = '');
  }, [frame, scheme]);

  return { showing: isConnected ? showing : undefined, error };
}
