// A mission once it has been launched.
import * as z from 'zod/mini';
import { format } from '../format';
import { BACKENDS, type BackendName } from '../payer';
import { tokenSchema } from '../records';
import { missionSchema, type Mission } from './schema';

const seatSchema = z.object({
  agentId: z.string(),
  /** `manual`: the operator runs it in a terminal. `ended`: its worker has exited, finished or not. */
  state: z.enum(['pending', 'running', 'manual', 'ended']),
  attempts: z.int(),
  costUsd: z.number(),
  error: z.nullable(z.string()),
});
export type Seat = z.infer<typeof seatSchema>;

const runSchema = z.object({
  id: tokenSchema,
  mission: missionSchema,
  /** `requested` and `refused` pass between `mission run` and the app. */
  state: z.enum(['requested', 'refused', 'running', 'paused']),
  /** Null when every agent runs in the operator's own terminals. */
  backend: z.nullable(z.enum(BACKENDS)),
  /** It continues an agent that was started elsewhere, so that agent's row and files are kept. */
  adopted: z.boolean(),
  base: z.nullable(z.string()),
  startedAt: z.number(),
  notice: z.nullable(z.string()),
  seats: z.array(seatSchema),
});
export type Run = z.infer<typeof runSchema>;
export const RUN_FORMAT = format(runSchema);

export const newRun = (id: string, mission: Mission, backend: BackendName | null, now: number): Run => ({
  id,
  mission,
  state: 'requested',
  backend,
  adopted: false,
  base: null,
  startedAt: now,
  notice: null,
  seats: mission.agents.map(({ id: agentId }) => ({
    agentId,
    state: backend ? 'pending' : 'manual',
    attempts: 0,
    costUsd: 0,
    error: null,
  })),
});

export type SeatState = 'blocked' | 'queued' | 'manual' | 'working' | 'at-gate' | 'halted' | 'done';

export interface SeatView {
  agentId: string;
  task: string;
  state: SeatState;
  /** It waits at a permission prompt. */
  asking: boolean;
  stage: number;
  totalStages: number;
  after: { agentId: string; stage: number | null; met: boolean }[];
  costUsd: number;
  error: string | null;
  hasApprovedCode: boolean;
}

export interface RunView {
  id: string;
  name: string;
  workspace: string;
  backend: BackendName | null;
  paused: boolean;
  notice: string | null;
  seats: SeatView[];
}
