// An opencode plugin that reports a terminal's session to Annotask, in the shapes of Claude Code's hooks.
import { readFile } from 'node:fs/promises';

export const Annotask = async ({ client }, options) => {
  const { url, keyVariable, agent, model, promptFile } = options;
  let firstPrompt = promptFile && (await readFile(promptFile, 'utf8'));
  if (firstPrompt && options.session) {
    // opencode drops a prompt that comes with a session. It answers only once its plugins have loaded.
    const [providerID, ...modelID] = model.split('/');
    const chosen = model ? { providerID, modelID: modelID.join('/') } : undefined;
    const body = { agent, model: chosen, parts: [{ type: 'text', text: options.prompt }] };
    client.session.promptAsync({ path: { id: options.session }, body });
  }
  const subagents = new Set();
  let sending = Promise.resolve();
  const report = (name, session, fields) => {
    const whose = subagents.has(session) ? { agent_id: session } : { session_id: session };
    const request = () => ({
      method: 'POST',
      headers: { Authorization: `Bearer ${process.env[keyVariable]}` },
      body: JSON.stringify({ ...whose, ...fields }),
      signal: AbortSignal.timeout(5000),
    });
    sending = sending.then(() => fetch(url + name, request())).catch(() => {});
  };
  return {
    'chat.message': async ({ sessionID }, { parts }) => {
      const said = parts.find((part) => part.type === 'text');
      if (firstPrompt && said?.text === options.prompt) [said.text, firstPrompt] = [firstPrompt, ''];
      if (!subagents.has(sessionID)) report('user-prompt-submit', sessionID, { prompt: said?.text });
    },
    'tool.execute.after': async ({ sessionID, tool, args }) =>
      report('post-tool-use', sessionID, { tool_name: tool, tool_input: { file_path: args?.filePath } }),
    event: async ({ event: { type, properties } }) => {
      const session = properties.sessionID;
      if (type === 'session.created' && properties.info.parentID) subagents.add(session);
      if (type === 'session.idle' && !subagents.has(session)) report('stop', session);
      if (type === 'permission.asked') report('permission-request', session, { tool_name: properties.permission });
      if (type === 'question.asked') report('permission-request', session, { tool_name: 'question' });
      if (type === 'permission.replied' || type === 'question.replied') report('pre-tool-use', session);
    },
  };
};
