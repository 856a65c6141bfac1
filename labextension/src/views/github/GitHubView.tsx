import { useRef } from 'preact/hooks';
import type { GitHubSummary, RecentCommit } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Callout, EmptyState, Failure, Icon, Loading, Spinner } from '../common/controls';
import { plural, timeZone } from '../common/format';
import { useRemote } from '../common/hooks';
import { Time } from '../common/labels';
import { useRepeat } from '../common/useRepeat';
import { withCode } from '../common/withCode';
import { addStyles } from '../styles';
import css from '../styles/github.css';
import { CommitGraph } from './CommitGraph';

addStyles(css);

const COUNTS = [
  ['stargazerCount', 'Stars', 'stargazers'],
  ['openIssueCount', 'Open issues', 'issues'],
  ['openPullRequestCount', 'Open pull requests', 'pulls'],
] as const;

function Commit({ commit }: { commit: RecentCommit }) {
  const { hash, shortHash, subject, body, authorName, authorEmail, authoredAt, isMerge } = commit;
  return (
    <details>
      <summary>
        <Icon name="chevron" />
        <code>{shortHash}</code>
        <span class="at-commit-subject">{subject || 'No message'}</span>
        <span class="at-commit-author at-hint">{authorName}</span>
        <span class="at-commit-lines at-hint">
          {isMerge ? (
            'merge'
          ) : (
            <>
              <span data-tone="success">+{commit.insertions.toLocaleString()}</span>{' '}
              <span data-tone="danger">−{commit.deletions.toLocaleString()}</span>
            </>
          )}
        </span>
        <Time at={Date.parse(authoredAt)} />
      </summary>
      <div>
        {body && <p class="at-commit-message">{body}</p>}
        <p class="at-hint">
          {authorName} &lt;{authorEmail}&gt; · {new Date(authoredAt).toLocaleString()}
          {!isMerge && ` · ${plural(commit.filesChanged, 'file')} changed`} · <code>{hash}</code>
        </p>
      </div>
    </details>
  );
}

function Counts({ summary, commits }: { summary?: GitHubSummary; commits: number }) {
  return (
    <div class="at-repo-counts">
      <div class="at-card">
        <span>Commits in 30 days</span>
        <strong>{commits.toLocaleString()}</strong>
      </div>
      {summary?.repo &&
        COUNTS.map(([field, label, path]) => (
          <a key={field} class="at-card" href={`${summary.url}/${path}`} target="_blank" rel="noreferrer">
            <span>{label}</span>
            <strong>{summary[field]?.toLocaleString()}</strong>
          </a>
        ))}
    </div>
  );
}

/** The commits come from local git, and show before GitHub answers, or without it. */
export function GitHubView() {
  const { client } = useView();
  const isAsked = useRef(false);
  const local = useRemote(() => client.call('github.commits', { timeZone: timeZone() }), []);
  const remote = useRemote(() => {
    const refresh = isAsked.current;
    return client.call('github.summary', { recent: false, refresh }).finally(() => (isAsked.current = false));
  }, []);
  const reload = (): void => [local, remote].forEach((part) => part.reload());
  const refresh = (): void => {
    isAsked.current = true;
    reload();
  };
  useRepeat(reload, 60_000);
  if (!local.data && !local.error) return <Loading>Loading…</Loading>;

  const { branch, gitMessage, commitsPerDay = [], recentCommits = [] } = local.data ?? {};
  if (gitMessage) {
    return (
      <EmptyState icon="branch" title="No history to show">
        <p>{withCode(gitMessage)}</p>
        <Button onClick={refresh}>Check again</Button>
      </EmptyState>
    );
  }
  const summary = remote.data;
  const total = commitsPerDay.reduce((sum, { count }) => sum + count, 0);
  return (
    <>
      <div class="at-toolbar at-repo-toolbar">
        <h2>{summary?.repo ?? 'Repository'}</h2>
        <span class="at-grow at-hint">{local.data && (branch ?? 'detached HEAD')}</span>
        <Button quiet icon="reload" busy={isAsked.current} onClick={refresh}>
          Refresh
        </Button>
      </div>
      <div class="at-repo">
        <Failure title="The repository cannot be read" error={local.error ?? remote.error} retry={refresh} />
        <Counts summary={summary} commits={total} />
        {!summary && !remote.error && (
          <p class="at-hint" role="status">
            <Spinner /> Asking GitHub for stars, issues and pull requests…
          </p>
        )}
        {summary?.message && (
          <Callout
            tone={summary.status === 'error' ? 'attention' : 'active'}
            title={summary.repo ? 'The counts could not be renewed' : 'No counts from GitHub'}
          >
            {withCode(summary.message)}
          </Callout>
        )}
        {summary?.repo && (
          <p class="at-hint">
            Counts from GitHub, fetched <Time at={Date.parse(summary.fetchedAt)} />.
          </p>
        )}
        {total > 0 && <CommitGraph days={commitsPerDay} />}
        {local.data && (
          <section class="at-card at-commit-list" aria-label="Recent commits">
            <h3>Recent commits</h3>
            {recentCommits.map((commit) => (
              <Commit key={commit.hash} commit={commit} />
            ))}
            {!recentCommits.length && <p>No commits yet. The first one appears here.</p>}
          </section>
        )}
      </div>
    </>
  );
}
