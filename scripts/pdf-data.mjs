// What pdf.js loads for some documents. The page may fetch nothing, so each file becomes a module that it can import.
import fs from 'node:fs';
import path from 'node:path';

const SOURCE = 'node_modules/pdfjs-dist';
export const PDF_DATA_DIRS = ['cmaps', 'standard_fonts', 'wasm'];

export function writePdfData(destination) {
  for (const dir of PDF_DATA_DIRS) {
    for (const name of fs.readdirSync(path.join(SOURCE, dir))) {
      const file = path.join(SOURCE, dir, name);
      if (name.endsWith('_nowasm_fallback.js')) fs.copyFileSync(file, path.join(destination, name));
      // The system's fonts stand in for all but the symbols.
      else if (/\.bcmap$|^Foxit(Symbol|Dingbats)/.test(name))
        fs.writeFileSync(
          path.join(destination, `pdf-${name}.js`),
          `export default '${fs.readFileSync(file, 'base64')}';`,
        );
    }
  }
}
