import { useLayoutEffect } from 'preact/hooks';
import type { Lit, Sought } from '../../bridge/protocol';
import { useView } from '../common/context';
import { Button, Icon } from '../common/controls';
import { plural } from '../common/format';

function sayingOf({ count, by }: Lit): string {
  if (by === 'nothing') return 'This page does not say where its elements are written. Start the app from Annotask.';
  if (!count) return 'None on this page';
  return `${plural(count, 'element')} on this page${by === 'name' ? ', matched by name' : ''}`;
}

/** Highlights elements in the app while it is in front, and says how many. `sought` is missing while it loads. */
export function OnPage({ sought, nowhere }: { sought: Sought | undefined; nowhere: string }) {
  const { go, highlights, isShowing } = useView();
  const isNowhere = sought && !sought.spots.length && !sought.name;
  const isOn = highlights?.isOn.value;
  const isWanted = isOn && !isNowhere && isShowing?.() !== false;
  useLayoutEffect(() => (isWanted && sought ? highlights.seek(sought) : undefined), [isWanted, JSON.stringify(sought)]);
  if (!highlights) return null;

  const [frame, lit] = [highlights.frame.value, highlights.lit.value];
  const isLit = Boolean(frame?.connected.value && isWanted && lit?.count);
  const saying = (): string => {
    if (isNowhere) return nowhere;
    if (!frame) return 'Run your app to see this on the page.';
    if (!isOn) return 'Highlighting is off';
    if (!frame.connected.value && !frame.loading.value) return 'This page is not part of your app';
    return lit ? sayingOf(lit) : 'Looking on the page…';
  };
  return (
    <div class="at-on-page" data-lit={isLit}>
      <Icon name="target" />
      <span class="at-grow" role="status">
        {saying()}
      </span>
      {isLit && (
        <Button quiet title="Scroll to the next one" onClick={() => frame?.send({ type: 'spotlight-next' })}>
          {lit?.count === 1 ? 'Show' : 'Show next'}
        </Button>
      )}
      {!isNowhere && frame && (
        <label class="at-choice">
          <input type="checkbox" checked={isOn} onChange={() => (highlights.isOn.value = !isOn)} />
          Highlight
        </label>
      )}
      {!isNowhere && !frame && (
        <Button quiet onClick={() => go?.('annotate')}>
          Open an app
        </Button>
      )}
    </div>
  );
}
