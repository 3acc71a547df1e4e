// Rapier's shapes as triangles and as bodies that ring, known by their fields so that nothing is imported.
import type { Compound, Rotation, Shape, Vector } from "@dimforge/rapier3d-compat";
import type { BodyShape } from "../generated/api.js";

interface Faces {
  vertices: number[];
  indices: number[];
}

type AnyShape = Partial<Pick<Compound, "shapes" | "positions" | "rotations">> & {
  halfExtents?: Vector;
  radius?: number;
  halfHeight?: number;
  vertices?: Float32Array;
  indices?: Uint32Array | null;
  heights?: Float32Array;
  nrows?: number;
  ncols?: number;
  scale?: Vector;
  normal?: Vector;
  type: number;
};

export const capsuleType = 2;
const polylineType = 4;
const coneTypes = [11, 15];
const halfSpaceReach = 1000; // Metres.

/** Two triangles for each of `rows` by `columns` cells. */
function grid(rows: number, columns: number, pointAt: (row: number, column: number) => number[]): Faces {
  const faces: Faces = { vertices: [], indices: [] };
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const here = row * (columns + 1) + column;
      const below = here + columns + 1;
      faces.vertices.push(...pointAt(row, column));
      if (row < rows && column < columns) faces.indices.push(here, below, here + 1, here + 1, below, below + 1);
    }
  }
  return faces;
}

/** Turns an outline of [radius, height] about Y. With four sides, the radius is that of the corners. */
function lathe(outline: number[][], sides: number, stretch: Vector = { x: 1, y: 1, z: 1 }): Faces {
  return grid(outline.length - 1, sides, (row, column) => {
    const angle = (2 * Math.PI * ((column % sides) + 0.5)) / sides;
    const [radius, height] = outline[row];
    return [stretch.x * radius * Math.cos(angle), stretch.y * height, stretch.z * radius * Math.sin(angle)];
  });
}

function placed({ vertices }: Faces, at: Vector, { x, y, z, w }: Rotation): number[] {
  return vertices.map((_, i) => {
    const [a, b, c] = vertices.slice(i - (i % 3), i - (i % 3) + 3);
    const [tx, ty, tz] = [2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)];
    return [at.x + a + w * tx + y * tz - z * ty, at.y + b + w * ty + z * tx - x * tz, at.z + c + w * tz + x * ty - y * tx][i % 3];
  });
}

/** Nothing for lines and voxels. */
export function trianglesOf(given: Shape): Faces | undefined {
  const shape = given as AnyShape;
  const { radius, halfHeight = 0, heights, nrows = 0, ncols = 0, scale, normal, shapes, positions, rotations } = shape;
  if (shape.halfExtents) return lathe([[0, -1], [Math.SQRT2, -1], [Math.SQRT2, 1], [0, 1]], 4, shape.halfExtents);
  if (shape.vertices && shape.indices && shape.type !== polylineType)
    return { vertices: Array.from(shape.vertices), indices: Array.from(shape.indices) };
  if (heights && scale)
    return grid(nrows, ncols, (row, column) => [
      (column / ncols - 0.5) * scale.x, heights[row + column * (nrows + 1)] * scale.y, (row / nrows - 0.5) * scale.z,
    ]);
  if (radius !== undefined) {
    const rim = coneTypes.includes(shape.type) ? 0 : radius;
    if (halfHeight > 0 && shape.type !== capsuleType)
      return lathe([[0, -halfHeight], [radius, -halfHeight], [rim, halfHeight], [0, halfHeight]], 12);
    const cap = [0, 1, 2, 3].map((i) => [radius * Math.cos((i * Math.PI) / 6), halfHeight + radius * Math.sin((i * Math.PI) / 6)]);
    return lathe([...cap.map(([across, up]) => [across, -up]).reverse(), ...cap], 12);
  }
  if (normal) {
    const plane = grid(1, 1, (row, column) => [(2 * column - 1) * halfSpaceReach, 0, (2 * row - 1) * halfSpaceReach]);
    // The turn from +Y to the normal. A plane is the same either way up.
    const sign = normal.y < 0 ? -1 : 1;
    const [x, z, w] = [sign * normal.z, -sign * normal.x, 1 + sign * normal.y];
    const length = Math.hypot(x, z, w);
    return { ...plane, vertices: placed(plane, { x: 0, y: 0, z: 0 }, { x: x / length, y: 0, z: z / length, w: w / length }) };
  }
  if (!shapes || !positions || !rotations) return undefined;
  const all: Faces = { vertices: [], indices: [] };
  shapes.map(trianglesOf).forEach((part, i) => {
    if (!part) return;
    all.indices = all.indices.concat(part.indices.map((index) => index + all.vertices.length / 3));
    all.vertices = all.vertices.concat(placed(part, positions[i], rotations[i]));
  });
  return all;
}

/** How it rings: as the nearest of a ball, a cylinder and a box. */
export function ringingShapeOf(shape: Shape, unitsInMetre: number): Partial<BodyShape> {
  const { radius, halfHeight, vertices: own } = shape as AnyShape;
  const vertices = own ?? trianglesOf(shape)?.vertices ?? [];
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  vertices.forEach((value, i) => {
    low[i % 3] = Math.min(low[i % 3], value);
    high[i % 3] = Math.max(high[i % 3], value);
  });
  const sides = radius ? [2 * radius, high[1] - low[1], 2 * radius] : high.map((value, axis) => Math.max(0, value - low[axis]));
  return { form: !radius ? "box" : halfHeight ? "cylinder" : "sphere", size: sides.map((side) => side / unitsInMetre) };
}
