import { expect, test } from 'vitest';
import { commitMessage } from './landing';

const messageFor = (task, summary) => commitMessage({ task, stages: [{}] }, [{ summary, replaces: [] }]);

test('a long subject is cut after a word', () => {
  const task = 'Add a shopping cart API with add, remove and checkout endpoints, following the conventions';
  expect(messageFor(task, '')).toBe('Add a shopping cart API with add, remove and checkout endpoints…');
  expect(messageFor('x'.repeat(100), '')).toBe(`${'x'.repeat(71)}…`);
});

test("an agent's summary closes no issue, and the operator's own task may", () => {
  const summary = 'Fixed the cart. Closes #1, fixes: acme/shop#2 and resolves https://host.test/a/b/issues/3';
  expect(messageFor('Fix #4', summary)).toBe(
    'Fix #4\n\nFixed the cart. Refs #1, refs: acme/shop#2 and refs https://host.test/a/b/issues/3',
  );
});
