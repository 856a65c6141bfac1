import { useState } from 'preact/hooks';
import type { ChangeMonitor, MonitorConfig } from '../../api/generated';
import { useView } from '../common/context';
import { Button, Failure, Form, Loading } from '../common/controls';
import { plural } from '../common/format';
import { useAction, useRemote } from '../common/hooks';
import { Field, optionsOf, Select } from '../settings/fields';
import { addStyles } from '../styles';
import css from '../styles/monitor.css';

addStyles(css);

const PAGE_POSTS = 100;
const CHOICES = {
  searchWindowDays: { label: 'Posts from', options: { 1: 'The last day', 3: 'The last 3 days', 7: 'The last 7 days' } },
  maxPagesPerTerm: {
    label: 'Read for each term',
    options: {
      1: 'The newest 100',
      2: 'The newest 200',
      3: 'The newest 300',
      4: 'The newest 400',
      5: 'The newest 500',
    },
  },
  maxPosts: { label: 'Show', options: { 10: 'The top 10', 30: 'The top 30', 100: 'The top 100', 500: 'The top 500' } },
  maxCacheAgeMs: {
    label: 'Search again after',
    options: { 3_600_000: 'An hour', 21_600_000: '6 hours', 86_400_000: 'A day', 604_800_000: 'A week' },
  },
};
type Choice = keyof typeof CHOICES;

/** One Save for all of it: each change of the search can cost money. */
function MonitorForm({ config, onSaved }: { config: MonitorConfig; onSaved: () => void }) {
  const { client, notices } = useView();
  const [token, setToken] = useState('');
  const [typed, setTyped] = useState<string>();
  const [chosen, setChosen] = useState<Partial<Record<Choice, number>>>({});
  const action = useAction();
  const { isConfigured, bearerTokenHint } = config.providers.x.credentials;
  const text = typed ?? config.queryTerms.join('\n');
  const terms = text.split('\n').filter((line) => line.trim());
  const policy = { ...config.refreshPolicy, ...chosen };
  const most = Math.max(terms.length, 1) * (policy.maxPagesPerTerm ?? 1) * PAGE_POSTS;

  const send = (changes: ChangeMonitor, done: string): void =>
    action.run(async () => {
      await client.call('monitor.configure', changes);
      setToken('');
      setTyped(undefined);
      setChosen({});
      notices.done(done);
      onSaved();
    });
  const save = (): void => {
    const credentials = token.trim() ? { bearerToken: token } : undefined;
    send({ queryTerms: terms, refreshPolicy: chosen as ChangeMonitor['refreshPolicy'], credentials }, 'Saved.');
  };
  const select = (name: Choice) => {
    const value = String(policy[name]);
    const other = name === 'maxCacheAgeMs' ? `${(Number(value) / 60_000).toLocaleString()} min` : `The top ${value}`;
    return (
      <Select<string>
        key={name}
        label={CHOICES[name].label}
        value={value}
        options={optionsOf<string>({ [value]: other, ...CHOICES[name].options })}
        onChange={(next) => setChosen({ ...chosen, [name]: Number(next) })}
      />
    );
  };
  return (
    <Form class="at-monitor-form" label="Monitor settings" onSubmit={save}>
      <Field
        label="Bearer token"
        hint="From your app in X's developer console. It stays on the server, outside the project."
      >
        {(named) => (
          <input
            {...named}
            class="at-input"
            type="password"
            autocomplete="new-password"
            placeholder={isConfigured ? `Saved (${bearerTokenHint}). Type to replace it` : 'Paste the token'}
            value={token}
            onInput={(event) => setToken(event.currentTarget.value)}
          />
        )}
      </Field>
      <Field label="Search terms" hint="One on each line. Each is matched as a phrase, in English posts.">
        {(named) => (
          <textarea
            {...named}
            class="at-input"
            required
            rows={3}
            style={{ '--rows': 3 }}
            value={text}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        )}
      </Field>
      <div class="at-monitor-choices">{(Object.keys(CHOICES) as Choice[]).map(select)}</div>
      <p class="at-hint">
        X bills for each post and author that is read. One search reads up to <strong>{plural(most, 'post')}</strong>.
      </p>
      <Failure title="Not saved" error={action.error?.replace(/^(credentials|queryTerms)\S*: /, '')} />
      <div class="at-monitor-buttons">
        <Button submit kind="primary" busy={action.busy}>
          Save
        </Button>
        {isConfigured && (
          <Button quiet onClick={() => send({ credentials: null }, 'The monitor is off.')}>
            Forget the token
          </Button>
        )}
      </div>
    </Form>
  );
}

export function MonitorFields({ onSaved }: { onSaved?: () => void }) {
  const { client } = useView();
  const { data, error, reload } = useRemote(
    () => client.call('monitor.config', {}),
    [],
    ({ event }) => event === 'monitor:configured',
  );
  const saved = (): void => {
    reload();
    onSaved?.();
  };
  if (error) return <Failure title="The monitor's settings cannot be read" error={error} retry={reload} />;
  return data ? <MonitorForm config={data} onSaved={saved} /> : <Loading>Loading…</Loading>;
}

/** The monitor's section of the Settings page. */
export function MonitorSettings() {
  return (
    <>
      <p class="at-hint">Shows the most liked posts on X for your search terms. It is off until you save a token.</p>
      <MonitorFields />
    </>
  );
}
