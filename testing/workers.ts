// Vitest's `test`, with the real supervisor, real workers and the scripted model, and no window.
import { vi } from 'vitest';
import { callsOf } from '../shared/attention';
import { test as base } from './each-sandbox';
import { oneGate } from './mission';
import { aos, startModel } from './model';
import { CLAUDE, until } from './sandbox';
import { supervise } from './supervised';

vi.setConfig({ testTimeout: 120_000 });

export const start = (agent_id) => aos('start', { agent_id });
/** Marks the script of a mission's agent. */
export const as = (id) => `You are ${id},`;
export const soon = (check) => until(check, 60_000);

export const test = base.extend({
  /** `told` has the title of each notification that is due, once. */
  scene: async ({ box }, provide) => {
    const model = await startModel();
    const setEnv = (values) => [box.env, process.env].forEach((env) => Object.assign(env, values));
    setEnv({
      ANTHROPIC_BASE_URL: model.url,
      AGENTICOS_CLAUDE_PATH: CLAUDE,
      CLAUDE_CODE_OAUTH_TOKEN: 'test-login',
      CLAUDE_CODE_MAX_RETRIES: '3',
    });
    const calls = new Map();
    const onChange = ({ cards }) => cards.flatMap(callsOf).forEach(({ key, title }) => calls.set(key, title));
    const app = await supervise(box, { onChange, apiKey: () => 'sk-ours' });
    const launch = (ids, backend = 'claude', fields = {}) =>
      app.launchMission({
        mission: { name: 'Team', workspace: box.work, parallel: 1, agents: ids.map((id) => oneGate(id)), ...fields },
        backend,
      });
    await provide({ box, model, app, launch, setEnv, told: () => [...calls.values()] });
    await app.quit();
    model.close();
  },
});
