import type { Direction } from '../../api/generated';
import { Failure, Section } from '../common/controls';
import { fileAndLine } from '../common/format';
import type { Editor } from './editor';

interface Props {
  editor: Editor;
  directions?: Direction[];
  error?: string;
}

export function Directions({ editor, directions, error }: Props) {
  return (
    <Section title="What the agent will be told">
      <Failure title="The directions could not be worked out" error={error} />
      {directions?.length === 0 && (
        <p class="at-hint">
          Nothing yet. Move, resize or delete a block, write a note on it, or add one. Double-click a block to split it
          into its children. A move of 8 px or less does not count.
        </p>
      )}
      <ol class="at-wf-directions" aria-label="Directions">
        {directions?.map(({ number, blockId, description, file, line }) => (
          <li key={blockId}>
            <button
              type="button"
              aria-current={editor.selectedIds.value.has(blockId)}
              onClick={() => editor.reveal(blockId)}
            >
              <span class="at-wf-number">{number}</span>
              <span class="at-grow">
                {description}
                {file && (
                  <span class="at-path">
                    <bdi>{fileAndLine(file, line)}</bdi>
                  </span>
                )}
              </span>
            </button>
          </li>
        ))}
      </ol>
    </Section>
  );
}
