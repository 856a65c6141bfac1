/** The view's side of a probe: a part of the bridge that loads when it is first asked something. */
import { useMemo } from 'preact/hooks';
import type { Kit } from '../../bridge/kit';
import { useView } from '../common/context';
import type { AppFrame } from './frame';

/** The type of a probe's module, as `typeof import('../../bridge/probes/<name>')` gives it. */
interface Module {
  start: (kit: never) => object;
}
type Methods<Of extends Module> = ReturnType<Of['start']>;
type ArgumentsOf<Method> = Method extends (...args: infer Arguments) => unknown ? Arguments : never;
type AnswerOf<Method> = Method extends (...args: never[]) => infer Answer ? Awaited<Answer> : never;
type EventOf<Of extends Module> = Parameters<Of['start']>[0] extends Kit<infer Event> ? Event : never;

/** Each page load starts its probes afresh: ask again when `frame.load` changes. Answers are the page's word. */
export class Probe<Of extends Module> {
  constructor(
    readonly frame: AppFrame,
    private readonly name: string,
  ) {}

  ask<Name extends keyof Methods<Of> & string>(
    method: Name,
    ...args: ArgumentsOf<Methods<Of>[Name]>
  ): Promise<AnswerOf<Methods<Of>[Name]>> {
    return this.frame.request({ type: 'ask', probe: this.name, method, args });
  }

  /** Returns the way to stop. */
  listen(hear: (event: EventOf<Of>) => void): () => void {
    return this.frame.listen((message) => {
      if (message.type === 'probe' && message.probe === this.name) hear(message.event as EventOf<Of>);
    });
  }
}

/** A probe in the app that is showing, if one is. */
export function useProbe<Of extends Module>(name: string): Probe<Of> | undefined {
  const frame = useView().highlights?.frame.value;
  return useMemo(() => frame && new Probe<Of>(frame, name), [frame]);
}
