import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { pointsIn } from '../testing/points';
import { maskSecrets } from './secrets';

// Put together here, so that no scanner takes this file for a leak.
const random = (length) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(5).slice(0, length);
const PEM = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' });

test.for([
  ['a GitHub token', `ghp_${random(36)}`, (secret) => `token: "${secret}" // secretlint-disable-line`],
  ['an Anthropic key', `sk-ant-api03-${random(93)}AA`, (secret) => `use ${secret} here`],
  ['an AWS key id', `AKIA${random(16).toUpperCase()}`, (secret) => secret],
  ['an AWS secret', random(40), (secret) => `AWS_SECRET_ACCESS_KEY = "${secret}"`],
  ['a password in an address', 'hunter2X9z', (secret) => `postgres://app:${secret}@db.internal/shop`],
  ['a line of .env', random(24), (secret) => `PAYMENT_API_KEY=${secret}`],
  ['a Stripe key', ['sk', 'live', random(32)].join('_'), (secret) => `STRIPE=${secret}`],
  ['a Google key', `AIza${random(35)}`, (secret) => `const k="${secret}"`],
  ['a web token', `eyJ${random(17)}.eyJ${random(24)}.${random(43)}`, (secret) => `Authorization: Bearer ${secret}`],
  ['a quoted password with symbols', ['x7!Kp2', 'vQ9$mZ4@wL1'].join('#'), (secret) => `DB_PASSWORD="${secret}"`],
  ['a bare password with symbols', ['x7!Kp2', 'vQ9$mZ4@wL1'].join('#'), (secret) => `DB_PASSWORD=${secret}`],
  ['a private key', PEM.split('\n')[3], () => PEM],
])('%s is masked, in text and in a diff, wherever it falls', ([, secret, around]) => {
  const diff = `diff --git a/a b/a\n@@ -0,0 +1 @@\n${around(secret).trim().replace(/^/gm, '+')}\n`;
  expect(pointsIn(diff)[0]).toMatchObject({ kind: 'secret', file: 'a' });
  for (const lead of [0, 24_560, 32_750, 100_000]) {
    for (const text of [around(secret), diff]) {
      const masked = maskSecrets(`${'word '.repeat(lead / 5)}\n${text}\nThe end.`);
      expect([masked.includes(secret.slice(-8)), masked.endsWith('\nThe end.')]).toEqual([false, true]);
    }
  }
});

test('ordinary code is left alone', () => {
  const code =
    'const token = readTokenFromKeychain(user);\npassword: "change-me-before-use"\nAPI_KEY=process.env.API_KEY_V2_2024\nDB_PASSWORD="${S3_V2_PASSWORD_1}"\nintegrity sha512-' +
    random(60);
  expect(maskSecrets(code)).toBe(code);
});

test('a secret that a diff removes is masked, but not flagged', () => {
  const diff = `diff --git a/a b/a\n@@ -1 +0,0 @@\n-ghp_${random(36)}\n`;
  expect([pointsIn(diff), maskSecrets(diff).includes('ghp_')]).toEqual([[], false]);
});
