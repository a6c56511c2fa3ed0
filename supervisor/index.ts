// All that is public. The linter keeps the rest of this folder private.
export type { SupervisorOptions } from './basics';
export { systemClock } from './clock';
export { Supervisor } from './supervisor';
export { ProblemList } from './problem-list';
