import { useState } from 'preact/hooks';
import type { MonitorFeed, MonitorPost } from '../../api/generated';
import { Button, Callout, Dialog, EmptyState, Failure, Loading } from '../common/controls';
import { ago, plural } from '../common/format';
import { useClock } from '../common/hooks';
import { MonitorFields } from './MonitorSettings';
import { isOn, useFeed } from './useFeed';

function Post({ post }: { post: MonitorPost }) {
  return (
    <li class="at-card">
      <header>
        <a class="at-link" href={post.permalink} target="_blank" rel="noopener noreferrer" title="Open the post on X">
          {post.author ? `@${post.author}` : 'A post on X'}
        </a>
        <time class="at-hint at-grow" dateTime={post.createdAt} title={new Date(post.createdAt).toLocaleString()}>
          {ago(Date.parse(post.createdAt))}
        </time>
        <span class="at-monitor-term at-hint">{post.matchedQueryTerm}</span>
        <strong>{plural(post.likeCount, 'like')}</strong>
      </header>
      <p dir="auto">{post.text}</p>
    </li>
  );
}

function Setback({ feed: { lastError, retryAt, posts } }: { feed: MonitorFeed }) {
  if (!lastError) return null;
  return (
    <Callout tone="danger" title="The last search failed">
      {lastError}
      {posts.length > 0 && ' These posts are from the search before.'}
      {retryAt && ` The next try is after ${new Date(retryAt).toLocaleTimeString([], { timeStyle: 'short' })}.`}
    </Callout>
  );
}

function Quota({ feed: { usage } }: { feed: MonitorFeed }) {
  if (usage?.message) return <p class="at-hint">This month's usage is not known. {usage.message}</p>;
  if (usage?.used == null) return null;
  return (
    <p class="at-hint">
      Your X project has read {usage.used.toLocaleString()}
      {usage.cap != null && ` of ${usage.cap.toLocaleString()}`} posts this month.
    </p>
  );
}

function Posts({ feed, isSearching }: { feed: MonitorFeed; isSearching: boolean }) {
  const [terms, days] = [feed.queryTerms.join(', '), feed.refreshPolicy.searchWindowDays ?? 7];
  if (feed.posts.length)
    return (
      <ol class="at-monitor-posts" aria-label="Posts, most liked first">
        {feed.posts.map((post) => (
          <Post key={post.id} post={post} />
        ))}
      </ol>
    );
  if (isSearching) return <Loading>Searching X…</Loading>;
  return feed.lastError || !feed.lastFetchedAt ? null : (
    <EmptyState icon="search" title="No posts found">
      <p>
        No English post of the last {plural(days, 'day')} has: {terms}.
      </p>
    </EmptyState>
  );
}

/** The most liked recent posts on X for the user's search terms. */
export function MonitorView() {
  const { data: feed, error, reload, searching, refresh } = useFeed();
  const [isEditing, setEditing] = useState(false);
  useClock();
  if (!feed && !error) return <Loading>Loading…</Loading>;
  const saved = (): void => {
    setEditing(false);
    reload();
  };
  return (
    <>
      {feed && isOn(feed) && (
        <div class="at-toolbar at-monitor-toolbar">
          <span class="at-grow at-hint" role="status">
            {feed.lastFetchedAt && `Searched ${ago(Date.parse(feed.lastFetchedAt))}`}
          </span>
          <Button quiet icon="edit" onClick={() => setEditing(true)}>
            Edit search
          </Button>
          <Button quiet icon="reload" busy={searching.busy} onClick={refresh}>
            Refresh
          </Button>
        </div>
      )}
      <div class="at-monitor">
        <Failure title="The feed cannot be read" error={error ?? searching.error} retry={reload} />
        {feed && isOn(feed) && (
          <>
            <Setback feed={feed} />
            <Posts feed={feed} isSearching={searching.busy} />
            <Quota feed={feed} />
          </>
        )}
        {feed && !isOn(feed) && (
          <EmptyState icon="search" title="The monitor is off">
            <p>It shows the most liked posts on X for your search terms. Until you set it up, X is never contacted.</p>
            <Button kind="primary" onClick={() => setEditing(true)}>
              {feed.isConfigured ? 'Add search terms' : 'Set up the monitor'}
            </Button>
          </EmptyState>
        )}
      </div>
      {isEditing && (
        <Dialog title="Monitor" onClose={() => setEditing(false)}>
          <MonitorFields onSaved={saved} />
        </Dialog>
      )}
    </>
  );
}
