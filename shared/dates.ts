// Dates as History shows them. Making a format takes milliseconds, so each waits for its first use.

export function dateFormat(options: Intl.DateTimeFormatOptions): (at: number) => string {
  let format: Intl.DateTimeFormat | undefined;
  return (at) => (format ??= new Intl.DateTimeFormat(undefined, options)).format(at);
}

export const dayWords = dateFormat({ dateStyle: 'full' });
export const timeWords = dateFormat({ timeStyle: 'short' });
