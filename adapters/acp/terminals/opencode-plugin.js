// Written by "agenticos connect opencode", and removed by "agenticos disconnect opencode".
/* global OURS */
import { execFile } from 'node:child_process';

export async function AgenticOS({ directory }) {
  // The app's own workers get their tools from the app.
  if (process.env.AGENTICOS_WORKER) return {};
  const send = (hook_event_name, session_id, fields) =>
    new Promise((resolve) => {
      const { command, args } = OURS.hook;
      execFile(command, args, { windowsHide: true }, (error, stdout) => resolve(JSON.parse((!error && stdout) || '{}')))
        .stdin.on('error', () => {})
        .end(JSON.stringify({ hook_event_name, session_id, cwd: directory, ...fields }));
    });
  const call = ({ tool, callID }, args) => ({ tool_name: tool, tool_use_id: callID, tool_input: args });
  return {
    async config(config) {
      config.mcp = { ...config.mcp, agenticos: { type: 'local', command: OURS.server, timeout: OURS.timeout } };
    },
    async 'tool.execute.before'(input, { args }) {
      const { decision, reason } = await send('BeforeTool', input.sessionID, call(input, args));
      if (decision === 'block') throw new Error(reason);
    },
    async 'tool.execute.after'(input, output) {
      const answer = await send('AfterTool', input.sessionID, { ...call(input, input.args), tool_response: output });
      const text = answer.hookSpecificOutput?.additionalContext;
      if (text && output.content) output.content.push({ type: 'text', text });
      else if (text) output.output += `\n\n${text}`;
    },
    async event({ event }) {
      if (event.type === 'session.idle')
        await send('AfterAgent', event.properties.sessionID, { stop_hook_active: true });
    },
  };
}
