import { once } from 'node:events';
import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';
import { MeshkindError } from '../../base/errors.js';
import { unescaped } from '../../formats/source.js';

const DEFAULT_PORT = 6379;
const RETRY_MILLISECONDS = 200;
/** A server that a script has only just started gets this many tries. */
const FIRST_TRIES = 10;
/** A server that takes the connection gets this long to answer. */
export const ANSWER_MILLISECONDS = 10_000;
/** To ioredis: connect again, and repeat the command. */
const RESEND = 2;

const ADVICE: [RegExp, string][] = [
  [/NOAUTH/, 'it needs a password; put it in the URL or in MESHKIND_QUEUE_PASSWORD'],
  [/WRONGPASS|invalid password/, 'the password or the user name is wrong'],
  [/ECONNREFUSED/, 'nothing listens there; start Redis or Valkey, or check the address'],
  [/ENOTFOUND|EAI_AGAIN/, 'no host has that name; check the address'],
  [/CERT|UNABLE_TO_VERIFY/, 'its certificate is not trusted for that name; NODE_EXTRA_CA_CERTS can name its authority'],
  [
    /ECONNRESET|ETIMEDOUT|ABORT_ERR|ERR_SSL/,
    'it does not answer; check the address, and whether it is redis:// or rediss://',
  ],
  [/NOPERM|can't (run|access)/, 'its user lacks a permission; give it +@all -@dangerous on the keys meshkind:*'],
  [/\bOOM /, 'its memory is full; raise its maxmemory'],
];

/** A Redis server, known to messages by an address that has no password in it. */
export class RedisServer {
  readonly address: string;
  private readonly options: RedisOptions;

  constructor(text: string) {
    const url = URL.parse(text);
    // The text is never echoed: in a URL that does not parse, the password could be anywhere.
    if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || !/^(\/\d*)?$/.test(url.pathname + url.search + url.hash))
      throw new MeshkindError(
        'BAD_OPTION',
        'the queue must be a URL like redis://[[user]:password@]host[:port][/database], or rediss:// for TLS; write #, / and ? in a password as %23, %2F and %3F',
      );
    const host = url.hostname.replace(/^\[|\]$/g, '');
    const password = unescaped(url.password) || process.env.MESHKIND_QUEUE_PASSWORD;
    const username = unescaped(url.username);
    this.address = `${url.protocol}//${url.host}${url.pathname}`;
    this.options = {
      host,
      port: Number(url.port || DEFAULT_PORT),
      db: Number(url.pathname.slice(1)),
      // As in redis-cli, a lone word before the @ is the password.
      ...(password ? { username, password } : { password: username }),
      tls: url.protocol === 'rediss:' ? { servername: isIP(host) ? undefined : host } : undefined,
    };
  }

  failure(error: unknown): MeshkindError {
    if (error instanceof MeshkindError) return error;
    const { code, message } = error as NodeJS.ErrnoException;
    const { password } = this.options;
    const why =
      ADVICE.find(([sign]) => sign.test(`${code} ${message}`))?.[1] ??
      (password ? message.replaceAll(password, '…') : message);
    return new MeshkindError('QUEUE_FAILED', `cannot use the queue at ${this.address}: ${why}`);
  }

  /** Fails soon if the server cannot be used. Once made, the connection mends itself, and commands wait for that. */
  async connect(signal?: AbortSignal): Promise<Redis> {
    const redis = new Redis({
      ...this.options,
      maxRetriesPerRequest: null,
      retryStrategy: () => RETRY_MILLISECONDS,
      disconnectTimeout: 0,
      // The check needs INFO, which hosted servers often refuse. A command that finds the server loading is sent again.
      enableReadyCheck: false,
      reconnectOnError: ({ message }) => message.startsWith('LOADING') && RESEND,
    }).on('error', () => {});
    const deadline = AbortSignal.timeout(ANSWER_MILLISECONDS);
    for (let tries = 1; ; tries++) {
      try {
        await once(redis, 'ready', { signal: AbortSignal.any([deadline, ...(signal ? [signal] : [])]) });
        return redis;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'ECONNREFUSED' && tries < FIRST_TRIES && !deadline.aborted)
          continue;
        redis.disconnect();
        signal?.throwIfAborted();
        throw this.failure(error);
      }
    }
  }
}
