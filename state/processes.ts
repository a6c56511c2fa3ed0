// A pid is given out again, on Windows within minutes, so a process is known by its pid and by when it started.
import fs from 'node:fs';
import type { ProcessRef } from '../shared/records';
import { codeOf } from './read';
import { fetchStartTimes, readStartTimes, type StartTimes } from './start-times';

/** Asking for start times takes half a second, so for this long a pid is taken to be the process that it last was. */
const TRUSTED_MS = 60_000;
/** The system's clock for start times is coarser than ours. */
const SLACK_MS = 1000;
/** A command that is over by then never asks. */
const ASK_AFTER_MS = 300;

/** Linux gives each process's start time for free. */
function ticksAtStart(pid: number): string | null {
  try {
    const fields = fs
      .readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    return fields[0] === 'Z' ? null : (fields[19] ?? null);
  } catch {
    return null;
  }
}

/**
 * For this process or its parent. Off Linux, `born` is when this process began: both were running by then,
 * and whatever gets either pid next starts later.
 */
export const processRef = (pid = process.pid): ProcessRef => ({
  pid,
  born: process.platform === 'linux' ? (ticksAtStart(pid) ?? '') : String(Math.ceil(performance.timeOrigin)),
});

function isTaken(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

let known: { at: number; times: StartTimes | null } = { at: 0, times: null };
let asking = false;

const isRecent = (time: number): boolean => Math.abs(Date.now() - time) < TRUSTED_MS;

function lives({ pid, born }: ProcessRef, refresh: () => void): boolean {
  if (process.platform === 'linux') return ticksAtStart(pid) === born;
  if (pid === process.pid) return born === processRef().born;
  if (!isTaken(pid)) return false;
  const since = Number(born);
  if (!isRecent(since) && !isRecent(known.at)) refresh();
  // Where the system would not say, or was asked too early to know this process, the pid is all there is to go by.
  return !known.times || known.at <= since || (known.times.get(pid) ?? Infinity) <= since + SLACK_MS;
}

/** May wait for another program. */
export const isAlive = (ref: ProcessRef): boolean =>
  lives(ref, () => (known = { at: Date.now(), times: readStartTimes() }));

/** Never waits, and is for callers that ask again and again: a pid in new hands is found out a moment later. */
export const seemsAlive = (ref: ProcessRef): boolean =>
  lives(ref, () => {
    if (asking) return;
    asking = true;
    setTimeout(async () => {
      known = { at: Date.now(), times: await fetchStartTimes() };
      asking = false;
    }, ASK_AFTER_MS).unref();
  });
