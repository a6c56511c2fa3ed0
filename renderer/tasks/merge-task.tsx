import { useState } from 'react';
import { LandingDialog } from '../missions/landing-dialog';
import { get, set } from '../store';

export function MergeTask({ missionId }: { missionId: string }) {
  // As it was when the dialog opened: the task is archived before the merge answers.
  const [task] = useState(() => get().app?.missions.find(({ id }) => id === missionId));
  function close(): void {
    const inTheWay = get().app?.missions.find(({ id }) => id === missionId)?.obstacles.length;
    set({ dialog: null, ...(inTheWay ? { view: 'missions' } : {}) });
  }
  return task ? <LandingDialog mission={task} as="merge" onClose={close} /> : null;
}
