import { useEffect, useRef, useState } from 'preact/hooks';
import { Button, Icon } from '../common/controls';
import { useRemembered } from '../common/useRemembered';
import { addStyles } from '../styles';
import css from '../styles/monitor.css';
import { isOn, useFeed } from './useFeed';

addStyles(css);

const TURN_MS = 8000;
// Up to this width, monitor.css hides the post.
const TOO_NARROW = 120;

/** One post at a time, for the status strip. It is empty while the monitor is off. */
export function Ticker() {
  const element = useRef<HTMLDivElement>(null);
  const { data: feed } = useFeed(() => (element.current?.offsetWidth ?? 0) > TOO_NARROW);
  const [turn, setTurn] = useState(0);
  const [isPaused, setPaused] = useRemembered('ticker-paused', matchMedia('(prefers-reduced-motion)').matches);
  const posts = feed && isOn(feed) ? feed.posts : [];
  const turns = posts.length > 1;
  const next = (): void => setTurn((count) => count + 1);
  useEffect(() => {
    if (!turns || isPaused) return;
    // The link must not change under the pointer or the focus.
    const timer = setInterval(() => element.current?.matches(':hover, :has(a:focus)') || next(), TURN_MS);
    return () => clearInterval(timer);
  }, [turns, isPaused]);
  const post = posts[turn % posts.length];
  if (!post) return <div ref={element} class="at-ticker" />;
  return (
    <div ref={element} class="at-ticker" role="group" aria-label="Posts on X">
      {feed?.lastError && (
        <span role="img" aria-label="The last search failed" title={`The last search failed. ${feed.lastError}`}>
          <Icon name="alert" />
        </span>
      )}
      <a href={post.permalink} target="_blank" rel="noopener noreferrer" title={post.text}>
        {post.author && <strong>@{post.author}</strong>} <bdi>{post.text}</bdi>
      </a>
      {turns && (
        <>
          <Button
            quiet
            icon={isPaused ? 'play' : 'pause'}
            title={isPaused ? 'Resume the ticker' : 'Pause the ticker'}
            onClick={() => setPaused(!isPaused)}
          />
          <Button quiet icon="chevron" title="Next post" onClick={next} />
        </>
      )}
    </div>
  );
}
