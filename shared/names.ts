/** Ids become file names and command arguments, so they hold no separator, space, control or leading dash. */
export const isSafeId = (id: string): boolean =>
  (/^[a-z\d][\w.-]{0,63}$/i.test(id) || /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u.test(id)) &&
  !id.includes('..') &&
  !id.endsWith('.');

export const ID_RULE = 'up to 64 letters, digits, dots, dashes and underscores, such as AGENT-01';

/** The id as it appears in file names. Two ids with one key would share files, so they are one agent. */
export function keyOf(agentId: string): string {
  const lower = agentId.toLowerCase();
  return lower.startsWith('agent-') ? lower : `agent-${lower}`;
}

export const stageRef = (agentId: string, stage: number): string => `state/outputs/${keyOf(agentId)}-stage-${stage}.md`;
export const diffRef = (agentId: string, stage: number): string => stageRef(agentId, stage).replace(/md$/, 'diff');
export const verdictRef = (agentId: string): string => `state/outputs/${keyOf(agentId)}-review.md`;
export const findingsRef = (agentId: string): string => `state/outputs/${keyOf(agentId)}-research.md`;

export interface Dependency {
  agentId: string;
  /** Null means all of the agent's work. */
  stage: number | null;
}

export const dependencyName = ({ agentId, stage }: Dependency): string => (stage ? `${agentId}:${stage}` : agentId);

/** Reads `AGENT-01` or `AGENT-01:2`. */
export function parseDependency(text: string): Dependency | null {
  const [, agentId = '', stage] = /^([^:]+)(?::\s*([1-9]\d{0,3}))?$/.exec(text.trim()) ?? [];
  return isSafeId(agentId) ? { agentId, stage: stage ? Number(stage) : null } : null;
}

export const dependenciesIn = (after: string[] = []): Dependency[] =>
  after.flatMap((text) => parseDependency(text) ?? []);
