/** When things happened: as lanes on one time axis, and as the reviewer's steps with what each one cost. */
import type { Measurement, PageEvent, PageResource } from '../../api/generated';
import { Section } from '../common/controls';
import { plural } from '../common/format';
import { FileLink } from '../common/labels';
import { size, time } from './amounts';

const SLOW_INPUT_MS = 200;
/** A press begins its work before the click that names it is reported. */
const PRESS_MS = 30;

interface Step {
  event: PageEvent;
  events: PageEvent[];
  requests: PageResource[];
}

function stepsOf({ mode, events = [], resources = [] }: Measurement): Step[] {
  const start: PageEvent = { kind: 'navigation', at: 0, text: mode === 'scan' ? 'Page load' : 'Start' };
  const marks = [start, ...events.filter(({ kind }) => kind === 'action' || kind === 'navigation')];
  const steps = marks.map((event): Step => ({ event, events: [], requests: [] }));
  const stepAt = (at: number): Step | undefined => steps.findLast(({ event }) => event.at <= at + PRESS_MS);
  for (const event of events) {
    // On a busy machine, a task begins long before the click that it handles.
    const until = { interaction: Infinity, 'long-task': event.at + (event.value ?? 0) }[event.kind as string] ?? -1;
    const pressed = steps.find(({ event: { kind, at } }) => kind === 'action' && at >= event.at - 2 && at <= until);
    (pressed ?? stepAt(event.at))?.events.push(event);
  }
  for (const request of resources) stepAt(request.at - PRESS_MS + 2)?.requests.push(request);
  return steps.filter((step) => step.event !== start || costsOf(step).length);
}

function costsOf({ events, requests }: Step): { text: string; isBad?: boolean }[] {
  const valuesOf = (kind: PageEvent['kind']): number[] =>
    events.filter((event) => event.kind === kind).map(({ value = 0 }) => value);
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const [tasks, shift, input] = [
    valuesOf('long-task'),
    sum(valuesOf('shift')),
    Math.max(0, ...valuesOf('interaction')),
  ];
  const bytes = sum(requests.map((request) => request.size ?? 0));
  return [
    input > 0 && { text: `reacted in ${time(input)}`, isBad: input > SLOW_INPUT_MS },
    tasks.length > 0 && { text: `${plural(tasks.length, 'long task')}, ${time(sum(tasks))}`, isBad: true },
    shift >= 0.001 && { text: `layout shift ${shift.toFixed(3)}`, isBad: true },
    requests.length > 0 && { text: `${plural(requests.length, 'request')}, ${size(bytes)}` },
  ].filter((cost) => cost !== false);
}

function Lanes({ measured: { duration, events = [], resources = [] } }: { measured: Measurement }) {
  const spansOf = (...kinds: PageEvent['kind'][]): { at: number; duration: number }[] =>
    events
      .filter(({ kind }) => kinds.includes(kind))
      .map(({ kind, at, value = 0 }) => ({ at, duration: kind === 'long-task' ? value : 0 }));
  const lanes = [
    { name: 'Steps', tone: 'review', spans: spansOf('action', 'navigation') },
    { name: 'Requests', tone: 'active', spans: resources },
    { name: 'Long tasks', tone: 'danger', spans: spansOf('long-task') },
    { name: 'Shifts', tone: 'attention', spans: spansOf('shift') },
  ].filter(({ spans }) => spans.length);
  const share = (ms: number): number => (ms / Math.max(1, duration)) * 1000;
  return (
    <div class="at-lanes" aria-hidden="true">
      {lanes.map(({ name, tone, spans }) => (
        <div key={name} data-tone={tone}>
          <span>{name}</span>
          <svg viewBox="0 0 1000 10" preserveAspectRatio="none">
            <path
              d={spans.map((span) => `M${share(span.at)} 0v10h${Math.max(6, share(span.duration))}v-10z`).join('')}
            />
          </svg>
        </div>
      ))}
      <p>
        <span>0</span>
        <span>{time(duration)}</span>
      </p>
    </div>
  );
}

export function Timeline({ measured }: { measured: Measurement }) {
  return (
    <Section title="Timeline">
      <Lanes measured={measured} />
      <ol class="at-perf-steps">
        {stepsOf(measured).map((step, index) => {
          const { at, text, element } = step.event;
          return (
            <li key={index}>
              <span class="at-hint">{(at / 1000).toFixed(1)} s</span>
              <div>
                <span>{text}</span>
                {element?.file && <FileLink file={element.file} line={element.line} />}
                {costsOf(step).map(({ text, isBad }) => (
                  <span key={text} class="at-badge" data-tone={isBad ? 'attention' : 'neutral'}>
                    {text}
                  </span>
                ))}
              </div>
            </li>
          );
        })}
      </ol>
    </Section>
  );
}
