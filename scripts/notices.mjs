// Bundling strips the libraries' licences, which must travel with their code.
import fs from 'node:fs';
import path from 'node:path';
import { PDF_DATA_DIRS } from './pdf-data.mjs';

export function writeNotices(file, bundles) {
  const modules = bundles.flatMap(({ output }) => output.flatMap((chunk) => chunk.moduleIds ?? []));
  const dirs = new Set(modules.flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []));
  const notices = [...dirs].toSorted().map((dir) => {
    const { name, version, license } = JSON.parse(fs.readFileSync(path.join(dir, 'package.json'), 'utf8'));
    const texts = ['.', ...(name === 'pdfjs-dist' ? PDF_DATA_DIRS : [])].flatMap((part) =>
      fs
        .readdirSync(path.join(dir, part))
        .filter((each) => /^(licen[cs]e|notice|third_party_notices)/i.test(each))
        .map((each) => path.join(part, each)),
    );
    return [
      `${name} ${version} (${license})`,
      ...texts.map((each) => fs.readFileSync(path.join(dir, each), 'utf8')),
    ].join('\n\n');
  });
  fs.writeFileSync(file, notices.join(`\n${'-'.repeat(80)}\n`));
}
