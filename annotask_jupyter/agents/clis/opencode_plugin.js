// An opencode plugin that reports a terminal's session to Annotask, in the shapes of Claude Code's hooks.
export const Annotask = async (_context, { url, keyVariable }) => {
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
      const prompt = parts.find((part) => part.type === 'text')?.text;
      if (!subagents.has(sessionID)) report('user-prompt-submit', sessionID, { prompt });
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
