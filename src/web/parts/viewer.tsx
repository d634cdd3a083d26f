import { useEffect, useRef, useState } from 'preact/hooks';
import { gradientOf, type Ramp } from '../colours.js';
import { type Loading, press, useSize } from '../hooks.js';
import type { createScene, Link, Picturing } from '../scene/scene.js';
import { Failure, Loaded } from './states.js';

const TURN = Math.PI / 12;
const ZOOM = 1.2;
const NO_WEBGL = new Error('this browser gives no WebGL; turn on hardware acceleration in its settings');

interface ViewerProps<Value> {
  from: Loading<Value>;
  /** Called again only when the value or `variant` changes. */
  picture(value: Value): Picturing;
  variant?: unknown;
  link?: Link;
}

/** One 3D view, which lasts while what it shows comes and goes. */
export function Viewer<Value>({ from, picture, variant, link }: ViewerProps<Value>) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [scene, setScene] = useState<ReturnType<typeof createScene>>();
  const [error, setError] = useState<Error>();
  const { width, height } = useSize(canvas);
  useEffect(() => {
    const made = import('../scene/scene.js').then(({ createScene }) => {
      try {
        return canvas.current ? createScene(canvas.current, link) : undefined;
      } catch {
        throw NO_WEBGL;
      }
    });
    made.then(setScene, setError);
    return () => void made.then((each) => each?.dispose(), setError);
  }, [link]);
  useEffect(() => void (width * height > 0 && scene?.resize(width, height)), [scene, width, height]);
  useEffect(() => void (from.value && scene?.show(picture(from.value))), [scene, from.value, variant]);

  const move = (across: number, down: number, zoom?: number) => () => scene?.move(across, down, zoom);
  const keys = {
    ...{ ArrowLeft: move(TURN, 0), ArrowRight: move(-TURN, 0), ArrowUp: move(0, TURN), ArrowDown: move(0, -TURN) },
    ...{ '+': move(0, 0, 1 / ZOOM), '=': move(0, 0, 1 / ZOOM), '-': move(0, 0, ZOOM) },
  };
  return (
    <div class={scene && from.value ? 'viewer ready' : 'viewer'}>
      <canvas
        ref={canvas}
        tabIndex={0}
        aria-label="3D view; drag, or use the arrow keys"
        onKeyDown={(event) => press(keys, event)}
      />
      {error ? (
        <Failure title="No 3D view" error={error} />
      ) : (
        <Loaded from={from} name="the mesh">
          {() => null}
        </Loaded>
      )}
    </div>
  );
}

export function Legend({ ramp, low, high }: { ramp: Ramp; low: string; high: string }) {
  return (
    <p class="legend">
      {low}
      <span style={{ background: gradientOf(ramp) }} />
      {high}
    </p>
  );
}
