import { useMemo, useState } from 'preact/hooks';
import type { LibraryPrompt } from '../../api/generated';
import { NewTerminalDialog } from '../agents/NewTerminalDialog';
import { Catalog, type Entry } from '../catalog/Catalog';
import { useFilters } from '../catalog/filters';
import { useCommands } from '../common/commands';
import { useView } from '../common/context';
import { Button } from '../common/controls';
import { useRemote } from '../common/hooks';
import { addStyles } from '../styles';
import css from '../styles/prompts.css';
import { NewPromptDialog } from './NewPromptDialog';
import { PromptDetail } from './PromptDetail';
import { useHasEdit } from './useEdit';

addStyles(css);

function Badge({ prompt: { name, source, builtinContent, proposal } }: { prompt: LibraryPrompt }) {
  const hasEdit = useHasEdit(name);
  if (hasEdit || proposal != null)
    return (
      <span class="at-badge" data-tone="attention">
        {hasEdit ? 'Unsaved' : 'Proposal'}
      </span>
    );
  if (source === 'builtin') return <span class="at-hint">Built in</span>;
  return <span class="at-badge">{builtinContent == null ? 'Yours' : 'Your version'}</span>;
}

function entryOf(prompt: LibraryPrompt): Entry & { prompt: LibraryPrompt } {
  const summary = prompt.content.trimStart().slice(0, 200).split('\n')[0];
  const subtitle = prompt.problem ?? (summary || 'Empty');
  return { id: prompt.name, title: prompt.name, subtitle, after: <Badge prompt={prompt} />, prompt };
}

/** The library of prompt templates. */
export function PromptsView() {
  const { client } = useView();
  const filters = useFilters();
  const library = useRemote(
    () => client.call('prompts.library', {}),
    [],
    ({ event }) => event === 'prompts:updated',
  );
  const search = filters.values.search?.toLowerCase() ?? '';
  const data = useMemo(
    () =>
      library.data?.filter(({ name, content }) => `${name}\n${content}`.toLowerCase().includes(search)).map(entryOf),
    [library.data, search],
  );
  const [naming, setNaming] = useState<{ content: string }>();
  const [starting, setStarting] = useState<{ template: string; variables: Record<string, string> }>();
  const [wanted, setWanted] = useState<{ id: string; focus: string }>();
  const create = (): void => setNaming({ content: '' });
  const draft = (promptName: string): void =>
    setStarting({ template: 'meta-prompt-generator', variables: { promptName } });
  useCommands('Prompts', [{ title: 'Write a new prompt', keys: 'n', run: create }]);

  return (
    <div class="at-prompts">
      <Catalog
        noun="prompt"
        entries={{ ...library, data }}
        filters={filters}
        empty={null}
        status={<span class="at-nowrap">Yours are in .annotask/prompts</span>}
        wanted={wanted}
        actions={
          <Button icon="plus" kind="primary" title="Write a new prompt" shortcut="N" onClick={create}>
            New
          </Button>
        }
        detail={({ prompt }) => (
          <PromptDetail
            prompt={prompt}
            onChanged={library.reload}
            onStart={(variables) => setStarting({ template: prompt.name, variables })}
            onDraft={() => draft(prompt.name)}
            onCopy={(content) => setNaming({ content })}
          />
        )}
      />
      {naming && (
        <NewPromptDialog
          content={naming.content}
          taken={library.data?.map(({ name }) => name) ?? []}
          onClose={() => setNaming(undefined)}
          onMade={(name, isForAgent) => {
            setNaming(undefined);
            filters.clear();
            library.reload();
            setWanted({ id: name, focus: '.at-prompt-editor' });
            if (isForAgent) draft(name);
          }}
        />
      )}
      {starting && (
        <NewTerminalDialog
          tentacleId={starting.variables.tentacleId}
          promptTemplate={starting.template}
          promptVariables={starting.variables}
          onClose={() => setStarting(undefined)}
        />
      )}
    </div>
  );
}
