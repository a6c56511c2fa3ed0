import { useEffect } from 'react';
import type { Payer } from '../../shared/payer';
import { act } from '../actions';
import { useApp } from '../store';

let asked = false;

/** Finding out who pays starts a program, so it waits until something on screen has to say. */
export function usePayer(): Payer | null {
  const payer = useApp((app) => app.payer);
  useEffect(() => {
    if (!payer && !asked) void act('refreshPayer');
    asked = true;
  }, [payer]);
  return payer;
}
