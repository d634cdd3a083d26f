const ENCODING_BY_MARK: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** For UTF-8, or for UTF-16 if the text starts with its byte-order mark. */
export function textDecoderFor(start: Uint8Array, options?: { fatal: boolean }) {
  return new TextDecoder(ENCODING_BY_MARK[Buffer.from(start.subarray(0, 2)).toString('hex')], options);
}
