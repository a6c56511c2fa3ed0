import { fork } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Supervisor, type SupervisorOptions } from '../supervisor/index';
import { agentProgram } from '../system/installation/this-copy';

export interface Demo {
  supervisor: Supervisor;
  end(): Promise<void>;
}

/** A second supervisor on a scratch folder, so that real agents stay in sight and real history stays clean. */
export function startDemo(options: SupervisorOptions): Demo {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'agenticos-demo-'));
  // The demo spends nothing unless the operator asks for a review.
  const settings = () => ({ ...options.settings(), reviewOnArrival: false, gateLimitMinutes: 0 });
  const supervisor = new Supervisor(dir, { ...options, settings });
  const started = supervisor.start();
  const { args, env } = agentProgram('demo');
  const agents = fork(args[0] ?? '', [dir], { stdio: 'ignore', execArgv: [], env: { ...process.env, ...env } });
  const exited = new Promise((resolve) => agents.once('exit', resolve).once('error', resolve));
  return {
    supervisor,
    async end() {
      agents.kill();
      await Promise.all([exited, started]);
      await supervisor.stop();
      await fs.promises.rm(dir, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
