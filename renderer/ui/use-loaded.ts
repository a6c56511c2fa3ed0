import { useEffect, useEffectEvent, useState } from 'react';
import { messageOf } from '../../shared/text';

/** Loads again when `key` changes, and not at all while it is null. The signal ends when the value is no longer in use. */
export function useLoaded<T>(key: unknown, load: (signal: AbortSignal) => Promise<T>): { value?: T; error?: string } {
  const [result, setResult] = useState<{ key: unknown; signal: AbortSignal; value?: T; error?: string } | null>(null);
  const start = useEffectEvent(load);
  useEffect(() => {
    if (key === null) return undefined;
    const controller = new AbortController();
    const { signal } = controller;
    start(signal).then(
      (value) => signal.aborted || setResult({ key, signal, value }),
      (error: unknown) => signal.aborted || setResult({ key, signal, error: messageOf(error) }),
    );
    return () => controller.abort();
  }, [key]);
  return result && result.key === key && !result.signal.aborted ? result : {};
}
