// Draws the submarine at each size. It lies on a 16-unit grid, so its edges fall on whole pixels.
// Run this file to redraw the installers' icons in assets/. The build draws the tray's.
import { Resvg } from '@resvg/resvg-js';
import fs from 'node:fs';
import path from 'node:path';

const assets = path.join(import.meta.dirname, '../assets');
const shape = JSON.parse(fs.readFileSync(path.join(assets, 'submarine.json'), 'utf8'));
const [GOLD, NAVY, RED] = ['#C9A94E', '#1B2838', '#D6372B'];
/** For macOS, then for Linux panels. Windows picks a size only from an .ico. */
const PNG_SIZES = { '': 16, '@2x': 32, '-panel': 48 };
const ICO_SIZES = [16, 20, 24, 32, 48];

/** Three pixels by five, so that a count stays sharp at 16 px. */
const GLYPHS = {
  1: '010110010010111',
  2: '111001111100111',
  3: '111001111001111',
  4: '101101111001001',
  5: '111100111001111',
  6: '111100111101111',
  7: '111001001010010',
  8: '111101111101111',
  9: '111101111001111',
  '+': '000010111010000',
  '!': '010010010000010',
};

const submarine = (fill) =>
  `<g fill="${fill}"><path fill-rule="evenodd" d="${shape.hull}${shape.portholes}"/><path d="${shape.fittings}"/></g>`;
const bubbles = (fill) =>
  `<g fill="${fill}"><circle cx="13.5" cy="4.5" r="1.5"/><circle cx="15" cy="1" r="1"/><circle cx="2" cy="4" r="1"/></g>`;

function badge(text, ground, ink) {
  const width = Math.max(7, text.length * 4 + 1);
  const left = 16 - width + (width - text.length * 4 + 1) / 2;
  const pixels = [...text].flatMap((char, index) =>
    [...GLYPHS[char]].map((on, at) =>
      on === '1' ? `M${left + index * 4 + (at % 3)} ${1 + Math.floor(at / 3)}h1v1h-1z` : '',
    ),
  );
  return `<rect x="${16 - width}" width="${width}" height="7" rx="1.5" fill="${ground}"/><path fill="${ink}" shape-rendering="crispEdges" d="${pixels.join('')}"/>`;
}

function png(body, size) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">${body}</svg>`;
  return new Resvg(svg, { fitTo: { mode: 'width', value: size }, font: { loadSystemFonts: false } }).render().asPng();
}

const appIcon = `<rect x=".5" y=".5" width="15" height="15" rx="3.4" fill="${NAVY}"/><g transform="translate(2.4 2.2) scale(.7)">${submarine(GOLD)}</g>`;

export function drawTrayIcons(dir) {
  const states = {
    idle: submarine(GOLD),
    working: submarine(GOLD) + bubbles('#4FA3E0'),
    error: submarine(GOLD) + badge('!', RED, '#fff'),
    idleTemplate: submarine('#000'),
    workingTemplate: submarine('#000') + bubbles('#000'),
    'needs-0': submarine(GOLD),
  };
  for (let count = 1; count <= 10; count++)
    states[`needs-${count}`] = submarine(GOLD) + badge(count > 9 ? '9+' : String(count), '#1668C7', '#fff');
  fs.mkdirSync(dir, { recursive: true });
  for (const [name, body] of Object.entries(states)) {
    for (const [suffix, size] of Object.entries(PNG_SIZES)) {
      fs.writeFileSync(path.join(dir, `${name}${suffix}.png`), png(body, size));
    }
    fs.writeFileSync(path.join(dir, `${name}.ico`), ico(body, ICO_SIZES));
  }
  fs.writeFileSync(path.join(dir, 'app.png'), png(appIcon, 128));
}

/** Both containers are a table of PNG files. */
function ico(body, sizes) {
  const images = sizes.map((size) => png(body, size));
  const table = Buffer.alloc(6 + 16 * sizes.length);
  table.writeUInt16LE(1, 2);
  table.writeUInt16LE(sizes.length, 4);
  images.reduce((offset, image, index) => {
    const at = 6 + 16 * index;
    table.set([sizes[index] % 256, sizes[index] % 256, 0, 0, 1, 0, 32, 0], at);
    table.writeUInt32LE(image.length, at + 8);
    table.writeUInt32LE(offset, at + 12);
    return offset + image.length;
  }, table.length);
  return Buffer.concat([table, ...images]);
}

function icns(types) {
  const tagged = (tag, body) => {
    const head = Buffer.from(`${tag}____`);
    head.writeUInt32BE(body.length + 8, 4);
    return Buffer.concat([head, body]);
  };
  return tagged('icns', Buffer.concat(Object.entries(types).map(([tag, size]) => tagged(tag, png(appIcon, size)))));
}

if (import.meta.main) {
  fs.writeFileSync(path.join(assets, 'icon.ico'), ico(appIcon, [16, 24, 32, 48, 64, 256]));
  fs.writeFileSync(
    path.join(assets, 'icon.icns'),
    icns({ ic11: 32, ic12: 64, ic07: 128, ic08: 256, ic09: 512, ic10: 1024 }),
  );
  fs.mkdirSync(path.join(assets, 'linux'), { recursive: true });
  for (const size of [32, 64, 128, 256, 512])
    fs.writeFileSync(path.join(assets, 'linux', `${size}x${size}.png`), png(appIcon, size));
}
