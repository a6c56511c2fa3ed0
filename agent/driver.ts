// The process behind a worker whose program has no hooks of ours. Its order comes on standard input.
import { json } from 'node:stream/consumers';
import { ProgramFailure, type DriverOrder, type DriverReport } from '../adapters/conversation';
import { messageOf } from '../shared/text';
import { logError } from '../system/log';
import { drive } from './driver/turns';

const report = (line: DriverReport): void => void process.stdout.write(`${JSON.stringify(line)}\n`);

function fail(error: unknown): void {
  const known = error instanceof ProgramFailure;
  if (!known) logError(error);
  // The app then has the guard end this process, and with it all that the program started.
  report({ end: { kind: known ? error.kind : 'failed', cause: messageOf(error).replace(/\.$/, '') } });
}

process.on('uncaughtException', fail);
json(process.stdin)
  .then((order) => drive(order as DriverOrder, report))
  .then((end) => report({ end }), fail);
