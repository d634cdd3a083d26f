const [LEFT, RIGHT, TOP, BOTTOM] = [56, 520, 16, 280];
const COLOURS = ['#1f6fb2', '#c8551b', '#222222'];

/** An SVG of named lines. Each axis is [title, largest value, tick step], and starts at 0. */
export function lineChart(lines, { x: [xTitle, xMost, xStep], y: [yTitle, yMost, yStep] }) {
  const x = (value) => (LEFT + ((RIGHT - LEFT) * value) / xMost).toFixed(1);
  const y = (value) => (BOTTOM - ((BOTTOM - TOP) * value) / yMost).toFixed(1);
  const ticks = (most, step) => Array.from({ length: most / step + 1 }, (_, index) => index * step);
  const marks = lines.flatMap(({ name, points }, index) => [
    `<polyline points="${points.map(([a, b]) => `${x(a)},${y(b)}`).join(' ')}" fill="none" stroke="${COLOURS[index]}" stroke-width="2"/>`,
    ...points.map(([a, b]) => `<circle cx="${x(a)}" cy="${y(b)}" r="3.5" fill="${COLOURS[index]}"/>`),
    `<text x="${x(points.at(-1)[0])}" y="${y(points.at(-1)[1])}" dx="8" dy="${points.length > 1 ? 4 : 14}" text-anchor="start" fill="${COLOURS[index]}">${name}</text>`,
  ]);
  return `${[
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 324" width="600" font-family="sans-serif" font-size="13" text-anchor="middle">',
    `<title>${yTitle} against ${xTitle}</title>`,
    '<rect width="600" height="324" fill="white"/>',
    ...ticks(yMost, yStep).map(
      (tick) =>
        `<path d="M${LEFT} ${y(tick)}H${RIGHT}" stroke="#ddd"/><text x="${LEFT - 14}" y="${y(tick)}" dy="4">${tick}</text>`,
    ),
    ...ticks(xMost, xStep).map((tick) => `<text x="${x(tick)}" y="${BOTTOM + 18}">${tick}</text>`),
    `<text x="${x(xMost / 2)}" y="${BOTTOM + 38}">${xTitle}</text>`,
    `<text transform="translate(18 ${y(yMost / 2)}) rotate(-90)">${yTitle}</text>`,
    ...marks,
    '</svg>',
  ].join('\n')}\n`;
}
