// Reading requests and writing answers.
import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { checkInteger, type ErrorCode, MeshkindError } from '../base/errors.js';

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

export function refusal(c: Context, status: ContentfulStatusCode, code: string, message: string): Response {
  return c.json({ error: { code, message } }, status);
}

export function failure(error: Error, c: Context): Response {
  const code = error instanceof MeshkindError ? error.code : undefined;
  return refusal(c, (code && STATUSES[code]) ?? 500, code ?? 'INTERNAL', error.message);
}

export function sizeLimit(maxSize: number, advice: string): MiddlewareHandler {
  const message = `the request is past the limit of ${maxSize / 2 ** 20} MB; ${advice}`;
  const onError = (c: Context) => {
    // The rest of the body is not read, so the connection cannot carry another request.
    c.header('Connection', 'close');
    return refusal(c, 413, 'TOO_LARGE', message);
  };
  return bodyLimit({ maxSize, onError });
}

/** The `top` parameter, if there is one. */
export function topOf(c: Context): number | undefined {
  const text = c.req.query('top');
  const top = text === undefined ? undefined : Number(text);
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
