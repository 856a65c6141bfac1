import type { Cell, CodeCell } from '@jupyterlab/cells';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { pinIcon } from '../icons';

export const SCAN_MS = 150;

export interface Traceback {
  cell: CodeCell;
  output: number;
  node: HTMLElement;
}

export function tracebacksOf(anyCell: Cell): Traceback[] {
  if (anyCell.model.type !== 'code') return [];
  const cell = anyCell as CodeCell;
  const { outputs } = cell.model;
  return cell.outputArea.widgets.flatMap(({ node }, output) => {
    const model = output < outputs.length ? outputs.get(output) : undefined;
    return model?.type === 'error' && model.toJSON().ename !== 'KeyboardInterrupt' ? [{ cell, output, node }] : [];
  });
}

/** A plain "Fix this" until the notebook's layer is loaded, which an error alone must not do. Returns the way to stop. */
export function offerFixes({ content }: NotebookPanel, onPress: (traceback: HTMLElement) => void): () => void {
  let buttons: HTMLElement[] = [];
  let scanning = 0;
  const buttonOn = ({ node }: Traceback): HTMLElement => {
    const button = node.appendChild(document.createElement('button'));
    Object.assign(button, { className: 'at-nb-offer', title: 'Make a task of this error' });
    button.dataset.lmSuppressShortcuts = 'true';
    button.append(pinIcon.element({ tag: 'span' }), 'Fix this');
    button.addEventListener('click', () => onPress(node));
    return button;
  };
  const scan = (): void => {
    scanning = 0;
    const found = content.isDisposed ? [] : content.widgets.flatMap(tracebacksOf);
    const kept = found.map((one) => buttons.find((button) => button.parentElement === one.node) ?? buttonOn(one));
    for (const button of buttons) if (!kept.includes(button)) button.remove();
    buttons = kept;
  };
  const scanSoon = (): void => void (scanning ||= window.setTimeout(scan, SCAN_MS));
  content.modelContentChanged.connect(scanSoon);
  scanSoon();
  return () => {
    content.modelContentChanged.disconnect(scanSoon);
    clearTimeout(scanning);
    for (const button of buttons) button.remove();
  };
}
