// Makes the lab's one HTML file. `cargo xtask lab` gives it the wasm, the images and their crates.

import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { type BuildOptions, type Plugin, build } from 'esbuild';
import { lessons } from './lessons.ts';
import { licences } from './licences.ts';

/** The fonts that our equations need, of KaTeX's twenty. */
const FONTS = /KaTeX_(Main-Regular|Main-Bold|Math-Italic|Size\d-Regular)\.woff2/;

const [out, wasm, pico, pico2, crates] = process.argv.slice(2);
if (!out || !wasm || !pico || !pico2 || !crates) {
  throw new Error('usage: tsx build/main.ts OUT.html LAB.wasm PICO.uf2 PICO2.uf2 CRATES.json');
}
/** The folder of each crate and package whose code is in the page. */
const packages = new Set(JSON.parse(readFileSync(crates, 'utf8')) as string[]);

/** The page emulates no Pico 2. Nor has it Raspberry Pi's boot ROM, which the firmware calls only to be flashed. */
const onlyPico: Plugin = {
  name: 'only-pico',
  setup(bundler) {
    const contents = 'export const rp2350 = undefined, bootromB1 = new Uint32Array();';
    bundler.onResolve({ filter: /rp2350/ }, ({ path }) => ({ path, namespace: 'left-out' }));
    bundler.onLoad({ filter: /./, namespace: 'left-out' }, () => ({ contents }));
  },
};

async function bundle(entry: string, options: BuildOptions = {}): Promise<string> {
  const common = { bundle: true, minify: true, target: 'es2023', charset: 'utf8', legalComments: 'none' } as const;
  const { outputFiles, metafile } = await build({
    ...common,
    ...options,
    entryPoints: [entry],
    write: false,
    metafile: true,
  });
  for (const path of Object.keys(metafile.inputs)) {
    const [folder] = /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path) ?? [];
    if (folder) packages.add(folder);
  }
  return outputFiles[0]?.text ?? '';
}

function packed(id: string, content: string | Buffer): string {
  return `<script type="application/gzip" id="${id}">${gzipSync(content, { level: 9 }).toString('base64')}</script>`;
}

const style = (await bundle('page/style/main.css', { external: ['*.woff2', '*.woff', '*.ttf'] })).replace(
  /@font-face\{.*?\}/g,
  (face) => {
    const [file] = FONTS.exec(face) ?? [];
    const data = file && readFileSync(`node_modules/katex/dist/fonts/${file}`, 'base64');
    return data ? face.replace(/src:[^;}]*/, `src:url(data:font/woff2;base64,${data})`) : '';
  },
);
const script = await bundle('page/main.ts');
const worker = await bundle('page/worker/main.ts', { inject: ['page/worker/buffer.ts'], plugins: [onlyPico] });

// Only our own script may run, and nothing may be fetched or sent.
const policy = [
  "default-src 'none'",
  `script-src 'sha256-${createHash('sha256').update(script).digest('base64')}' 'wasm-unsafe-eval'`,
  "worker-src blob:; connect-src data:; img-src blob: data:; font-src data:; style-src 'unsafe-inline'",
];
const head = `<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}" />\n<style>${style}</style>`;
const body = [
  lessons('../../docs/lessons'),
  packed('licences', licences(packages)),
  packed('worker', worker),
  ...Object.entries({ wasm, pico, pico2 }).map(([id, path]) => packed(id, readFileSync(path))),
  `<script>${script}</script>`,
];
const page = readFileSync('page/index.html', 'utf8');
writeFileSync(
  out,
  page.replace('<!-- head -->', () => head).replace('<!-- body -->', () => body.join('\n')),
);
