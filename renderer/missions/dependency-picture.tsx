import type { MemberView } from '../../shared/mission/views';
import { dependencyName, keyOf } from '../../shared/names';
import { clip } from '../../shared/text';

const BOX = { width: 190, height: 46, gapX: 80, gapY: 12 };

const blockers = ({ after }: MemberView): string =>
  after
    .filter(({ met }) => !met)
    .map(dependencyName)
    .join(', ');

export function memberWords(member: MemberView, paused: boolean): string {
  const stage = `stage ${member.stage} of ${member.totalStages}`;
  const words = {
    blocked: `blocked by ${blockers(member) || 'a conflict'}`,
    preparing: 'getting ready',
    queued: paused ? 'paused' : 'queued',
    manual: 'ready for your terminal',
    working: member.stage ? `working, ${stage}` : 'starting',
    'at-gate': `at its gate, ${stage}`,
    'needs-you': `needs you, ${stage}`,
    halted: 'halted',
    done: 'complete',
  };
  return member.asking ? 'asks for permission' : words[member.state];
}

/** Each agent stands one column to the right of all that it comes after. */
function positions(members: MemberView[]): Map<string, { x: number; y: number }> {
  const byKey = new Map(members.map((member) => [keyOf(member.agentId), member]));
  const depths = new Map<string, number>();
  function depthOf(key: string): number {
    const depth =
      depths.get(key) ??
      Math.max(-1, ...(byKey.get(key)?.after ?? []).map(({ agentId }) => depthOf(keyOf(agentId)))) + 1;
    depths.set(key, depth);
    return depth;
  }
  const filled: number[] = [];
  return new Map(
    [...byKey.keys()].map((key) => {
      const depth = depthOf(key);
      const row = filled[depth] ?? 0;
      filled[depth] = row + 1;
      return [key, { x: 2 + depth * (BOX.width + BOX.gapX), y: 2 + row * (BOX.height + BOX.gapY) }];
    }),
  );
}

export function DependencyPicture({ members, paused }: { members: MemberView[]; paused: boolean }) {
  const places = positions(members);
  const at = (agentId: string) => places.get(keyOf(agentId)) ?? { x: 0, y: 0 };
  const width = Math.max(...[...places.values()].map(({ x }) => x)) + BOX.width + 2;
  const height = Math.max(...[...places.values()].map(({ y }) => y)) + BOX.height + 2;
  return (
    <div className="wide" tabIndex={0}>
      <svg
        className="dependencies"
        width={width}
        height={height}
        role="img"
        aria-label={`Dependencies. ${members.map((member) => `${member.agentId}: ${memberWords(member, paused)}`).join('. ')}`}
      >
        {members.flatMap(({ agentId, after }) =>
          after.map((other, index) => {
            const [x1, y1] = [at(other.agentId).x + BOX.width, at(other.agentId).y + BOX.height / 2];
            const [x2, y2] = [at(agentId).x, at(agentId).y + BOX.height / 2];
            return (
              <g key={`${agentId}/${index}`} className={other.met ? 'edge met' : 'edge'}>
                <path d={`M${x1} ${y1}C${x1 + 50} ${y1} ${x2 - 50} ${y2} ${x2 - 7} ${y2}`} />
                <polygon points={`${x2},${y2} ${x2 - 8},${y2 - 4} ${x2 - 8},${y2 + 4}`} />
              </g>
            );
          }),
        )}
        {members.map((member) => (
          <g
            key={member.agentId}
            className={`node ${member.asking ? 'at-gate' : member.state}`}
            transform={`translate(${at(member.agentId).x} ${at(member.agentId).y})`}
          >
            <rect width={BOX.width} height={BOX.height} rx={7} />
            <text x={10} y={19}>
              {clip(member.agentId, 20)}
            </text>
            <text x={10} y={36} className="detail">
              {clip(memberWords(member, paused), 28)}
            </text>
          </g>
        ))}
      </svg>
    </div>
  );
}
