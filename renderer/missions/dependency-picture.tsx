import type { MemberView } from '../../shared/mission/views';
import { dependencyName, keyOf } from '../../shared/names';
import { clip } from '../../shared/text';

const BOX = { width: 190, height: 46, gapX: 80, gapY: 12 };

interface Place {
  x: number;
  y: number;
}

const blockers = ({ after, stage }: MemberView): string =>
  after
    .filter(({ met, before }) => !met && before === (stage || 1))
    .map(dependencyName)
    .join(', ');

export function memberWords(member: MemberView, paused: boolean): string {
  const stage = `stage ${member.stage} of ${member.totalStages}`;
  const words = {
    blocked: `${member.stage > 1 ? `stage ${member.stage} waits for` : 'blocked by'} ${blockers(member) || 'a conflict'}`,
    preparing: 'getting ready',
    queued: paused ? 'paused' : 'queued',
    manual: 'ready for your terminal',
    working: member.stage ? `working, ${stage}` : 'starting',
    'at-gate': `at its gate, ${stage}`,
    'needs-you': `needs you, ${stage}`,
    paused: 'paused',
    halted: 'halted',
    done: 'complete',
  };
  return member.asking ? 'asks for permission' : words[member.state];
}

/** Each agent stands one column to the right of all that it comes after. Where two wait for each other, the earlier wait counts. */
function positions(members: MemberView[]): Map<string, Place> {
  const byKey = new Map(members.map(({ agentId }) => [keyOf(agentId), new Set<string>()]));
  function follows(key: string, other: string): boolean {
    // Grows as it is walked.
    const reached = new Set([key]);
    for (const each of reached) for (const next of byKey.get(each) ?? []) reached.add(next);
    return reached.has(other);
  }
  const links = members.flatMap(({ agentId, after }) => after.map((other) => ({ ...other, key: keyOf(agentId) })));
  for (const { key, agentId, before } of links.toSorted((a, b) => a.before - b.before))
    if (before === 1 || !follows(keyOf(agentId), key)) byKey.get(key)?.add(keyOf(agentId));
  const depths = new Map<string, number>();
  function depthOf(key: string): number {
    const depth = depths.get(key) ?? Math.max(-1, ...[...(byKey.get(key) ?? [])].map(depthOf)) + 1;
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

/** One that points back runs lower, so that it does not lie on the one that points forward. */
function Arrow({ from, to, met, children }: { from: Place; to: Place; met: boolean; children: string }) {
  const way = to.x > from.x ? 1 : -1;
  const drop = BOX.height * (way > 0 ? 0.5 : 0.8);
  const [x1, x2] = way > 0 ? [from.x + BOX.width, to.x] : [from.x, to.x + BOX.width];
  const [y1, y2] = [from.y + drop, to.y + drop];
  return (
    <g className={met ? 'edge met' : 'edge'}>
      <title>{children}</title>
      <path d={`M${x1} ${y1}C${x1 + 50 * way} ${y1} ${x2 - 50 * way} ${y2} ${x2 - 7 * way} ${y2}`} />
      <polygon points={`${x2},${y2} ${x2 - 8 * way},${y2 - 4} ${x2 - 8 * way},${y2 + 4}`} />
    </g>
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
          after.map((other, index) => (
            <Arrow key={`${agentId}/${index}`} from={at(other.agentId)} to={at(agentId)} met={other.met}>
              {`Stage ${other.before} of ${agentId} comes after ${dependencyName(other)}`}
            </Arrow>
          )),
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
