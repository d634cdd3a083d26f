// The map itself: dots, pictures, and the lasso.
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { press, useSize } from '../../hooks.js';
import { Button } from '../../parts/button.js';
import { Picture } from '../../parts/picture.js';
import { TileFace } from '../../parts/tile.js';
import { select, selection, shown } from '../../state/filter.js';
import { remembered } from '../../state/remembered.js';
import { openMesh } from '../../state/route.js';
import type { Places } from './layout.js';
import { colourOf, drawPoints, PICTURE_SIDE, type Point, pictured, pointAt } from './points.js';

/** `x` and `y` are the place in the middle. */
const WHOLE = { x: 0.5, y: 0.5, zoom: 1 };
const MOST_ZOOM = 60;
const ZOOM_STEP = 1.5;
/** In pixels. */
const MARGIN = 56;
const PAN_STEP = 80;
const LEAST_DRAG = 5;
const WHEEL_A_DOUBLING = 300;

const savedCamera = remembered('camera', WHOLE);

function moveCamera(move: (camera: typeof WHOLE) => typeof WHOLE): void {
  savedCamera.value = move(savedCamera.value);
}

export function MapSurface({ places, showsPictures }: { places: Places; showsPictures: boolean }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height } = useSize(canvas);
  const camera = savedCamera.value;
  const [lasso, setLasso] = useState<number[][]>();
  const [hovered, setHovered] = useState<Point>();
  const isPanning = useRef(false);
  const [across, down] = [width, height].map((side) => Math.max(1, side - 2 * MARGIN));
  const [rows, selectedIds] = [shown.value, selection.value];

  const points = useMemo(() => {
    const byId = new Map(rows.map((row) => [row.id, row]));
    // The places come shuffled, so the pictures are a fair sample.
    return [...places].flatMap(([id, place]): Point[] => {
      const row = byId.get(id);
      const x = width / 2 + (place[0] - camera.x) * across * camera.zoom;
      const y = height / 2 + (place[1] - camera.y) * down * camera.zoom;
      return row && x >= 0 && x <= width && y >= 0 && y <= height ? [{ row, x, y }] : [];
    });
  }, [places, rows, camera, width, height, across, down]);
  const pictures = useMemo(() => (showsPictures ? pictured(points) : []), [points, showsPictures]);
  useLayoutEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    [element.width, element.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const context = element.getContext('2d') as CanvasRenderingContext2D;
    context.scale(devicePixelRatio, devicePixelRatio);
    drawPoints(context, points, selectedIds);
  }, [points, selectedIds, width, height]);

  const pan = (right: number, below: number) =>
    moveCamera(({ x, y, zoom }) => ({ x: x + right / across / zoom, y: y + below / down / zoom, zoom }));
  const zoomBy = (factor: number, [atX, atY] = [width / 2, height / 2]) =>
    moveCamera(({ x, y, zoom }) => {
      const next = Math.max(1, Math.min(MOST_ZOOM, zoom * factor));
      const shift = 1 / zoom - 1 / next;
      if (next === 1) return WHOLE;
      return { x: x + ((atX - width / 2) / across) * shift, y: y + ((atY - height / 2) / down) * shift, zoom: next };
    });
  const placeOf = ({ offsetX, offsetY }: MouseEvent): [number, number] => [offsetX, offsetY];
  const under = (event: MouseEvent) =>
    pictures.find(
      ({ x, y }) => Math.max(Math.abs(x - event.offsetX), Math.abs(y - event.offsetY)) < PICTURE_SIDE / 2,
    ) ?? pointAt(points, placeOf(event));
  const outline = lasso && `M${lasso.join('L')}Z`;

  const onPointerDown = (event: PointerEvent) => {
    canvas.current?.setPointerCapture(event.pointerId);
    isPanning.current = event.button !== 0 || event.altKey || !event.isPrimary;
    setLasso(isPanning.current ? undefined : [placeOf(event)]);
    setHovered(undefined);
  };
  const onPointerMove = (event: PointerEvent) => {
    if (isPanning.current) event.isPrimary && pan(-event.movementX, -event.movementY);
    else if (event.buttons === 0) setHovered(under(event));
    else setLasso((path) => path && [...path, placeOf(event)]);
  };
  const onPointerUp = (event: PointerEvent) => {
    isPanning.current = false;
    setLasso(undefined);
    if (!lasso) return;
    const isClick = lasso.every(([x, y]) => Math.hypot(x - lasso[0][0], y - lasso[0][1]) < LEAST_DRAG);
    const [probe, path] = [new OffscreenCanvas(1, 1).getContext('2d'), new Path2D(outline)];
    const caught = isClick
      ? [under(event) ?? []].flat()
      : points.filter(({ x, y }) => probe?.isPointInPath(path, x, y));
    select(
      caught.map(({ row }) => row),
      event.shiftKey ? selectedIds : undefined,
    );
  };
  const keys = {
    ArrowLeft: () => pan(-PAN_STEP, 0),
    ArrowRight: () => pan(PAN_STEP, 0),
    ArrowUp: () => pan(0, -PAN_STEP),
    ArrowDown: () => pan(0, PAN_STEP),
    ...{ '+': () => zoomBy(ZOOM_STEP), '=': () => zoomBy(ZOOM_STEP), '-': () => zoomBy(1 / ZOOM_STEP) },
    Enter: () => select(points.map(({ row }) => row)),
  };

  return (
    <div class="map-frame">
      <canvas
        ref={canvas}
        class="map"
        tabIndex={0}
        aria-label="Map of the collection; arrow keys move, plus and minus zoom, Enter selects all in sight"
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        onPointerLeave={() => setHovered(undefined)}
        onDblClick={(event) => under(event) && openMesh(under(event)?.row.id)}
        onContextMenu={(event) => event.preventDefault()}
        onWheel={(event) => {
          event.preventDefault();
          setHovered(undefined);
          zoomBy(2 ** (-event.deltaY / WHEEL_A_DOUBLING), placeOf(event));
        }}
        onKeyDown={(event) => press(keys, event)}
      />
      {pictures.map(({ row, x, y }) => (
        <span
          key={row.id}
          class={selectedIds.size > 0 && !selectedIds.has(row.id) ? 'pin faded' : 'pin'}
          style={{ translate: `${x}px ${y}px`, width: `${PICTURE_SIDE}px`, '--colour': colourOf(row) }}
        >
          <Picture mesh={row} />
        </span>
      ))}
      <svg class="lasso" aria-hidden="true">
        <path d={outline} />
      </svg>
      {hovered && (
        <div
          class={`tile peek ${hovered.x > width / 2 ? 'left' : ''} ${hovered.y > height / 2 ? 'above' : ''}`}
          style={{ left: `${hovered.x}px`, top: `${hovered.y}px` }}
        >
          <TileFace mesh={hovered.row} />
        </div>
      )}
      <p class="caption wide-only">
        Drag round meshes to select them. Scroll to zoom, and drag with the right button to move.
      </p>
      <div class="zoom">
        <Button icon="plus" title="Zoom in" onClick={keys['+']} />
        <Button icon="minus" title="Zoom out" onClick={keys['-']} />
        <Button icon="fit" title="Show all" onClick={() => moveCamera(() => WHOLE)} />
      </div>
    </div>
  );
}
