// A stand-in for GitHub's API on loopback, for the real gh, and a bare repository as the remote.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';

/** gh speaks plain HTTP to this one host, and so can be sent to loopback as through a proxy. */
const PROJECT = 'http://github.localhost/acme/shop';

export async function startGithub(box, git) {
  const pulls = [];
  const repository = { id: 'R1', name: 'shop', owner: { login: 'acme' }, viewerPermission: 'WRITE' };
  function answer({ query, variables }) {
    if (query.includes('createPullRequest')) {
      pulls.push({
        ...variables.input,
        id: 'P',
        number: pulls.length + 1,
        state: 'OPEN',
        url: `${PROJECT}/pull/${pulls.length + 1}`,
      });
      return { createPullRequest: { pullRequest: { id: 'P', url: pulls.at(-1).url } } };
    }
    const defaultBranchRef = { name: 'main' };
    if (query.includes('pullRequests')) return { repository: { pullRequests: { nodes: pulls }, defaultBranchRef } };
    return { repository: { ...repository, defaultBranchRef } };
  }
  const server = http.createServer(async (request, response) => {
    const body = await text(request);
    response.writeHead(200, { 'content-type': 'application/json' });
    const pull = pulls.find(({ number }) => request.url.endsWith(`/pulls/${number}`));
    if (request.method === 'PATCH') Object.assign(pull, JSON.parse(body));
    response.end(JSON.stringify(request.url.endsWith('/graphql') ? { data: answer(JSON.parse(body)) } : (pull ?? {})));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();

  const bare = path.join(box.dir, 'remote.git');
  git('init', '-q', '--bare', '-b', 'main', bare);
  git('remote', 'add', 'origin', `${PROJECT}.git`);
  git('config', `url.${bare}.insteadOf`, `${PROJECT}.git`);
  git('push', '-q', '-u', 'origin', 'main');
  return {
    pulls,
    env: {
      GH_TOKEN: 'scripted',
      GH_HOST: 'github.localhost',
      HTTP_PROXY: `http://127.0.0.1:${server.address().port}`,
      NO_PROXY: '127.0.0.1',
    },
    remote: (...args) => execFileSync('git', args, { cwd: bare, env: box.env, encoding: 'utf8' }).trim(),
  };
}
