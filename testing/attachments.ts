// Small real files to attach.
import { Resvg } from '@resvg/resvg-js';

export const svg = (inside = '', colour = 'teal') =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="320" height="120"><rect width="200" height="120" fill="${colour}"/><circle cx="250" cy="60" r="50" fill="gold"/>${inside}</svg>`;

export const png = (colour = 'teal') =>
  new Resvg(svg('', colour), { font: { loadSystemFonts: false } }).render().asPng();

/** A page for each text, and a script that asks to be run on opening. */
export function pdf(...texts) {
  const pages = texts.flatMap((text, at) => {
    const content = `0 0.5 0.5 rg 20 20 260 30 re f BT /F 24 Tf 20 80 Td (${text}) Tj /S 24 Tf ( abc) Tj ET`;
    const font = (name) => `<< /Type /Font /Subtype /Type1 /BaseFont /${name} >>`;
    return [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 300 130] /Contents ${4 + at * 2} 0 R /Resources << /Font << /F ${font('Helvetica')} /S ${font('Symbol')} >> >> >>`,
      `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    ];
  });
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R /OpenAction << /S /JavaScript /JS (app.alert('run')) >> >>",
    `<< /Type /Pages /Count ${texts.length} /Kids [${texts.map((_, at) => `${3 + at * 2} 0 R`).join(' ')}] >>`,
    ...pages,
  ];
  let file = '%PDF-1.4\n';
  let index = '';
  for (const [at, object] of objects.entries()) {
    index += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  return Buffer.from(
    `${file}xref\n0 ${size}\n0000000000 65535 f \n${index}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`,
  );
}

/** Half a second of video, recorded by the window. */
export async function film(page, mimeType) {
  const bytes = await page.evaluate(async (type) => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 320, height: 120 });
    const context = canvas.getContext('2d');
    const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: type });
    const recorded = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
    recorder.start();
    for (let frame = 0; frame < 30; frame++) {
      context.fillStyle = `hsl(${frame * 10} 60% 50%)`;
      context.fillRect(0, 0, 320, 120);
      await new Promise(requestAnimationFrame);
    }
    recorder.stop();
    return [...new Uint8Array(await (await recorded).arrayBuffer())];
  }, mimeType);
  return Buffer.from(bytes);
}
