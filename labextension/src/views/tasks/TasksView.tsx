import { useSignalEffect } from '@preact/signals';
import { useView } from '../common/context';
import { useTaskBrowser } from './browser';
import { TaskPane } from './TaskPane';

/** The tasks and their reviews, with no app beside them. */
export function TasksView() {
  const { host } = useView();
  const browser = useTaskBrowser();
  useSignalEffect(() => host.remember?.({ task: browser.selectedId.value }));
  return <TaskPane browser={browser} />;
}
