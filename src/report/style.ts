export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f4f5f7; --card: #fff; --text: #1b1f27; --quiet: #5c6575; --rule: #dfe3e9;
  --first: #256ee6; --second: #e05016;
  font: 15px/1.45 system-ui, sans-serif;
  print-color-adjust: exact;
}
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #101216; --card: #191c22; --text: #e5e8ee; --quiet: #99a2b2; --rule: #2d323c; }
}
* { box-sizing: border-box; margin: 0; }
body { background: var(--page); color: var(--text); overflow-wrap: anywhere; }
main { display: flex; flex-wrap: wrap; gap: 16px; max-width: 1280px; margin: auto; padding: 32px min(24px, 3vw); }
main > * { flex: 1 1 100%; min-width: 0; }
h1 { font-size: 1.7rem; line-height: 1.2; margin-bottom: 4px; }
h2 { font-size: 1.1rem; }
small, footer, header p, dt, .about, .legend, .key, .corner { color: var(--quiet); }
small, footer, dt, .legend, .key { font-size: 0.82rem; }
section, dl div { background: var(--card); border: 1px solid var(--rule); border-radius: 10px; }
section { padding: 18px min(20px, 3vw); }
section.half { flex-basis: 520px; }
.about { margin: 2px 0 14px; }
.half .about { min-height: 2lh; }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(max(140px, 22%), 1fr)); gap: 8px; }
dl div { display: grid; align-content: start; padding: 10px 12px; }
dd { font-size: 1.45rem; font-weight: 600; }
dd.meaning { color: var(--quiet); font-size: 0.82rem; font-weight: 400; }
.remarks { padding: 10px 12px 10px 30px; border-left: 3px solid var(--second); background: var(--card); }
.first { --colour: var(--first); }
.second { --colour: var(--second); }
.scroll { overflow-x: auto; }

table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 10px; border-bottom: 1px solid var(--rule); }
th { color: var(--quiet); font-size: 0.82rem; font-weight: 500; }
.name { min-width: 9em; text-align: left; }
.number { text-align: right; white-space: nowrap; }

.grid { display: grid; justify-content: safe center; font-size: 11.5px; line-height: 14px; white-space: nowrap;
  grid-template-columns: max-content minmax(calc(var(--classes) * var(--least)), calc(var(--classes) * var(--cell))); }
.corner { align-self: end; padding: 0 8px 6px 0; text-align: right; font-style: italic; }
.rows, .columns { display: grid; }
.rows { grid-auto-rows: var(--cell); }
.columns { grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); }
.rows div { display: flex; align-items: center; justify-content: end; padding-right: 8px; }
.columns div { display: flex; align-items: end; justify-content: center; padding-bottom: 6px; }
.grid span { overflow: hidden; text-overflow: ellipsis; max-inline-size: min(150px, 26vw); }
.columns span { writing-mode: vertical-rl; text-orientation: sideways; rotate: 180deg; }
.map { position: relative; display: grid; outline: 1px solid var(--rule); outline-offset: -1px;
  grid-template: repeat(var(--classes), var(--cell)) / repeat(var(--classes), minmax(0, 1fr)); }
.map img { position: absolute; width: 100%; height: 100%; image-rendering: pixelated; }
.named .map { background: linear-gradient(#8882 1px, #0000 0) 0 0 / 100% var(--cell),
  linear-gradient(90deg, #8882 1px, #0000 0) 0 0 / calc(100% / var(--classes)) 100%; }
.map b { position: relative; display: grid; place-content: center; font-weight: 500;
  font-size: clamp(7px, min(var(--cell) / 2.4, 30vw / var(--classes)), 16px); }
.map .strong { color: #fff; }
.band { position: relative; grid-column: 1 / -1; display: grid; }
.map :is(b, i):hover { outline: 1px solid var(--text); }
.legend, .legend span { display: flex; align-items: center; justify-content: center; gap: 4px 8px; }
.legend { flex-wrap: wrap; margin-top: 12px; column-gap: 18px; white-space: nowrap; }
.legend i { width: 12px; height: 12px; margin-right: -4px; border-radius: 2px; }

.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(310px, 100%), 1fr)); gap: 16px 24px; }
.charts + .scroll { margin-top: 16px; }
.chart figcaption { display: flex; gap: 12px; align-items: baseline; }
.chart b { margin-right: auto; font-size: 0.9rem; font-weight: 600; }
.key::before { content: ''; display: inline-block; width: 14px; margin: 0 5px 3px 0; border-top: 2px solid var(--colour); }
svg { fill: var(--quiet); font-size: 11px; }
text:not([text-anchor]) { text-anchor: middle; }
circle { fill: var(--colour); }
.rule { stroke: var(--rule); }
.bar { fill: var(--first); }
.line { fill: none; stroke: var(--colour); stroke-width: 2; stroke-linejoin: round; }
.faint { stroke-width: 1.2; opacity: 0.6; }

.cases { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(250px, 100%), 1fr)); gap: 12px; }
.case { padding: 10px; border: 1px solid var(--rule); border-radius: 8px; break-inside: avoid; }
.case > small { display: block; margin-top: 3px; }
.pair { display: flex; gap: 10px; margin-bottom: 8px; text-align: center; }
.pair figure { flex: 1; min-width: 0; }
.pair img, .blank { display: grid; place-content: center; width: min(128px, 100%); aspect-ratio: 1; margin: auto; }
.pair figcaption > *, .share bdi { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.share small { flex: none; }
.share bdi { margin-right: auto; }
.cases + h3 { margin: 18px 0 6px; font-size: 1rem; }
.share { align-items: baseline; display: flex; justify-content: space-between; gap: 8px; margin-top: 3px; padding: 1px 6px;
  border-left: 3px solid var(--colour); font-size: 0.9rem; white-space: nowrap;
  background: linear-gradient(90deg, color-mix(in srgb, var(--colour) 28%, #0000) var(--share), #8881 0); }
`;
