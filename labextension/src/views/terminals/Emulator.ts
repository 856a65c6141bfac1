/** xterm.js in an element: it follows the element's size and colours. This module loads on demand. */
import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import styles from '@xterm/xterm/css/xterm.css';
import { addStyles } from '../styles';
import { themeOf } from './colors';
import type { Link } from './link';
import { openWithStrictStyles } from './strictStyles';

addStyles(styles);

const SCROLLBACK_LINES = 10_000;
/** The server's limits. */
const [FEWEST_COLUMNS, FEWEST_ROWS, MOST] = [20, 10, 1000];
const ESCAPE = '\x1b';
const IS_MAC = /Mac|iP/.test(navigator.platform);

interface Options {
  /** Shift+Enter then starts a line, as the agents' own prompts expect. */
  isAgent: boolean;
  onLeave: () => void;
}

export class Emulator {
  readonly dispose: () => void;
  private link: Link | undefined;
  private readonly terminal: Terminal;
  private readonly fitter = new FitAddon();
  private replays = 0;

  constructor(
    private readonly element: HTMLElement,
    private readonly options: Options,
  ) {
    const { fontFamily, fontSize } = getComputedStyle(element);
    const terminal = (this.terminal = new Terminal({
      fontFamily,
      fontSize: parseFloat(fontSize) || undefined,
      minimumContrastRatio: 4.5,
      scrollback: SCROLLBACK_LINES,
      theme: themeOf(element),
    }));
    terminal.loadAddon(this.fitter);
    const dropStyles = openWithStrictStyles(terminal, element);
    terminal.attachCustomKeyEventHandler((event) => this.isForProgram(event));
    // Old output may hold questions to the terminal, whose answers would now be typed into the program.
    terminal.onData((data) => (this.replays && data.startsWith(ESCAPE)) || this.link?.type(data));
    terminal.onResize(() => this.claimSize());
    // Of several clients, the one being used sets the size.
    terminal.textarea?.addEventListener('focus', () => this.claimSize());
    // The style sheet gives colours a transition, so this hears of a new theme.
    element.addEventListener('transitionend', ({ target }) => target === element && this.paint());
    // But Lab hides the page while it changes its theme, and what is hidden has no transition.
    const themes = new MutationObserver(() => this.paint());
    themes.observe(document.body, { attributeFilter: ['data-jp-theme-name'] });
    const sizes = new ResizeObserver(() => this.fit());
    sizes.observe(element);
    this.fit();
    this.dispose = () => {
      themes.disconnect();
      sizes.disconnect();
      terminal.dispose();
      dropStyles();
    };
  }

  attach(link: Link): void {
    this.link = link;
    this.claimSize();
  }

  show(data: string, isReplay: boolean): Promise<void> {
    this.replays += Number(isReplay);
    return new Promise((done) =>
      this.terminal.write(isReplay ? `${ESCAPE}c${data}` : data, () => {
        this.replays -= Number(isReplay);
        done();
      }),
    );
  }

  focus(): void {
    this.terminal.focus();
  }

  describe(name: string, forScreenReader: boolean): void {
    this.terminal.textarea?.setAttribute('aria-label', `${name}. Shift+Escape leaves it.`);
    this.terminal.options.screenReaderMode = forScreenReader;
  }

  private claimSize(): void {
    if (this.element.clientWidth) this.link?.resize(this.terminal.cols, this.terminal.rows);
  }

  private paint(): void {
    const theme = themeOf(this.element);
    const { background, foreground } = this.terminal.options.theme ?? {};
    if (theme.background !== background || theme.foreground !== foreground) this.terminal.options.theme = theme;
  }

  private fit(): void {
    const room = this.element.clientWidth ? this.fitter.proposeDimensions() : undefined;
    if (!room?.cols || !room.rows) return;
    const within = (fewest: number, count: number): number => Math.min(Math.max(fewest, count), MOST);
    this.terminal.resize(within(FEWEST_COLUMNS, room.cols), within(FEWEST_ROWS, room.rows));
    this.paint();
  }

  private isForProgram(event: KeyboardEvent): boolean {
    const { key, ctrlKey, shiftKey, altKey, type } = event;
    const letter = ctrlKey && !altKey && !IS_MAC ? key.toLowerCase() : '';
    // The browser pastes, and xterm.js takes the text from its paste event.
    if (letter === 'v') return false;
    const act = this.ownKey(letter, shiftKey ? key : '');
    if (!act) return true;
    event.preventDefault();
    event.stopPropagation();
    if (type === 'keydown') act();
    return false;
  }

  private ownKey(withControl: string, withShift: string): (() => void) | undefined {
    if (withShift === 'Escape') return this.options.onLeave;
    if (withShift === 'Enter' && this.options.isAgent) return () => this.link?.type(`${ESCAPE}\r`);
    if (withControl !== 'c' || !(withShift || this.terminal.hasSelection())) return undefined;
    return () => {
      // The clipboard API is missing on a server reached over plain HTTP.
      document.execCommand('copy');
      this.terminal.clearSelection();
    };
  }
}
