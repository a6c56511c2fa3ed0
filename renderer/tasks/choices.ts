// What is chosen in the New task dialog, apart from its text.
import type { ProjectSettings } from '../../shared/projects';
import { formDraft } from '../drafts';

export interface Choices {
  /** Left out for the last project used. */
  folder?: string;
  runner?: string;
  planFirst?: boolean;
  /** Settings that are typed and not yet saved, and the project that they are for. */
  edited?: { root: string | null; settings: ProjectSettings };
}

export const draft = formDraft<Choices>('task-choices');
export const choose = (change: Choices): void => draft.write({ ...draft.read(), ...change });

export const settingsFor = ({ edited }: Choices, saved: { root: string | null; settings: ProjectSettings }) =>
  edited && edited.root === saved.root ? edited.settings : saved.settings;
