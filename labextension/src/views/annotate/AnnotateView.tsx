import { useSignal, useSignalEffect } from '@preact/signals';
import { useRef, useState } from 'preact/hooks';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button } from '../common/controls';
import { isNotebook } from '../common/format';
import { useRemote } from '../common/hooks';
import { onDemand } from '../common/onDemand';
import { useKeptFilter, useTaskBrowser } from '../tasks/browser';
import { TaskPane } from '../tasks/TaskPane';
import { tabsOf } from '../workbench/pages';
import { Showing } from '../workbench/Showing';
import { SidePages } from '../workbench/SidePages';
import { AppPane } from './AppPane';
import { Splitter } from './Splitter';
import { hasEnded } from './useShownApp';
import { useSidePane } from './useSidePane';

const SetupCard = onDemand(async () => (await import('../setup/SetupCard')).SetupCard);

/** The app beside its tasks, or beside the tabs of another page. Notebook tasks have no use for an app, and get the whole width. */
export function AnnotateView() {
  const { client, host, page, place, workspace } = useView();
  const browser = useTaskBrowser();
  useKeptFilter(browser);
  const appId = useSignal<string | undefined>(undefined);
  useSignalEffect(() => {
    if (place?.value.app) appId.value = place.value.app;
  });
  useSignalEffect(() => host.remember?.({ app: appId.value, task: browser.selectedId.value }));

  const apps = useRemote(
    () => client.call('apps.list', {}),
    [],
    ({ event }) => event === 'apps:updated',
  );
  const [wantsApp, setWantsApp] = useState(false);
  // Once true it stays so, or accepting the last notebook task would turn the view into the app's.
  const hadNotebookTask = useRef(false);
  hadNotebookTask.current ||= workspace.tasks.sorted.value.some(({ file }) => isNotebook(file));
  const notebooksOnly = hadNotebookTask.current && apps.data?.apps.length === 0 && !wantsApp;
  const sidePage = page && tabsOf(page.value) ? page.value : undefined;
  const tasksAlone = notebooksOnly || isNotebook(browser.selected.value?.file);
  const layout = useRef<HTMLDivElement>(null);
  const pane = useSidePane(layout, sidePage ? 'tabs' : browser.selected.value ? 'detail' : 'list');
  // Above an open task, only the top of the start screen would show.
  const isCramped = pane.stacked && Boolean(browser.selected.value) && apps.data?.apps.length === 0;
  const alone = sidePage ? (apps.data?.apps.every(hasEnded) ?? false) : tasksAlone || isCramped;
  const showApp = (): void => {
    setWantsApp(true);
    browser.select(undefined);
  };
  // Or the hidden app would take the key, and start a pin that nobody can see.
  useCommands('App', [{ keys: 'p', first: true, run: alone && !sidePage && showApp }]);

  const { loaded, sorted } = workspace.tasks;
  const isNew = page && apps.data?.apps.length === 0 && loaded.value && sorted.value.length === 0;

  const stacked = pane.stacked && !alone;
  const size = alone ? undefined : `${pane.size}px`;

  return (
    <div ref={layout} class="at-annotate" data-stacked={stacked} data-alone={alone}>
      <section class="at-app" aria-label="App">
        <AppPane appId={appId} list={apps} browser={browser} />
      </section>
      {!alone && <Splitter {...pane} />}
      <section class="at-side" aria-label="Tasks" hidden={Boolean(sidePage)} style={{ flexBasis: size }}>
        <Showing when={() => !page || page.value === 'annotate'}>
          <TaskPane
            browser={browser}
            besideApp={!tasksAlone}
            extra={
              tasksAlone && (
                <Button quiet icon="app" onClick={showApp}>
                  {apps.data?.apps.length ? 'Show the app' : 'Open an app'}
                </Button>
              )
            }
          />
          {isNew && (
            <div class="at-side-card">
              <SetupCard />
            </div>
          )}
        </Showing>
      </section>
      <SidePages current={sidePage} size={size} />
    </div>
  );
}
