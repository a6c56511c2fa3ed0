// The remembered projects. The file is in the home folder, where agents' edits are refused, and only the app writes it.
import fs from 'node:fs';
import path from 'node:path';
import { isNewerFormat } from '../shared/format';
import type { Mission } from '../shared/mission/schema';
import { PROJECTS_FORMAT, settingsFrom, type Project, type ProjectSettings } from '../shared/projects';
import { readPrivate, writePrivate } from './private-file';
import { projectOf } from './project';
import { isInside, realPath } from './read';
import { homeFile } from './home';
import { newId } from './write';

const projectsFile = (): string => homeFile('projects.json');

export const readProjects = (): Project[] => readPrivate(projectsFile(), PROJECTS_FORMAT)?.projects ?? [];

export const isInRepository = (folder: string): boolean => {
  const parent = path.dirname(folder);
  return fs.existsSync(path.join(folder, '.git')) || (parent !== folder && isInRepository(parent));
};

/** A repository is a project of its own, wherever it lies. Any other folder belongs to the nearest project above it. */
export function projectHolding(folder: string): Project | null {
  const [root, projects] = [projectOf(folder), readProjects()];
  const holders = isInRepository(realPath(folder))
    ? projects.filter((each) => each.root === root)
    : projects.filter((each) => isInside(each.root, root));
  return holders.toSorted((a, b) => b.root.length - a.root.length)[0] ?? null;
}

/** The project that holds `folder`, if the operator has confirmed its settings: those may be acted on unasked. */
export function savedProjectOf(folder: string): Project | null {
  const project = projectHolding(folder);
  return project?.confirmed ? project : null;
}

/** A damaged file is kept aside. */
function projectsToChange(): Project[] {
  try {
    return readProjects();
  } catch (error) {
    if (isNewerFormat(error)) throw error;
    fs.copyFileSync(projectsFile(), homeFile(`projects-damaged-${newId()}.json`));
    return [];
  }
}

function putFirst(folder: string, make: (root: string, before: Project | undefined) => Project): void {
  const [root, all] = [projectOf(folder), projectsToChange()];
  const before = all.find((each) => each.root === root);
  const projects = [make(root, before), ...all.filter((each) => each !== before)];
  writePrivate(projectsFile(), PROJECTS_FORMAT, { projects });
}

export const saveProject = (folder: string, settings: ProjectSettings): void =>
  putFirst(folder, (root) => ({ root, folder: realPath(folder), settings, confirmed: true }));

/** No launch changes what the operator has confirmed. */
export const learnProject = (mission: Mission): void =>
  putFirst(mission.workspace, (root, before) =>
    before?.confirmed
      ? before
      : {
          root,
          folder: realPath(mission.workspace),
          settings: settingsFrom(mission, before?.settings),
          confirmed: false,
        },
  );

export function forgetProject(root: string): void {
  writePrivate(projectsFile(), PROJECTS_FORMAT, { projects: projectsToChange().filter((each) => each.root !== root) });
}
