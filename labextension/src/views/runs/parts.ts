/** A message as the pieces that are drawn. Any agent may have posted it, so no field is taken on trust. */
import type { Message } from '../../api/generated';
import { feedbackOf } from '../state/questions';

type Fields = Record<string, unknown>;

export interface ToolUse {
  kind: 'tool';
  id?: unknown;
  name: string;
  input?: unknown;
  summary: string;
  result?: { text: string; isError: boolean };
}

export type Part = { kind: 'text'; text: string } | { kind: 'questions'; questions: string[] } | ToolUse;

/** The fields that say what a call is about, the most telling first. */
const SUBJECTS = ['command', 'cmd', 'pattern', 'query', 'file_path', 'filePath', 'path', 'file', 'url', 'status'];

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '');
}

function callOf({ id, name, input, summary }: Fields): ToolUse {
  const subject = SUBJECTS.map((field) => (input as Fields | null)?.[field]).find((value) => typeof value === 'string');
  const short = textOf(name).replace(/^annotask_/, '');
  const given = summary === name ? '' : textOf(summary);
  // The server's summary has a path from the project's root, whose file name fits on the line.
  const shown = subject === undefined || (given && subject.endsWith(`/${given}`)) ? given : subject;
  return { kind: 'tool', id, name: short, input, summary: shown };
}

function questionsIn({ name, input, result }: ToolUse): string[] {
  if (name !== 'update_task' || result?.isError) return [];
  return feedbackOf({ questions: (input as Fields | null)?.questions }).flatMap(({ questions }) =>
    questions.map(({ text }) => text),
  );
}

export function partsOf({ role, content, blocks, toolCalls }: Message): Part[] {
  if (role === 'tool')
    return [{ kind: 'tool', name: 'result', summary: '', result: { text: content, isError: false } }];
  const parts: Part[] = [];
  if (content && !blocks?.some(({ kind }) => kind === 'text')) parts.push({ kind: 'text', text: content });
  if (!blocks?.length) parts.push(...(toolCalls ?? []).map(callOf));
  for (const block of blocks ?? []) {
    if (block.kind === 'text') parts.push({ kind: 'text', text: textOf(block.text) });
    if (block.kind === 'agent_question') parts.push({ kind: 'questions', questions: [textOf(block.label)] });
    if (block.kind === 'tool_call') parts.push(callOf(block));
    if (block.kind !== 'tool_result') continue;
    const result = { text: textOf(block.raw ?? block.summary), isError: block.isError === true };
    const call = parts.find((part): part is ToolUse => part.kind === 'tool' && part.id === block.toolUseId);
    if (call) call.result = result;
    else parts.push({ kind: 'tool', name: 'result', summary: textOf(block.summary), result });
  }
  return parts.map((part) => {
    const questions = part.kind === 'tool' ? questionsIn(part) : [];
    return questions.length ? { kind: 'questions', questions } : part;
  });
}
