import type { Review, Task } from '../../api/generated';
import { hasPython, RELOADER_MS } from '../app/reloading';
import { useView } from '../common/context';
import { Button, Callout, Loading } from '../common/controls';
import { memorise, recall } from '../state/remembered';
import { Pictures, usePicture } from './Pictures';
import { useCamera } from './useCamera';

export function BeforeAfter({ task, review, onTaken }: { task: Task; review: Review; onTaken: () => void }) {
  const { client } = useView();
  // After an undo the page no longer shows what the round did.
  const pictureIsFinal = review.after !== null && review.undone.length > 0;
  const canTake = task.status === 'review' && !task.archivedAt && Boolean(task.route) && !pictureIsFinal;
  const changedPython = hasPython(review.files);
  const sinceRound = Math.max(0, Date.now() - (review.rounds.at(-1)?.endedAt ?? 0));
  const camera = useCamera(task, {
    delayMs: changedPython ? RELOADER_MS - sinceRound : 0,
    possible: canTake,
    missing: review.needsPicture,
    async keep({ data, httpError }) {
      const { filename } = await client.call('review.add_picture', { task_id: task.id, data });
      if (httpError) memorise(`http-error:${filename}`, String(httpError));
      onTaken();
    },
  });
  const before = usePicture(review.before);
  const after = usePicture(review.after?.filename);
  if (!review.before && !review.after && !task.route) return null;

  // A sketch's picture has a before and an after of its own.
  const isSketched = task.type === 'wireframe_apply' && Boolean(review.before);
  const httpError = review.after && recall(`http-error:${review.after.filename}`);
  const retake = canTake && review.after && (
    <Button quiet icon="reload" title="Take the picture again" busy={camera.busy} onClick={camera.take} />
  );
  const noAfter = camera.error ? (
    <>
      <span>{camera.error}</span>
      <Button onClick={camera.take}>Try again</Button>
    </>
  ) : canTake ? (
    <Loading>Taking the picture…</Loading>
  ) : task.route ? (
    'It is taken when the review is opened.'
  ) : (
    'The task names no page to take it on.'
  );
  return (
    <>
      <Pictures
        stacked={isSketched}
        shots={[
          {
            label: isSketched ? 'Sketch' : 'Before',
            picture: before,
            missing: review.before ? undefined : 'The task was made without a picture.',
          },
          {
            label: isSketched ? 'Result' : 'After',
            picture: after,
            missing: review.after ? undefined : noAfter,
            aside: retake,
          },
        ]}
      />
      {review.after && camera.error && (
        <Callout tone="danger" title="No new picture">
          {camera.error}
        </Callout>
      )}
      {httpError && (
        <Callout tone="attention" title="The page is failing">
          It answered with HTTP {httpError} when the after picture was taken.
        </Callout>
      )}
      {before.data && before.data === after.data && <Callout tone="attention">The two pictures are the same.</Callout>}
      {review.after && canTake && changedPython && (
        <p class="at-hint">
          Python changed. If the app does not reload its code, restart it and take the picture again.
        </p>
      )}
      {review.after?.laterEdits && (
        <p class="at-hint">The after picture also shows changes made since the agent finished.</p>
      )}
    </>
  );
}
