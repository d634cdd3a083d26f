import type { Inspection } from '../../server/wire.js';
import { number, rounded } from '../text.js';

const DEFECTS = {
  boundaryEdges: 'Open edges',
  nonManifoldEdges: 'Non-manifold edges',
  flippedFaces: 'Flipped faces',
  degenerateFaces: 'Degenerate faces',
  doubledFaces: 'Doubled faces',
} as const;

function Table({ rows, class: look }: { rows: string[][]; class?: string }) {
  return (
    <dl class={`facts ${look ?? ''}`}>
      {rows.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Facts({ facts }: { facts: Inspection }) {
  const defects = (Object.keys(DEFECTS) as (keyof typeof DEFECTS)[]).filter((name) => facts[name] > 0);
  const size = facts.box.map((side) => rounded(side)).join(' × ');
  const general: [string, string][] = [
    ['Format', facts.format],
    ['Size', facts.unitStated ? `${size} ${facts.unit}` : size],
  ];
  if (facts.triangles === 0) return <Table rows={[...general, ['Points', number(facts.vertices)]]} />;
  return (
    <>
      <Table
        rows={[
          ...general,
          ['Triangles', number(facts.triangles)],
          ['Pieces', number(facts.components)],
          ['Watertight', facts.watertight ? 'Yes' : 'No'],
        ]}
      />
      <h3>Defects</h3>
      {defects.length === 0 && <p class="quiet">None found.</p>}
      <Table class="caution" rows={defects.map((name) => [DEFECTS[name], number(facts[name])])} />
    </>
  );
}
