// An orbiting view of meshes. This file brings three.js, and loads only when a view is first shown.
import * as three from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { ShownMesh } from '../../server/wire.js';
import { type Layer, markersOf, meshOf } from './objects.js';

export interface Picturing {
  layers: Layer[];
  /** Vertices of the first layer to mark, and which of those stands out. */
  markers?: { vertices: number[]; chosen: number };
}

/** Views that are given one of these turn together. */
export type Link = Set<(camera: three.PerspectiveCamera, target: three.Vector3) => void>;

const FIELD_OF_VIEW = 30;
/** As in the thumbnails. */
const EYE = [0.56, 0.46, 0.8];
const MARGIN = 1.08;

export function createScene(canvas: HTMLCanvasElement, link: Link = new Set()) {
  const renderer = new three.WebGLRenderer({ canvas, antialias: true, alpha: true });
  const camera = new three.PerspectiveCamera(FIELD_OF_VIEW, 1, 0.05, 50);
  const controls = new OrbitControls(camera, canvas);
  [controls.minDistance, controls.maxDistance] = [0.3, 15];
  const content = new three.Group();
  const lamp = new three.DirectionalLight(0xffffff, 2.1);
  lamp.position.set(-0.38, 0.72, 0.58);
  camera.add(lamp, lamp.target);
  const scene = new three.Scene().add(camera, content, new three.AmbientLight(0xffffff, 0.95));
  let framed: ShownMesh | undefined;
  let frame = 0;

  const draw = () => {
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      renderer.render(scene, camera);
    });
  };
  const follow = (leader: three.PerspectiveCamera, target: three.Vector3) => {
    camera.position.copy(leader.position);
    camera.quaternion.copy(leader.quaternion);
    controls.target.copy(target);
    draw();
  };
  link.add(follow);
  controls.addEventListener('change', () => {
    for (const each of link) each(camera, controls.target);
  });
  const clear = () => {
    for (const child of content.children as three.Mesh<three.BufferGeometry, three.MeshLambertMaterial>[])
      for (const part of [child.geometry, child.material, child.material.map]) part?.dispose();
    content.clear();
  };

  return {
    /** The camera stays where it is if the first shape is the same. */
    show({ layers, markers }: Picturing) {
      const [{ shape }] = layers;
      const meshes = layers.map(meshOf);
      clear();
      content.add(...meshes, ...(markers ? markersOf(shape, markers.vertices, markers.chosen) : []));
      content.rotation.x = shape.up === 'z' ? -Math.PI / 2 : 0;
      if (shape !== framed) {
        framed = shape;
        meshes[0].geometry.computeBoundingSphere();
        const radius = meshes[0].geometry.boundingSphere?.radius ?? 1;
        camera.position
          .set(shape.sides[0] * EYE[0], EYE[1], shape.sides[1] * EYE[2])
          .setLength((MARGIN * radius) / Math.sin(three.MathUtils.degToRad(FIELD_OF_VIEW / 2)));
        controls.target.set(0, 0, 0);
        controls.update();
      }
      draw();
    },
    resize(width: number, height: number) {
      renderer.setDrawingBufferSize(width, height, Math.min(2, devicePixelRatio));
      camera.aspect = width / height;
      camera.zoom = Math.min(1, camera.aspect);
      camera.updateProjectionMatrix();
      draw();
    },
    /** By angles in radians, and a factor of the distance. */
    move(across: number, down: number, zoom = 1) {
      const place = new three.Spherical().setFromVector3(camera.position.sub(controls.target));
      place.set(place.radius * zoom, place.phi + down, place.theta + across).makeSafe();
      camera.position.setFromSpherical(place).add(controls.target);
      controls.update();
    },
    dispose() {
      cancelAnimationFrame(frame);
      link.delete(follow);
      clear();
      controls.dispose();
      renderer.dispose();
      // A page may hold only a few contexts, and would otherwise keep this one until it is collected.
      renderer.forceContextLoss();
    },
  };
}
