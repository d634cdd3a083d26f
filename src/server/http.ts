// Reading requests and writing answers.

import { finished } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { checkInteger, type ErrorCode, MeshkindError } from '../base/errors.js';
import { BODY_LIMITS, ByteBudget, discardRest, LEAST_SHARE, receive } from './bodies.js';
import type { Count } from './wire.js';

const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  BAD_OPTION: 400,
  NOT_FOUND: 404,
  BAD_DATASET: 409,
  TOO_LARGE: 413,
  UNKNOWN_FORMAT: 422,
  MALFORMED: 422,
  TRUNCATED: 422,
  NO_SURFACE: 422,
  UNREADABLE: 422,
};
const MOST_RESULTS = 1000;
/** A request waits this long for slow work, and is then told to ask again. */
const PATIENCE_MILLISECONDS = 500;

export function refusal(c: Context, status: ContentfulStatusCode, code: string, message: string): Response {
  return c.json({ error: { code, message } }, status);
}

export function failure(error: Error, c: Context): Response {
  const code = error instanceof MeshkindError ? error.code : undefined;
  return refusal(c, (code && STATUSES[code]) ?? 500, code ?? 'INTERNAL', error.message);
}

/** Reads a body of up to `maxSize` bytes for the route behind it. The routes behind one call share a budget. */
export function sizeLimit(maxSize: number, advice: string, limits = BODY_LIMITS): MiddlewareHandler {
  const budget = new ByteBudget(limits.budget);
  const tooLarge = `the request is past the limit of ${maxSize / 2 ** 20} MB; ${advice}`;
  return async (c: Context<{ Bindings: HttpBindings }>, next) => {
    const { incoming, outgoing } = c.env;
    const refuse = async (status: ContentfulStatusCode, code: string, message: string) => {
      if (code !== 'STALLED') await discardRest(incoming, limits);
      // Some of the body may be left, so the connection cannot carry another request.
      c.header('Connection', 'close');
      return refusal(c, status, code, message);
    };
    const room = Number(c.req.header('Content-Length') ?? maxSize);
    if (room > maxSize) return refuse(413, 'TOO_LARGE', tooLarge);
    const share = Math.min(Math.max(room, LEAST_SHARE), limits.budget / 2);
    const closed = finished(outgoing).catch(() => {});
    if (budget.waiting.size >= limits.waiting || !(await budget.take(share, closed))) {
      c.header('Retry-After', String(Math.ceil(limits.periodMilliseconds / 1000)));
      return refuse(503, 'BUSY', 'too many requests are waiting; send this one again later');
    }
    try {
      const body = await receive(incoming, room, limits);
      if (body === 'too large') return await refuse(413, 'TOO_LARGE', tooLarge);
      if (body === 'stalled') return await refuse(408, 'STALLED', 'the request stopped arriving; send it again');
      // Hono keeps promises here, whatever its types say.
      Object.assign(c.req.bodyCache, { arrayBuffer: Promise.resolve(body) });
      await next();
    } finally {
      // An answer takes memory too, until the client has it.
      outgoing.setTimeout(limits.periodMilliseconds);
      void closed.then(() => budget.giveBack(share));
    }
  };
}

/** Undefined if the body is no JSON, so that the route can say what it expects. */
export function jsonBody(c: Context) {
  return c.req.json().catch(() => undefined);
}

export function numberIn(c: Context, parameter: string): number | undefined {
  const text = c.req.query(parameter);
  return text === undefined ? undefined : Number(text);
}

/** The result of slow work if it comes soon, or else status 202 and how far the work has come. */
export async function resultOrProgress(c: Context, work: Promise<object>, progress?: () => Count | undefined) {
  const result = await Promise.race([work, setTimeout(PATIENCE_MILLISECONDS)]);
  return result ? c.json(result) : c.json(progress?.() ?? { done: 0, total: 0 }, 202);
}

/** The `top` parameter, if there is one. */
export function topOf(c: Context): number | undefined {
  const top = numberIn(c, 'top');
  checkInteger('top', top, 1, MOST_RESULTS);
  return top;
}

/** JSON in which a typed array is `{type, base64}`. Decimal numbers would take ten times as long. */
export function packedJson(c: Context, value: object): Response {
  const text = JSON.stringify(value, (_, part) =>
    ArrayBuffer.isView(part)
      ? {
          type: part.constructor.name,
          base64: Buffer.from(part.buffer, part.byteOffset, part.byteLength).toString('base64'),
        }
      : part,
  );
  return c.body(text, 200, { 'Content-Type': 'application/json' });
}

export function download(c: Context, name: string, type: string, body: string | Uint8Array): Response {
  return c.body(body as string | Uint8Array<ArrayBuffer>, 200, {
    'Content-Type': type,
    'Content-Disposition': `attachment; filename="${name}"`,
  });
}
