import { useReducer, useState } from 'react';
import { LIMITS } from '../../shared/limits';
import {
  ACTIVITY_BYTES,
  ATTACHMENTS_BYTES,
  DISMISSED_DAYS,
  sizeWords,
  type Removable,
  type StoredKind,
} from '../../shared/storage';
import { plural } from '../../shared/text';
import { act, clearDone, confirm } from '../actions';
import { useStore } from '../store';
import { Field, typed } from '../ui/field';
import { useNear } from '../ui/use-near';
import { useReply } from '../ui/use-reply';

const AGES = [90, 30, 7, 1];

const KINDS: Record<StoredKind, [name: string, bound: string]> = {
  history: ['History', 'Never pruned unless you ask. Its entries stay even then.'],
  attachments: [
    'Attachments',
    `Up to ${sizeWords(LIMITS.stageAttachmentBytes)} a stage. Past ${sizeWords(ATTACHMENTS_BYTES)} in all, you are asked to remove some.`,
  ],
  checkLogs: ['Check logs', 'About 1 MB a check at most. They stay until you remove them.'],
  snapshots: ['Snapshots', 'Up to 1 GB an agent. They go when it is dismissed.'],
  activity: [
    'Activity logs',
    `Up to ${sizeWords(ACTIVITY_BYTES)} each. They go once the agent is dismissed or its mission archived.`,
  ],
  records: ['Records', `Cleared after Dismiss. A short note of the agent stays for ${DISMISSED_DAYS} days.`],
  appLogs: ['App logs', 'Up to 4 MB. The oldest lines go first.'],
  outputs: ['Outputs and archives', 'They stay until you delete them.'],
};

const COPIES: Record<Removable, string> = {
  history: 'copies of outputs and code',
  attachments: 'attachments',
  checkLogs: 'check logs',
};

function Kinds() {
  const [days, setDays] = useState(30);
  const [changes, lookAgain] = useReducer((count: number) => count + 1, 0);
  const cleared = useStore((store) => store.cleared);
  const { value, error } = useReply('readStorage', undefined, [changes, cleared]);
  const remove = (kind: Removable) => () =>
    confirm(
      `Remove ${COPIES[kind]} older than ${plural(days, 'day')}?`,
      'This cannot be undone. History keeps its entries, and says what is gone. Archives stay whole, and so does all that a card or a mission still needs.',
      'Remove',
      () => void act('freeSpace', { kind, days }).then(lookAgain),
    );
  const ways: Record<StoredKind, [label: string, press: () => unknown]> = {
    history: ['Remove old copies…', remove('history')],
    attachments: ['Remove old files…', remove('attachments')],
    checkLogs: ['Remove old logs…', remove('checkLogs')],
    snapshots: ['Clear finished…', clearDone],
    activity: ['Clear finished…', clearDone],
    records: ['Clear finished…', clearDone],
    appLogs: ['Show the log', () => act('openLogs')],
    outputs: ['Show the folder', () => act('openStateFolder')],
  };
  return (
    <>
      {error && <p className="bad">{error}</p>}
      {(Object.keys(KINDS) as StoredKind[]).map((kind) => (
        <div key={kind} className="action stored" role="group" aria-label={KINDS[kind][0]}>
          <div>
            <strong>{KINDS[kind][0]}</strong>
            <small>{KINDS[kind][1]}</small>
          </div>
          <span>{value ? sizeWords(value[kind]) : '…'}</span>
          <button type="button" onClick={ways[kind][1]}>
            {ways[kind][0]}
          </button>
        </div>
      ))}
      <Field label="Old means older than" hint="For the three Remove buttons.">
        <select {...typed(days, (text) => setDays(Number(text)))}>
          {AGES.map((age) => (
            <option key={age} value={age}>
              {plural(age, 'day')}
            </option>
          ))}
        </select>
      </Field>
    </>
  );
}

/** Measuring looks at every file, so it waits until the section is about to be seen. */
export function Storage() {
  const [ref, near] = useNear();
  return near ? (
    <Kinds />
  ) : (
    <p ref={ref} className="muted">
      Measuring…
    </p>
  );
}
