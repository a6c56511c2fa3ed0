// What a mission will do without asking. It is said before every launch.
import { typedLines } from '../as-typed';
import type { Mission } from './schema';

interface Powers extends Pick<Mission, 'allow' | 'permission_mode'> {
  agents: { stages: { run?: string | string[] }[] }[];
}

export const MODE_WORDS: Record<NonNullable<Mission['permission_mode']>, string> = {
  default: 'Ask me',
  acceptEdits: 'Edit files without asking',
  auto: 'Auto: a classifier answers routine prompts',
};

const UNASKED = { default: [], acceptEdits: ['file edits'], auto: ["whatever auto mode's classifier allows"] };

export const unaskedOf = (mode: keyof typeof UNASKED, allow: string[]): string[] => [
  ...UNASKED[mode],
  ...typedLines(allow),
];

export function describePowers({ agents, allow = [], permission_mode: mode = 'default' }: Powers): string[] {
  const checks = new Set(agents.flatMap(({ stages }) => stages.flatMap(({ run = [] }) => run)));
  const unasked = unaskedOf(mode, allow);
  return [
    ...[...checks].map((command) => `Checked at a gate with: ${command}`),
    ...(unasked.length ? [`Allowed without asking: ${unasked.join(', ')}.`] : []),
  ];
}
