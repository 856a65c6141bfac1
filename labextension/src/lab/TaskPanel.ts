import type { JupyterFrontEnd } from '@jupyterlab/application';
import { Widget } from '@lumino/widgets';
import { signal } from '@preact/signals';
import type { Host, Place } from '../views/host';
import { mountView } from '../views/mount';
import { sideIcon } from './icons';
import type { Project } from './projects';

/** Lab's shell and Notebook 7's both have this, though the interface that they share does not. */
type Shell = JupyterFrontEnd.IShell & { collapseRight?: () => void };

/** The tasks and their reviews, to the right of a notebook. It is added when it is first wanted. */
export class TaskPanel {
  private readonly widget = new Widget();
  private readonly place = signal<Place>({});
  private task: string | undefined;
  private root: string | undefined;
  private unmount: (() => void) | undefined;

  constructor(
    private readonly shell: Shell,
    private readonly hostFor: (project: Project) => Host,
    /** Told of each task that the user turns to within the panel. */
    private readonly onTurn: (project: Project, task: string) => void,
  ) {
    const { widget } = this;
    widget.id = 'annotask-tasks';
    widget.addClass('at-lab-tasks');
    Object.assign(widget.title, { icon: sideIcon, caption: 'Tasks' });
  }

  show(project: Project, task?: string): void {
    const { widget, shell, place } = this;
    this.task = task;
    place.value = { task };
    if (!widget.parent) shell.add(widget, 'right', { rank: 50 });
    if (!widget.isVisible) shell.activateById(widget.id);
    this.mount(project);
    // For the review's keys, which the notebook would take as its own.
    if (!widget.node.contains(document.activeElement)) widget.node.querySelector('div')?.focus();
  }

  toggle(project: Project): void {
    if (this.widget.isVisible && project.root === this.root) this.shell.collapseRight?.();
    else this.show(project);
  }

  /** Moves to another project, without opening or taking the focus. */
  follow(project: Project): void {
    if (!this.root || project.root === this.root) return;
    this.place.value = {};
    this.mount(project);
  }

  private mount(project: Project): void {
    if (project.root === this.root) return;
    this.root = project.root;
    this.unmount?.();
    const element = document.createElement('div');
    this.widget.node.replaceChildren(element);
    const remember = ({ task }: Place): void => {
      if (task && task !== this.task) this.onTurn(project, task);
      this.task = task;
    };
    const options = { client: project.client, host: { ...this.hostFor(project), remember }, place: this.place };
    this.unmount = mountView('tasks', element, options);
  }
}
