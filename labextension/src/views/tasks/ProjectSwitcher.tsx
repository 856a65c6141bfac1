import { useEffect, useState } from 'preact/hooks';
import type { Located } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Dialog, Failure, Form, Icon, Loading } from '../common/controls';
import { useAction, useRemote } from '../common/hooks';
import { useSettled } from '../common/useSettled';
import type { ProjectHost } from '../host';

function OtherFolder({ projects }: { projects: ProjectHost }) {
  const [folder, setFolder] = useState('');
  const action = useAction();
  const open = (): void =>
    action.run(async () => {
      const { current } = await projects.clientFor(folder.trim()).call('projects.list', {});
      const nearest = await projects.clientFor().call('projects.locate', { path: current.root });
      // A folder inside a project means that project; any other becomes one of its own.
      location.assign(projects.urlOf(nearest.project || current.project));
    });
  return (
    <>
      <Form class="at-reply" label="Open another folder" onSubmit={open}>
        <label class="at-field">
          <span>Another folder, from Jupyter's root</span>
          <input class="at-input" value={folder} onInput={(event) => setFolder(event.currentTarget.value)} />
        </label>
        <Button submit disabled={!folder.trim()} busy={action.busy}>
          Open
        </Button>
      </Form>
      <Failure title="Not opened" error={action.error} />
    </>
  );
}

function Choices({ projects, current }: { projects: ProjectHost; current?: Located }) {
  // Asked of the default project, which answers even when this page names a folder that is gone.
  const { data, error, reload } = useRemote(() => projects.clientFor().call('projects.list', {}), []);
  const known = data?.projects ?? [];
  const all = data && current && !known.some(({ root }) => root === current.root) ? [...known, current] : known;
  return (
    <div class="at-projects at-stack">
      <Failure error={error} retry={reload} />
      {!data && !error && <Loading>Loading projects…</Loading>}
      <ul aria-label="Projects in use">
        {all.map(({ project, name, root, serverPath }) => (
          <li key={root}>
            <a href={projects.urlOf(project)} title={root} aria-current={root === current?.root}>
              <Icon name={root === current?.root ? 'check' : 'folder'} />
              <strong>{name}</strong>
              <span class="at-hint">
                {serverPath === '' ? "Jupyter's root" : serverPath !== name && (serverPath ?? root)}
              </span>
            </a>
          </li>
        ))}
      </ul>
      <OtherFolder projects={projects} />
    </div>
  );
}

/** Names the project, and leads to the others on this server. */
export function ProjectSwitcher({ projects }: { projects: ProjectHost }) {
  const { client } = useView();
  const [open, setOpen] = useState(false);
  const isReady = useSettled();
  const current = useRemote(async () => (isReady ? client.call('projects.list', {}) : undefined), [isReady]).data
    ?.current;
  useEffect(() => current && projects.showName(current.name), [current?.name]);
  return (
    <div class="at-project">
      <Button quiet icon="folder" title="Switch project" onClick={() => setOpen(true)}>
        <span>{current?.name ?? client.project ?? 'Project'}</span>
        <Icon name="down" />
      </Button>
      {open && (
        <Dialog title="Projects" onClose={() => setOpen(false)}>
          <Choices projects={projects} current={current} />
        </Dialog>
      )}
    </div>
  );
}
