// `--short` runs every part of the benchmark or the stress tests at a size that only shows that it still works.
const words = process.argv.slice(2);

export const size = (full, short) => (words.includes('--short') ? short : full);

export const PARTS_CHOSEN = words.filter((word) => word !== '--short');
