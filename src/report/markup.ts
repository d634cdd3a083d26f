// The report's building blocks. `html` escapes every string that is put into it.

import { html, raw } from 'hono/html';
import { spans } from '../base/arrays.js';
import { printable } from '../base/text.js';
import { STYLE } from './style.js';

export type Html = ReturnType<typeof html>;

/** Few enough to be the arguments of one call. */
const BYTES_AT_ONCE = 1 << 13;

export function pngUrl(png: Uint8Array): string {
  const pieces = spans(png.length, BYTES_AT_ONCE).map((span) => String.fromCharCode(...png.subarray(...span)));
  return `data:image/png;base64,${btoa(pieces.join(''))}`;
}

/** A user's name for something, which neither hides characters nor turns the text around it. */
export function name(text: string): Html {
  return html`<bdi>${printable(text)}</bdi>`;
}

export function section(title: string, explanation: string, body: Html | Html[], kind = ''): Html {
  return html`<section class="${kind}"><h2>${title}</h2><p class="about">${explanation}</p>${body}</section>`;
}

/** The first `names` columns hold names, and the rest numbers. */
export function table([header, ...rows]: (string | Html)[][], names = 1): Html {
  const align = (column: number) => (column < names ? 'name' : 'number');
  return html`<div class="scroll" tabindex="0"><table>
    <thead><tr>${header.map((cell, column) => html`<th scope="col" class="${align(column)}">${cell}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map((cell, column) => html`<td class="${align(column)}">${cell}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/** A whole document, which holds no script and fetches nothing. */
export async function page(title: string, body: Html, ownStyle = ''): Promise<string> {
  const whole = await html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${raw(STYLE + ownStyle)}</style>
</head>
<body><main>
${body}
</main></body>
</html>
`;
  return `${whole}`;
}
