// Secrets that we hold ourselves, and so can mask whatever they look like.

/** Anything shorter would mask ordinary words. */
const SHORTEST = 10;

const known = new Set<string>();

export const addKnownSecret = (secret: string): void => void (secret.length >= SHORTEST && known.add(secret));

export const knownSecrets = (): ReadonlySet<string> => known;
