import type { ComponentChildren } from 'preact';

/** The server marks commands with backticks. */
export function withCode(text: string): ComponentChildren {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
