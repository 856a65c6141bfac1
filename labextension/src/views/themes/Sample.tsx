import type { Theme } from './themes';
import { propertiesOf } from './wearing';

/** A small picture of the workbench in `theme`. */
export function Sample({ theme }: { theme: Theme }) {
  return (
    <span class="at-themed at-theme-sample" style={propertiesOf(theme)} aria-hidden="true">
      <span />
      <span>
        {['active', 'review', 'success', 'attention', 'danger'].map((tone) => (
          <i key={tone} data-tone={tone} />
        ))}
      </span>
    </span>
  );
}
