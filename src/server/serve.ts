import { once } from 'node:events';
import { access, constants } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { loadModel } from '../api/load-model.js';
import { checkInteger, MeshkindError } from '../base/errors.js';
import type { Model } from '../methods/model.js';
import { fileError } from '../node/file-error.js';
import { jobsOf } from '../node/run/options.js';
import { withLibrary } from '../node/store/library/database.js';
import { preparePageLibrary } from '../node/store/library/page-library.js';
import { createApp } from './app.js';
import type { TaskOptions } from './background/tasks.js';
import { isLoopback, sameSiteOnly } from './guard.js';
import { SERVE_DEFAULTS, type ServeOptions } from './options.js';
import { Indexer } from './state/indexer.js';
import { ServedMeshes } from './state/served-meshes.js';
import type { Folder, Site } from './state/site.js';
import { Suggester } from './state/suggester.js';
import { randomSecret, tokenOnly } from './token.js';

const MOST_UPLOAD_MEGABYTES = 2000;

async function openFolder(path: string, given: Model | undefined, options: ServeOptions, run: TaskOptions) {
  await access(path, constants.R_OK).catch((error) => {
    throw fileError(error, 'read', path);
  });
  const library = options.library === undefined ? await preparePageLibrary() : resolve(options.library);
  await withLibrary(library, true, () => {});
  const collection = new ServedMeshes(resolve(path), library);
  const suggester = new Suggester(collection, run, given);
  const indexer = new Indexer(collection, run, {
    onLoaded: () => void suggester.refresh(),
    onSkipped: (skipped) => options.onSkipped?.(skipped),
    onProblem: (message) => options.onWarning?.(message),
  });
  return { collection, indexer, suggester } satisfies Folder;
}

/** Without a `port`, it takes any free one if the usual one is in use. */
async function listen(server: Server, host: string, port?: number): Promise<void> {
  try {
    await once(server.listen(port ?? SERVE_DEFAULTS.port, host), 'listening');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'EADDRINUSE' && port === undefined) return listen(server, host, 0);
    const why = code === 'EADDRINUSE' ? `port ${port} is in use` : message;
    throw new MeshkindError('UNWRITABLE', `cannot listen on ${host}: ${why}; choose another --port or --host`);
  }
}

/**
 * Serves a folder, a model or both until the process ends. The `url` holds the token, if there is one. `browserUrl` does
 * not, and may be given to a browser as an argument.
 */
export async function serve(path: string | undefined, options: ServeOptions) {
  const { host = SERVE_DEFAULTS.host, port, allowHost = [], maxUpload = SERVE_DEFAULTS.maxUpload } = options;
  if (path === undefined && options.model === undefined)
    throw new MeshkindError('BAD_OPTION', 'give a folder of meshes, or a model with --model');
  checkInteger('the port', port, 0, 65535);
  checkInteger('the upload limit', maxUpload, 1, MOST_UPLOAD_MEGABYTES);
  const isPublic = !isLoopback(host);
  if (isPublic && options.token === false)
    throw new MeshkindError('BAD_OPTION', `other machines can reach ${host}, so it needs a token; drop --no-token`);
  const { seed, parts, units, timeLimit, cache, cacheMegabytes } = options;
  // Plain data, which can cross to another thread.
  const run = { jobs: jobsOf(options), seed, parts, units, timeLimit, cache, cacheMegabytes };

  const given =
    options.model === undefined ? undefined : { file: options.model, model: await loadModel(options.model) };
  const folder = path === undefined ? undefined : await openFolder(path, given?.model, options, run);
  const site: Site = { folder, given, maxUploadBytes: maxUpload * 2 ** 20, options: run };
  const token = options.token === false ? undefined : options.token || randomSecret();
  const ticket = randomSecret();
  const names = isPublic ? [host, hostname(), ...allowHost] : allowHost;
  const app = createApp(site, [sameSiteOnly(names, isPublic), ...(token ? [tokenOnly(token, ticket)] : [])]);

  const server = createServer(getRequestListener(app.fetch));
  await listen(server, host, port);
  await folder?.indexer.start().catch((error) => {
    server.close().closeAllConnections();
    throw error;
  });
  const name = ['', '0.0.0.0', '::'].includes(host) ? hostname() : isIPv6(host) ? `[${host}]` : host;
  const page = `http://${name}:${(server.address() as AddressInfo).port}/`;
  return {
    url: token ? `${page}?${new URLSearchParams({ token })}` : page,
    browserUrl: token ? `${page}?ticket=${ticket}` : page,
    library: folder?.collection.library ?? null,
  };
}
