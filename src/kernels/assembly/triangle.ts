import { View } from './memory';

/** One triangle in float64: its first corner, the two edges from it, and their cross product. */
@unmanaged
export class Triangle {
  x: f64;
  y: f64;
  z: f64;
  ux: f64;
  uy: f64;
  uz: f64;
  vx: f64;
  vy: f64;
  vz: f64;
  nx: f64;
  ny: f64;
  nz: f64;

  /** Reuses one static record, so only the latest triangle is valid. */
  static at(positions: View<f32>, corners: View<i32>): Triangle {
    const a = positions.from(3 * corners[0]);
    const b = positions.from(3 * corners[1]);
    const c = positions.from(3 * corners[2]);
    const t = changetype<Triangle>(RECORD);
    t.x = a[0];
    t.y = a[1];
    t.z = a[2];
    t.ux = b[0] - t.x;
    t.uy = b[1] - t.y;
    t.uz = b[2] - t.z;
    t.vx = c[0] - t.x;
    t.vy = c[1] - t.y;
    t.vz = c[2] - t.z;
    t.nx = t.uy * t.vz - t.uz * t.vy;
    t.ny = t.uz * t.vx - t.ux * t.vz;
    t.nz = t.ux * t.vy - t.uy * t.vx;
    return t;
  }

  get squaredNormal(): f64 {
    return this.nx * this.nx + this.ny * this.ny + this.nz * this.nz;
  }

  get area(): f64 {
    return sqrt(this.squaredNormal) / 2;
  }
}

const RECORD = memory.data(offsetof<Triangle>(), 8);
