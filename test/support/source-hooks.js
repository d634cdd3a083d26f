const SOURCE = new URL('../../src/', import.meta.url).href;
const COMPILED = new URL(`../../${process.env.COMPILED_SOURCE ?? '.build'}/`, import.meta.url).href;

/** The URL of a module under src/, for a process that is started without these hooks. */
export function compiled(path) {
  return COMPILED + path;
}

export function resolve(specifier, context, nextResolve) {
  const url = specifier.startsWith('.') ? new URL(specifier, context.parentURL).href : specifier;
  return nextResolve(url.startsWith(SOURCE) ? compiled(url.slice(SOURCE.length)) : specifier, context);
}
