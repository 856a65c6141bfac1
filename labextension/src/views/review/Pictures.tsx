import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { ApiError, type Client } from '../../api/client';
import { useView } from '../common/context';
import { Button, Dialog, Spinner } from '../common/controls';
import { useRemote, type Remote } from '../common/hooks';

export function asDataUrl(picture: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error('The picture could not be read.'));
    reader.readAsDataURL(picture);
  });
}

async function dataUrlOf(client: Client, filename: string): Promise<string> {
  const blob = await client.call('screenshots.get', { filename }).catch((error) => {
    const gone = error instanceof ApiError && ['not_found', 'validation_failed', 'invalid_id'].includes(error.code);
    throw gone ? new Error('This picture is not in the project any more.') : error;
  });
  return asDataUrl(blob);
}

/** Pictures come through the client, since an <img> could carry neither a token nor a comm. */
export function usePicture(filename: string | null | undefined): Remote<string | undefined> {
  const { client } = useView();
  const { data, ...rest } = useRemote(
    async () => ({ filename, url: filename ? await dataUrlOf(client, filename) : undefined }),
    [filename],
  );
  return { ...rest, data: data?.filename === filename ? data?.url : undefined };
}

export interface Shot {
  label: string;
  picture: Remote<string | undefined>;
  /** Stands in for a picture that does not exist. */
  missing?: ComponentChildren;
  aside?: ComponentChildren;
}

/** Beside another, a strip as wide as the page would be too small to read. */
function noteShape({ currentTarget: image }: { currentTarget: HTMLImageElement }): void {
  image.toggleAttribute('data-strip', image.naturalWidth > 3 * image.naturalHeight);
}

/** Pictures side by side. A click enlarges one, with a switch to flip between them in place. */
export function Pictures({ shots, stacked }: { shots: Shot[]; stacked?: boolean }) {
  const [enlarged, setEnlarged] = useState<string>();
  const taken = shots.filter(({ picture }) => picture.data);
  const large = taken.find(({ label }) => label === enlarged);
  const flip =
    taken.length > 1 &&
    taken.map(({ label }) => (
      <Button key={label} pressed={label === enlarged} onClick={() => setEnlarged(label)}>
        {label}
      </Button>
    ));
  return (
    <div class="at-pictures" data-stacked={stacked}>
      {shots.map(({ label, picture, missing, aside }) => (
        <figure key={label}>
          {shots.length > 1 && (
            <figcaption>
              {label}
              {aside}
            </figcaption>
          )}
          {picture.data ? (
            <button type="button" class="at-picture" title="Enlarge" onClick={() => setEnlarged(label)}>
              <img src={picture.data} alt={label} onLoad={noteShape} />
            </button>
          ) : (
            <div class="at-picture at-no-picture">{picture.error ?? missing ?? <Spinner />}</div>
          )}
        </figure>
      ))}
      {large && (
        <Dialog title={large.label} aside={flip} onClose={() => setEnlarged(undefined)}>
          <img class="at-enlarged" src={large.picture.data} alt={`${large.label}, enlarged`} />
        </Dialog>
      )}
    </div>
  );
}

export function Screenshot({ filename, label }: { filename: string; label: string }) {
  return <Pictures shots={[{ label, picture: usePicture(filename) }]} />;
}
