/** A block's text as a person reads it, to name the block by. */
import { clip, squeeze } from '../text';

const LENGTH = 60;

function read(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches('style, script, title')) return '';
  const { display } = getComputedStyle(node);
  if (display === 'none') return '';
  let text = '';
  for (let child = node.firstChild; child && squeeze(text).length < LENGTH; child = child.nextSibling) {
    text += read(child);
  }
  return /^(inline|contents)$/.test(display) && node.localName !== 'br' ? text : ` ${text} `;
}

/** Undefined when it has a secret, which a cut or an added space could hide from `redact`. */
export function wordsOf(element: Element, redact: (text: string) => string): string | undefined {
  const whole = element.textContent ?? '';
  return redact(whole) === whole ? clip(squeeze(redact(read(element))), LENGTH) : undefined;
}
