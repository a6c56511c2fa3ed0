// What the app saw of a gate's work: its own checks, and the agent's commands.
import { useEffect, useMemo, useRef, useState } from 'react';
import type { GateRef } from '../../shared/card';
import { checksAreRunning, checkWords, type Check, type Evidence } from '../../shared/evidence/evidence';
import { failingLine } from '../../shared/evidence/log';
import { changedAfterWords } from '../../shared/evidence/wording';
import { clip } from '../../shared/text';
import { noLongerStored } from '../../shared/storage';
import { act } from '../actions';
import { BusyButton } from '../ui/busy-button';
import { useNow } from '../ui/use-now';
import { useReply } from '../ui/use-reply';
import { CommandStep } from './activity';
import { madeVisible } from './visible';

const LIVE_MS = 500;
const LINES_AROUND = 400;
const LINE_CHARS = 2000;

function Log({ text, state }: { text: string; state: Check['state'] }) {
  const lines = useMemo(() => text.trimEnd().split('\n'), [text]);
  const focus = useMemo(() => (state === 'failed' ? failingLine(lines) : lines.length - 1), [lines, state]);
  const [reach, setReach] = useState(LINES_AROUND);
  const [box, mark] = [useRef<HTMLPreElement>(null), useRef<HTMLElement>(null)];
  useEffect(() => {
    if (box.current && mark.current) box.current.scrollTop = mark.current.offsetTop - box.current.clientHeight / 5;
  }, [focus, reach, box, mark]);
  const part = (from: number, to: number): string =>
    madeVisible(
      lines
        .slice(Math.max(0, from), to)
        .map((line) => `${clip(line, LINE_CHARS)}\n`)
        .join(''),
    );
  const Focus = state === 'failed' ? 'mark' : 'span';
  if (!text.trim()) return <pre>{state === 'running' ? 'It has printed nothing yet.' : 'It printed nothing.'}</pre>;
  return (
    <>
      <pre ref={box} className="log" tabIndex={0} role="log" aria-live="off" aria-label="Log">
        {part(focus - reach, focus)}
        <Focus ref={mark}>{part(focus, focus + 1)}</Focus>
        {part(focus + 1, focus + reach)}
      </pre>
      {(focus > reach || lines.length > focus + reach) && (
        <p>
          <button type="button" className="link" onClick={() => setReach(reach * 4)}>
            Show more of the log
          </button>
        </p>
      )}
    </>
  );
}

function StoredLog({ agentId, check, tick }: { agentId: string; check: Check; tick?: number }) {
  const { value } = useReply('readCheckLog', { agentId, log: check.log ?? '' }, [check.state, tick]);
  const gone = value === null && tick === undefined ? `${noLongerStored('The log')}\n` : '';
  return value !== undefined && <Log text={value || gone + check.excerpt} state={check.state} />;
}

const LiveLog = (props: { agentId: string; check: Check }) => <StoredLog {...props} tick={useNow(LIVE_MS)} />;

const TONES = { passed: 'good', failed: 'bad', queued: 'muted', running: 'muted', cancelled: 'warning' };

function CheckBox({ agentId, check }: { agentId: string; check: Check }) {
  const [chosen, setChosen] = useState<boolean | null>(null);
  const open = check.log !== null && (chosen ?? check.state !== 'passed');
  const LogOf = check.state === 'running' ? LiveLog : StoredLog;
  return (
    <div className={`command ${check.state}`}>
      <p>
        <code>{check.command}</code>
        <span className={TONES[check.state]}>
          {checkWords(check)}{' '}
          {check.log && (
            <button type="button" className="link" aria-expanded={open} onClick={() => setChosen(!open)}>
              {open ? 'Hide log' : 'Show log'}
            </button>
          )}
        </span>
      </p>
      {open && <LogOf agentId={agentId} check={check} />}
    </div>
  );
}

export function CheckList({ agentId, checks }: { agentId: string; checks: Check[] }) {
  return checks.map((check, at) => <CheckBox key={at} agentId={agentId} check={check} />);
}

/** `gate` is null once the checks can no longer be run. */
export function EvidenceView({
  agentId,
  evidence,
  gate,
}: {
  agentId: string;
  evidence: Evidence;
  gate: GateRef | null;
}) {
  const { checks, changedAfter, commands, flags, points } = evidence;
  const running = checksAreRunning(evidence);
  return (
    <div className="evidence">
      {flags.map(({ weight, text }) => (
        <p key={text} className={`box ${weight === 'failed' ? 'problem' : 'doubt'}`}>
          {madeVisible(text)}
        </p>
      ))}
      {checks.length > 0 && (
        <h3>
          Checks that AgenticOS ran
          {gate && (
            <BusyButton onPress={() => act(running ? 'cancelChecks' : 'rerunChecks', gate)}>
              {running ? 'Cancel checks' : 'Run again'}
            </BusyButton>
          )}
        </h3>
      )}
      {changedAfter.length > 0 && <p className="box doubt">{madeVisible(changedAfterWords(changedAfter))}</p>}
      <CheckList agentId={agentId} checks={checks} />
      {points.length > 0 && <h3>Worth a look</h3>}
      {points.map((text) => (
        <p key={text}>{madeVisible(text)}</p>
      ))}
      {(commands || gate) && <h3>Commands that the agent ran in this stage</h3>}
      {commands?.map((step, at) => (
        <CommandStep key={at} step={step} />
      ))}
      {(commands || gate) && !commands?.length && (
        <p className="muted">{commands ? 'None.' : 'They cannot be seen, as no AgenticOS hooks run in its session.'}</p>
      )}
    </div>
  );
}
