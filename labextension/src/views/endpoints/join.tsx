/** What the code says of an endpoint that the app was seen to call, and its figures. */
import type { Endpoint } from '../../api/generated';
import { PlaceLink, Tag, type CodePlace } from '../catalog/parts';

export const ORPHAN = 'No data source in the code is known to make this call';

export function duration(ms: number | null | undefined): string {
  if (ms == null) return '';
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function Statuses({ endpoint }: { endpoint: Endpoint }) {
  return (
    <>
      {endpoint.statuses?.map((status) => (
        <span key={status} class="at-code" data-tone={status && status < 400 ? 'success' : 'danger'}>
          {status || 'failed'}
        </span>
      ))}
    </>
  );
}

/** A function or a source, by name and place. */
export function Named({ place }: { place: CodePlace & { name?: string } }) {
  return (
    <div class="at-member">
      <code>{place.name}</code>
      <PlaceLink place={place} />
    </div>
  );
}

export function Orphan() {
  return (
    <span title={ORPHAN}>
      <Tag tone="attention">orphan</Tag>
    </span>
  );
}

export function Callers({ endpoint: { matchedPlaces } }: { endpoint: Endpoint }) {
  if (!matchedPlaces?.length) return <Orphan />;
  return (
    <>
      {matchedPlaces.map((place, index) => (
        <Named key={index} place={place} />
      ))}
    </>
  );
}

export function MatchedOperation({ endpoint }: { endpoint: Endpoint }) {
  const { matchedSchemaLocation, matchedOperationId, matchedOperationPath } = endpoint;
  if (!matchedSchemaLocation) return null;
  return (
    <div class="at-member">
      <code>{matchedOperationId ?? matchedOperationPath}</code>
      <span class="at-path at-hint">{matchedSchemaLocation}</span>
    </div>
  );
}
