/** For each task type that can verify itself, the module that does. */
import type { Client, Input } from '../../../api/client';
import type { App, Task } from '../../../api/generated';
import type { AppFrame } from '../../app/frame';
import type { Scene } from '../../app/scene';

/** `found` is all that the check sees now; the server works out what is new. */
export type Observation = Omit<Input<'review.add_recheck'>, 'task_id' | 'round'>;

export interface Checking {
  client: Client;
  app: App;
  /** Its locator has the task's line as it is now. */
  scene: Scene;
  signal: AbortSignal;
  /** Waits until the page has stopped changing. Says whether the task's element, if it has one, is there. */
  settle: () => Promise<boolean>;
  /** Loads the task's route again. */
  reload: () => Promise<void>;
}

/** `frame` has just loaded the task's route. What a checker throws is shown as the reason for no verdict. */
export type Checker = (frame: AppFrame, task: Task, checking: Checking) => Promise<Observation>;

export interface CheckerModule {
  check: Checker;
  /** Without it, a page that came with an HTTP error is not checked. */
  readsFailingPages?: boolean;
}

export const CHECKERS: Record<string, (() => Promise<CheckerModule>) | undefined> = {
  a11y_fix: () => import('../../a11y/check'),
  perf_fix: () => import('../../performance/check'),
  error_fix: () => import('../../errors/check'),
  theme_update: () => import('../../tokens/check'),
  style_update: () => import('../../tokens/checkStyle'),
  wireframe_apply: () => import('../../session/check'),
  // One line for each type.
};
