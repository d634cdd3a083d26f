// The papers' pictures.
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Histogram, Views } from '../../server/wire.js';
import { colourAt, HEAT } from '../colours.js';

/** Low's picture: distance across, and the absolute cosine of the normals upwards. */
export function HeatMap({ histogram: { bins, values } }: { histogram: Histogram }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [distances, angles] = bins;
  useLayoutEffect(() => {
    const image = new ImageData(distances, angles);
    const most = Math.max(...values);
    for (const [bin, share] of values.entries()) {
      const pixel = (angles - 1 - (bin % angles)) * distances + Math.floor(bin / angles);
      // Flat walls put most pairs in two rows, and the root brings out the rest.
      image.data.set([...colourAt(HEAT, Math.sqrt(share / most)), 255], 4 * pixel);
    }
    canvas.current?.getContext('2d')?.putImageData(image, 0, 0);
  }, [values, distances, angles]);
  return (
    <figure class="heat-map">
      <div class="axis up">
        <span>crossed</span>
        <span>parallel</span>
      </div>
      <canvas ref={canvas} width={distances} height={angles} aria-label="AAD histogram" />
      <div class="axis">
        <span>near</span>
        <span>far</span>
      </div>
    </figure>
  );
}

interface FeaturesProps {
  features: Views['geodesics']['features'];
  chosen: number;
  onChoose(feature: number): void;
}

/** Tabia's histograms, one for each feature point, in the colours of the distances that they count. */
export function FeatureHistograms({ features, chosen, onChoose }: FeaturesProps) {
  const most = Math.max(...features.flatMap(({ histogram }) => histogram));
  return (
    <div class="features">
      {features.map(({ histogram }, feature) => (
        <button key={feature} type="button" aria-pressed={feature === chosen} onClick={() => onChoose(feature)}>
          <svg viewBox={`0 0 ${histogram.length} 1`} preserveAspectRatio="none" aria-hidden="true">
            {histogram.map((share, bin) => (
              <rect
                key={bin}
                x={bin}
                y={1 - share / most}
                width={0.85}
                height={share / most}
                fill={`rgb(${colourAt(HEAT, (bin + 0.5) / histogram.length)})`}
              />
            ))}
          </svg>
          Point {feature + 1}
        </button>
      ))}
    </div>
  );
}
