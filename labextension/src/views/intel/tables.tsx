import type { Acceptance, Coupling } from '../../api/generated';
import { nameOf } from './tiling';

export const percent = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;
export const outOf = (part: number, whole: number): string => `${part.toLocaleString()} of ${whole.toLocaleString()}`;

export type Choose = (path: string) => void;

/** A long path gives up its folders before its name. */
export function PathButton({ path, onChoose }: { path: string; onChoose: Choose }) {
  return (
    <button type="button" class="at-link at-intel-path" title={path} aria-label={path} onClick={() => onChoose(path)}>
      <span>{path.slice(0, -nameOf(path).length)}</span>
      <span>{nameOf(path)}</span>
    </button>
  );
}

function Bar({ part, whole }: { part: number; whole: number }) {
  return (
    <svg class="at-intel-bar" aria-hidden="true">
      <rect width={percent(part, whole)} height="100%" />
    </svg>
  );
}

export function Pairs({ pairs, onChoose }: { pairs: Coupling[]; onChoose: Choose }) {
  return (
    <table class="at-intel-table" aria-label="Files that change together">
      <thead>
        <tr>
          <th scope="col">File</th>
          <th scope="col">Changes with</th>
          <td data-bar />
          <th scope="col" data-figure>
            Sessions
          </th>
        </tr>
      </thead>
      <tbody>
        {pairs.map(({ path, other, together, either }) => (
          <tr key={`${path}\0${other}`}>
            <td>
              <PathButton path={path} onChoose={onChoose} />
            </td>
            <td>
              <PathButton path={other} onChoose={onChoose} />
            </td>
            <td data-bar>
              <Bar part={together} whole={either} />
            </td>
            <td data-figure title={`Both changed in ${together} of the ${either} sessions that changed either`}>
              {outOf(together, either)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Rates({ heading, rows }: { heading: string; rows: Acceptance[] }) {
  return (
    <table class="at-intel-table" aria-label={`Accepted at the first attempt, by ${heading.toLowerCase()}`}>
      <thead>
        <tr>
          <th scope="col">{heading}</th>
          <td data-bar />
          <th scope="col" data-figure="short">
            Share
          </th>
          <th scope="col" data-figure>
            Tasks
          </th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, firstAttempt, judged }) => (
          <tr key={name}>
            <th scope="row" title={name}>
              {name}
            </th>
            <td data-bar>
              <Bar part={firstAttempt} whole={judged} />
            </td>
            <td data-figure="short">{percent(firstAttempt, judged)}</td>
            <td data-figure>{outOf(firstAttempt, judged)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
