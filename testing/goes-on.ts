import { say } from './model';
import { range } from './sandbox';

/** The next turns of a conversation that is resumed, however many it has had. */
export function goesOn(model, marker, steps) {
  const left = [...steps];
  const next = () => left.shift() ?? say('Finished.');
  model.script(
    marker,
    range(60).map(() => next),
  );
}
