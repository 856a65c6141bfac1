import { paintable } from '../../bridge/colors';
import { addStyles } from '../styles';
import css from '../styles/samples.css';
import type { Category } from './spec';

addStyles(css);

/** What a value looks like. It only ever goes into a property that can load nothing. */
export function Sample({ category, value }: { category: Category; value: string }) {
  if (category === 'colors') {
    const color = paintable(value);
    return color ? (
      <span class="at-sample at-swatch" aria-hidden="true">
        <span style={{ backgroundColor: color }} />
      </span>
    ) : (
      <span class="at-sample at-hint" title={value ? 'A browser cannot show this as a colour' : undefined}>
        {value && '?'}
      </span>
    );
  }
  const looks = {
    'typography.families': <span style={{ fontFamily: value, fontSize: '15px' }}>Ag</span>,
    'typography.scale': <span style={{ fontSize: `min(${value}, 24px)` }}>A</span>,
    spacing: <span class="at-sample-gap" style={{ width: `min(${value}, 24px)` }} />,
    'borders.radius': <span class="at-sample-corner" style={{ borderTopLeftRadius: value }} />,
  };
  return (
    <span class="at-sample" aria-hidden="true">
      {value && looks[category]}
    </span>
  );
}
