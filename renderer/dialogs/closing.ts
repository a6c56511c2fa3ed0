import { useState } from 'react';
import { messageOf } from '../../shared/text';
import { set } from '../store';

export const closeDialog = (): void => set({ dialog: null });

/** Closes the dialog once `send` has worked. Until then it stays, with what was typed and why it failed. */
export function useSubmit(send: () => Promise<unknown>): [submit: () => void, failure: string | null] {
  const [state, setState] = useState<{ busy: boolean; failure: string | null }>({ busy: false, failure: null });
  function submit(): void {
    if (state.busy) return;
    setState({ busy: true, failure: null });
    send().then(closeDialog, (error: unknown) => setState({ busy: false, failure: messageOf(error) }));
  }
  return [submit, state.failure];
}
