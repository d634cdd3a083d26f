// Keeps other users out.
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { refusal } from './http.js';

const SECRET_BYTES = 18;
const ADVICE = 'this server needs its token; open the whole address that meshkind serve printed';

export function randomSecret(): string {
  return randomBytes(SECRET_BYTES).toString('base64url');
}

function isSame(given: string | undefined, secret: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return given !== undefined && timingSafeEqual(digest(given), digest(secret));
}

/** The users who hold a connection from one port to another, by the text of Linux's /proc/net/tcp. */
export function usersOfConnection(table: string, from: number, to: number): number[] {
  const portOf = (address = '') => Number.parseInt(address.split(':')[1], 16);
  return table
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local, remote, state]) => portOf(local) === from && portOf(remote) === to && state === '01')
    .map((fields) => Number(fields[7]));
}

/** Only Linux tells. Root can read the meshes anyway, and relays the browser's connections under WSL. */
async function isFromOwner({ remotePort = 0, localPort = 0 }: Socket): Promise<boolean> {
  if (process.platform !== 'linux') return true;
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'utf8').catch(() => '')),
  );
  const users = usersOfConnection(tables.join(''), remotePort, localPort);
  return users.length > 0 && users.every((user) => user === 0 || user === process.getuid?.());
}

/**
 * Programs send the token as a bearer or in the address. A browser brings it once in the address, and then as a cookie.
 *
 * The address with which a browser is started stays in the process list, where every user can read it. So that one
 * holds a ticket instead, which is good for one visit.
 */
export function tokenOnly(token: string, ticket?: string): MiddlewareHandler {
  let unusedTicket = ticket;
  const takeTicket = async (c: Context<{ Bindings: HttpBindings }>) => {
    if (!unusedTicket || !isSame(c.req.query('ticket'), unusedTicket)) return false;
    const isTaken = (await isFromOwner(c.env.incoming.socket)) && unusedTicket !== undefined;
    if (isTaken) unusedTicket = undefined;
    return isTaken;
  };
  return async (c, next) => {
    // Servers on one machine share its cookies.
    const cookie = `meshkind-${new URL(c.req.url).port}`;
    const isPage = c.req.path === '/';
    if (isPage && (isSame(c.req.query('token'), token) || (await takeTicket(c)))) {
      setCookie(c, cookie, token, { httpOnly: true, sameSite: 'Lax' });
      return c.redirect('/');
    }
    const bearer = c.req.header('Authorization')?.replace(/^Bearer /i, '');
    if ([bearer, c.req.query('token'), getCookie(c, cookie)].some((given) => isSame(given, token))) return next();
    c.header('WWW-Authenticate', 'Bearer');
    return isPage ? c.text(`meshkind: ${ADVICE}.\n`, 401) : refusal(c, 401, 'UNAUTHORIZED', ADVICE);
  };
}
