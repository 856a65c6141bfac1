/** Falls back on a selection, since a server reached over plain HTTP has no clipboard API. `within` must not be inert. */
export async function copyText(text: string, within: Element): Promise<void> {
  if (window.isSecureContext) return navigator.clipboard.writeText(text);
  const focused = document.activeElement as HTMLElement | null;
  const box = within.appendChild(Object.assign(document.createElement('textarea'), { value: text }));
  box.style.cssText = 'position: fixed; opacity: 0';
  box.select();
  const copied = document.execCommand('copy');
  box.remove();
  focused?.focus();
  if (!copied) throw new Error('The browser refused to copy.');
}
