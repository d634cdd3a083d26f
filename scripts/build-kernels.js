// Compiles the kernels to WebAssembly, and writes them and their signatures to src/kernels/binary.ts.
import { writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';
import binaryen from 'assemblyscript/binaryen';

// Warning 112 is about vectors that cross into JavaScript, and none does.
const flags = '-O3 --enable simd --runtime stub --noAssert --use abort= --initialMemory 256 --disableWarning 112';
// `npm run build -- --names` keeps function names, for profiles.
const keepNames = process.argv.includes('--names');
const written = new Map();
const { error } = await asc.main(
  [
    'src/kernels/assembly/index.ts',
    '-o',
    'kernels.wasm',
    '--bindings',
    'raw',
    ...flags.split(' '),
    ...(keepNames ? ['--debug'] : []),
  ],
  {
    stderr: process.stderr,
    writeFile: (name, contents) => written.set(name, contents),
  },
);
if (error) process.exit(1);

// Node 20 does not inline WebAssembly calls, so the kernels' small helpers are inlined here.
const kernels = binaryen.readBinary(written.get('kernels.wasm'));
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
// The compiler takes a pointer to one of the kernels' array classes for a record, and it is only an address.
const signatures = [...written.get('kernels.d.ts').matchAll(/^\s*export function (.*)$/gm)].map(
  ([, line]) => `  ${line.replace(/__Record\d+<\w+>/g, 'number')}`,
);
writeFileSync(
  'src/kernels/binary.ts',
  `// Written by scripts/build-kernels.js. The kernels' contracts are beside their code, in assembly/.
export interface KernelExports {
  memory: WebAssembly.Memory;
${signatures.join('\n')}
}

export const KERNELS_BASE64: string = '${base64}';
`,
);
