// The diff that a gate shows. Only its content makes a file binary: an attribute would hide text from the operator.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Git } from './git';
import { diffTree } from './trees';

/** git has no switch that turns attributes off, so `work` gets an empty repository that reads the same objects. */
async function withoutAttributes<T>(git: Git, work: (plain: Git) => Promise<T>): Promise<T> {
  const facts = await git.text(['rev-parse', '--show-object-format', '--git-path', 'objects']);
  const [format = '', objects = ''] = facts.split('\n');
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'agenticos-diff-'));
  try {
    await git.text(['init', '-q', '--bare', '--template=', `--object-format=${format}`, dir]);
    const env = { GIT_DIR: dir, GIT_OBJECT_DIRECTORY: path.resolve(git.dir, objects), GIT_ATTR_NOSYSTEM: '1' };
    return await work(git.with({ dir, env, config: [`core.attributesFile=${path.join(dir, 'none')}`] }));
  } finally {
    fs.rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function diffBetween(git: Git, from: string, to: string, maxBytes: number): Promise<string> {
  const diffWith = (each: Git): Promise<string> => diffTree(each, ['-p', '-M', '--full-index', from, to], maxBytes);
  const diff = await diffWith(git);
  return /^Binary files /m.test(diff) ? withoutAttributes(git, diffWith) : diff;
}
