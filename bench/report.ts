import { size } from '../testing/size';

export const FRAME_MS = 16.7;

const quantile = (samples, share) => samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1];
const median = (samples) => quantile(samples, 0.5);

const figure = (value) => (Math.abs(value) >= 100 ? value.toFixed(0) : value.toFixed(Math.abs(value) < 1 ? 2 : 1));

function spread(samples, unit) {
  if (samples.length > 1) return `${figure(median(samples))} (${figure(quantile(samples, 0.95))}) ${unit}`;
  return `${Number(figure(samples[0]))} ${unit}`.trim();
}

/** Each target takes the two medians, and gives the comparison, the target in words, and whether it is met. */
export const TARGETS = {
  ratio: (most) => (ours, base) => [`${(ours / base).toFixed(2)}×`, `≤ ${most}×`, ours / base <= most],
  sooner: (least) => (ours, base) => [`${figure(base / ours)}× sooner`, `≥ ${least}×`, base / ours >= least],
  above: (most) => (ours, base) => [
    `${ours < base ? '' : '+'}${figure(ours - base)}`,
    `≤ +${most}`,
    ours - base <= most,
  ],
  atMost: (most) => (ours) => ['', `≤ ${most}`, ours <= most],
  none: (ours, base) => [`${(ours / base).toFixed(2)}×`, 'none', true],
};

const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);

export function printHead(...titles) {
  console.log();
  printRow(...titles);
  printRow(...titles.map(() => '---'));
}

/** One row of Markdown, so that the docs can take the table as it is printed. */
export function report(measure, { ours, base, unit = 'ms', target }) {
  const [comparison, words, met] = target(median(ours), base && median(base));
  printRow(
    measure,
    spread(ours, unit),
    base ? spread(base, unit) : '',
    comparison,
    met ? words : `**${words}: missed**`,
  );
}

/** For rounds that each timed both sides. */
export const reportPairs = (measure, rounds, target) =>
  report(measure, { ours: rounds.map(({ ours }) => ours), base: rounds.map(({ base }) => base), target });

export function reportSizes(feature, sizes, [usual, large]) {
  printRow(feature, sizes, spread(usual, 'ms'), spread(large, 'ms'), `${(median(large) / median(usual)).toFixed(1)}×`);
}

export async function sample(count, take) {
  const samples = [];
  for (let at = 0; at < size(count, Math.min(count, 1)); at++) samples.push(await take(at));
  return samples;
}

export async function timed(action) {
  const from = performance.now();
  await action();
  return performance.now() - from;
}
