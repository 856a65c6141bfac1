/** The pointing tools' buttons, and the hint that says what the chosen one wants. */
import { FREEZE_KEY, TOOL_KEYS, type Tool } from '../../bridge/protocol';
import { Button } from '../common/controls';
import type { Pinning } from './pinning';

const TOOLS: Record<Tool, { title: string; hint: string }> = {
  pin: { title: 'Pin an element', hint: 'Click what should change' },
  arrow: { title: 'Draw an arrow', hint: 'Drag from one element to another, or click both' },
  highlight: { title: 'Highlight text', hint: 'Drag over the text, or click a word' },
  region: { title: 'Screenshot a region', hint: 'Drag a box around the region' },
  select: { title: 'Select several elements', hint: 'Click each element, or drag a box around them' },
};

const FREEZE_TITLE = 'Freeze the page, to hold a menu open';

export const POINTING_KEYS = [
  ...(Object.keys(TOOLS) as Tool[]).map((tool) => ({ title: TOOLS[tool].title, key: TOOL_KEYS[tool] })),
  { title: FREEZE_TITLE, key: FREEZE_KEY },
];

export function Tools({ pinning }: { pinning: Pinning }) {
  return (
    <div class="at-tools" role="group" aria-label="Pointing tools">
      {(Object.keys(TOOLS) as Tool[]).map((tool) => (
        <Button
          key={tool}
          icon={tool}
          kind={tool === 'pin' ? 'primary' : undefined}
          quiet={tool !== 'pin'}
          title={TOOLS[tool].title}
          shortcut={TOOL_KEYS[tool].toUpperCase()}
          pressed={pinning.tool.value === tool}
          onClick={() => pinning.toggle(tool)}
        >
          {tool === 'pin' && 'Pin'}
        </Button>
      ))}
      <Button
        icon="freeze"
        quiet
        title={FREEZE_TITLE}
        shortcut={FREEZE_KEY.toUpperCase()}
        pressed={pinning.frozen.value || pinning.countdown.value > 0}
        onClick={() => pinning.freezeSoon()}
      />
    </div>
  );
}

export function ToolHint({ pinning, canPick }: { pinning: Pinning; canPick: boolean }) {
  const [tool, seconds] = [pinning.tool.value, pinning.countdown.value];
  if (pinning.pin.value || !(tool || seconds)) return null;
  const hint = tool
    ? `${pinning.frozen.value ? 'Frozen. ' : ''}${TOOLS[tool].hint}`
    : `Open the menu. The page freezes in ${seconds}`;
  return (
    <div class="at-pin-hint" role="status">
      {canPick ? hint : 'This page is not part of your app, so it cannot be pinned'}
      <kbd>Esc</kbd>
    </div>
  );
}
