// Keeps other sites out.
import { isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { refusal } from './http.js';

/** Takes a name or an address, with or without a URL's brackets. */
export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|::1|\[::1\])$/i.test(host);
}

function parsed(url: string): URL | undefined {
  return URL.canParse(url) ? new URL(url) : undefined;
}

/**
 * A foreign Host is another site's name pointed at this machine, and a foreign Origin is another site's script.
 * `names` are allowed besides loopback. A server that is `isPublic` is also reached by any of its addresses.
 */
export function sameSiteOnly(names: string[], isPublic: boolean): MiddlewareHandler {
  const allowed = new Set(names.map((name) => name.toLowerCase()));
  return async (c, next) => {
    const host = c.req.header('Host') ?? '';
    const name = parsed(`http://${host}`)?.hostname ?? '';
    if (!isLoopback(name) && !allowed.has(name) && !(isPublic && isIP(name.replace(/^\[|\]$/g, ''))))
      return refusal(c, 403, 'FORBIDDEN', 'this server does not go by that name; add it with --allow-host');
    const origin = c.req.header('Origin');
    // An image or a link sends no Origin. Another site may link to the page, but not to the API.
    const isEmbedded = c.req.path !== '/' && /-site$/.test(c.req.header('Sec-Fetch-Site') ?? '');
    if (isEmbedded || (origin !== undefined && parsed(origin)?.host !== host.toLowerCase()))
      return refusal(c, 403, 'FORBIDDEN', 'pages of other sites may not call this server');
    return next();
  };
}
