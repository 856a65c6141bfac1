const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
const NAMES: Record<string, string> = {
  mod: IS_APPLE ? '⌘' : 'Ctrl',
  escape: 'Esc',
  arrowleft: '←',
  arrowright: '→',
  arrowup: '↑',
  arrowdown: '↓',
};

/** A command's `keys`, as they are printed on a keyboard. */
export function Keys({ keys }: { keys: string }) {
  return (
    <span class="at-key-names">
      {keys.split(' ').map((chord) => (
        <kbd key={chord}>
          {chord
            .split(/\+(?!$)/)
            .map((name) => NAMES[name] ?? name.charAt(0).toUpperCase() + name.slice(1))
            .join(' ')}
        </kbd>
      ))}
    </span>
  );
}
