// Compiles the kernels to WebAssembly, embeds them in a module, then compiles the TypeScript and the page.
import { execSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';
import binaryen from 'assemblyscript/binaryen';

// Warning 112 is about vectors that cross into JavaScript, and none does.
const flags = '-O3 --enable simd --runtime stub --noAssert --use abort= --initialMemory 256 --disableWarning 112';
// `npm run build -- --names` keeps function names, for profiles.
const keepNames = process.argv.includes('--names');
let binary;
const { error } = await asc.main(
  ['src/kernels/assembly/index.ts', '-o', 'kernels.wasm', ...flags.split(' '), ...(keepNames ? ['--debug'] : [])],
  {
    stderr: process.stderr,
    writeFile: (_name, contents) => {
      binary = contents;
    },
  },
);
if (error) process.exit(1);

// Node 20 does not inline WebAssembly calls, so the kernels' small helpers are inlined here.
const kernels = binaryen.readBinary(binary);
kernels.setFeatures(
  binaryen.Features.MutableGlobals |
    binaryen.Features.SIMD128 |
    binaryen.Features.BulkMemory |
    binaryen.Features.BulkMemoryOpt |
    binaryen.Features.SignExt |
    binaryen.Features.NontrappingFPToInt,
);
binaryen.setOptimizeLevel(3);
binaryen.setShrinkLevel(0);
binaryen.setDebugInfo(keepNames);
binaryen.setAlwaysInlineMaxSize(200);
kernels.optimize();
const base64 = Buffer.from(kernels.emitBinary()).toString('base64');
writeFileSync('src/kernels/binary.ts', `export const KERNELS_BASE64: string = '${base64}';\n`);

rmSync('dist', { recursive: true, force: true });
try {
  execSync('tsc', { stdio: 'inherit' });
} catch {
  process.exit(1);
}
await import('./build-command.js');
await import('./build-page.js');
