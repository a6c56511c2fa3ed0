import { filesOf } from '../shared/diff/patch';
import { findPoints } from '../shared/diff/points';
import { findSecrets } from '../state/secrets';

export function pointsIn(patch, commands = []) {
  const steps = findPoints([...filesOf(patch)], commands, findSecrets);
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}
