// The real supervisor on a sandbox's folder, in the test's own process and with no Electron.
import { DEFAULT_SETTINGS } from '../shared/settings';
import { watchFolders } from '../state/watch';
import { Supervisor, systemClock } from '../supervisor/index';
import { until } from './sandbox';

/** Gives this process the sandbox's empty environment and scratch home. Returns a function that undoes it. */
export function enterSandbox(box) {
  const before = { ...process.env };
  const replace = (env) => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, env);
  };
  replace(box.env);
  return () => replace(before);
}

export async function supervise(box, { settings = {}, ...options } = {}) {
  const supervisor = new Supervisor(box.state, {
    demo: false,
    profile: 'test',
    clock: systemClock,
    watch: watchFolders,
    settings: () => ({ ...DEFAULT_SETTINGS, ...settings }),
    apiKey: () => box.env.ANTHROPIC_API_KEY ?? null,
    backend: () => Promise.reject(new Error('No model is set up.')),
    onChange() {},
    log() {},
    ...options,
  });
  await supervisor.start();
  const { commands } = supervisor;
  const app = {
    ...commands,
    supervisor,
    quit: () => supervisor.stop(),
    card: (id) => supervisor.cards.find((card) => card.id === id),
    mission: () => supervisor.snapshot.missions[0],
    member: (id) => app.mission()?.members.find(({ agentId }) => agentId === id),
    /** What a click on the agent's card, as it is now, would carry. */
    gateOf: (agentId) => ({ agentId, gateId: app.card(agentId).gate.id, hash: app.card(agentId).gate.hash }),
    async decide(agentId, answer = 'proceed', note = answer === 'send-back' ? 'Not like that.' : '') {
      await until(() => app.card(agentId).gate.answers.length, 30_000);
      commands.answer({ ...app.gateOf(agentId), answer, note });
    },
    preview: (choice = {}) =>
      commands.previewLanding({
        missionId: app.mission().id,
        as: 'merge',
        branch: null,
        without: [],
        squash: false,
        ...choice,
      }),
    /** Confirms the Merge dialog as it comes up. */
    async merge(choice = {}) {
      const { branch, commits } = await app.preview(choice);
      const order = { missionId: app.mission().id, as: 'merge', without: [], squash: false, title: '', ...choice };
      return commands.land({ ...order, branch, commits });
    },
    archive: () => commands.archiveMission({ missionId: app.mission().id }),
  };
  return app;
}
