/** An edit of a prompt that is not saved yet. It outlasts a reload, and knows the text that it began from. */
import { useState } from 'preact/hooks';
import type { LibraryPrompt } from '../../api/generated';
import { useView } from '../common/context';
import { useDraft, useLatest } from '../common/hooks';

export interface Edit {
  text: string;
  isUnsaved: boolean;
  /** The file has changed since the edit began. */
  isOvertaken: boolean;
  type: (text: string) => void;
  save: () => Promise<void>;
  /** Saves over whatever the file holds now. */
  overwrite: () => Promise<void>;
  discard: () => void;
}

export function useHasEdit(name: string): boolean {
  return useView().workspace.drafts.get(`prompt:${name}`) !== undefined;
}

export function useEdit(prompt: LibraryPrompt): Edit {
  const { client } = useView();
  const { name } = prompt;
  // What we saved stands in for the library's copy until that has been read again.
  const latestListing = useLatest(prompt);
  const [saved, setSaved] = useState<{ content: string; listing: LibraryPrompt }>();
  const stored = saved?.listing === prompt ? saved.content : prompt.content;
  const [text, setText] = useDraft(`prompt:${name}`, stored);
  const [base, setBase] = useDraft(`prompt-base:${name}`, stored);
  const latestText = useLatest(text);

  const keep = (now: string, from: string): void => {
    setText(now === from ? undefined : now);
    setBase(now === from ? undefined : from);
  };
  const saveOver = async (expected: string): Promise<void> => {
    const { content } = await client.call('prompts.save', { prompt_id: name, content: text, expected });
    setSaved({ content, listing: latestListing.current });
    keep(latestText.current === text ? content : latestText.current, content);
  };
  return {
    text,
    isUnsaved: text !== stored,
    isOvertaken: base !== stored && text !== stored,
    type: (now) => keep(now, text === stored || now === stored ? stored : base),
    save: () => saveOver(base),
    overwrite: () => saveOver(stored),
    discard: () => keep(stored, stored),
  };
}
