import { signal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Tone } from '../../bridge/protocol';

/** Parsing is not linear on every input, so longer text is shown as it was typed. */
const PARSE_LIMIT = 50_000;

const renderer = signal<((text: string) => DocumentFragment) | null>(null);

interface Props {
  text: string;
  /** The level of the page's heading above it, for a text with headings of its own. */
  under?: number;
}

/** Shows the plain text until the renderer has loaded, or if it never does. */
export function Markdown({ text, under }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const render = text.length <= PARSE_LIMIT ? renderer.value : null;
  useLayoutEffect(() => {
    element.current?.replaceChildren(render ? render(text) : text);
    if (under)
      for (const heading of element.current?.querySelectorAll('h1, h2, h3, h4, h5, h6') ?? [])
        heading.ariaLevel = String(Math.min(6, under + Number(heading.tagName[1])));
    if (!renderer.peek())
      void import('./renderMarkdown').then(({ renderMarkdown }) => (renderer.value = renderMarkdown));
  }, [text, render, under]);
  return <div ref={element} class={render ? 'at-markdown' : 'at-markdown at-plain'} />;
}

/** What the agent or the reviewer said about a round. */
export function Quote({ tone, title, text }: { tone: Tone; title: string; text: string }) {
  return (
    <div class="at-quote" data-tone={tone} role="group" aria-label={title}>
      <div class="at-hint">{title}</div>
      <Markdown text={text} />
    </div>
  );
}
