import { plainEvent, type SessionProtocol } from '../session';

/** For a program that keeps no records that we can read, and shows no dialog that we can see. */
export const PLAIN_PROTOCOL: SessionProtocol = {
  parse: () => plainEvent('other', '', ''),
  format: () => ({}),
  callIdOf: () => null,
  followUsage: () => () => ({ context: null, total: 0, said: [] }),
  hasRecorded: () => true,
  hasResult: () => false,
  wasTold: () => false,
  isOwnNote: () => false,
  missingFrom: () => [],
  mainCallerOf: (session) => session,
  showsDialog: () => null,
  canBeWoken: () => false,
  wake() {},
};
