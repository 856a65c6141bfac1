/** What a view may ask of the place it is shown in. A host leaves out what it cannot do. */
import type { ReadonlySignal } from '@preact/signals';
import type { Client } from '../api/client';
import type { TaskWorktree } from '../api/generated';

export interface Host {
  /** Shows a file of the project in an editor. */
  openFile?: (path: string, line?: number) => Promise<void>;
  /** Opens a notebook and scrolls to the cell. With a task, it marks the task's target there. */
  openCell?: (path: string, cellId: string, taskId?: string) => Promise<void>;
  /** Opens the files of a task's worktree, in place of the user's own. */
  worktree?: (worktree: TaskWorktree) => WorktreeHost;
  /** Draws an untrusted output with the host's own renderer. Null if it has none for any type in `output.data`. */
  renderOutput?: (output: Record<string, unknown>) => RenderedOutput | null;
  /** For a host that cannot import the chart bundles by their address. */
  loadPainter?: (name: PainterName) => Promise<Painter>;
  /** Opens the Annotate view, on this task if one is given. */
  openAnnotate?: (taskId?: string) => void;
  /** Opens the Agents page on this terminal. */
  openTerminal?: (terminalId: string) => void;
  /** Told which app and task are showing, so that it can bring them back later. */
  remember?: (place: Place) => void;
  /** For a host that has no file browser to say which project is meant. */
  projects?: ProjectHost;
}

export interface WorktreeHost extends Required<Pick<Host, 'openFile' | 'openCell'>> {
  browse: () => Promise<void>;
}

export interface ProjectHost {
  clientFor: (project?: string) => Client;
  urlOf: (project: string) => string;
  showName: (name: string) => void;
}

export type PainterName = 'chart-vega' | 'chart-plotly';

export interface Painter {
  /** From a chart's JSON to a picture's data URL. */
  paint: (spec: string, mime: string) => Promise<string>;
}

export interface RenderedOutput {
  node: HTMLElement;
  dispose: () => void;
}

export interface Place {
  app?: string;
  task?: string;
  /** Whether that task is in the archive. */
  archived?: boolean;
  terminal?: string;
  page?: string;
  /** The label of one of that page's tabs. */
  tab?: string;
}

export interface ViewOptions {
  client: Client;
  host: Host;
  /** Where to start; the view follows each new value. */
  place?: ReadonlySignal<Place>;
}
