// How the C API is described to the binding. tools/generate.ts writes the description from knell.h.

const scalarSizes = { Uint8: 1, Int16: 2, Uint16: 2, Int32: 4, Uint32: 4, Float32: 4, Float64: 8, BigInt64: 8, BigUint64: 8 };
/** A number in memory, by the name of its `DataView` accessors. */
export type Scalar = keyof typeof scalarSizes;

export type CType =
  | { is: "number"; as: Scalar }
  | { is: "enum"; names: Record<string, number> }
  | { is: "struct"; name: string }
  | { is: "array"; of: CType; length: number }
  | { is: "pointer"; to: CType; mutable: boolean }
  // `engine` is implied, and `handle`, `piece` and `voice` cross as the ids that the page gives them.
  | { is: "bool" | "string" | "material" | "vec3" | "engine" | "handle" | "piece" | "voice" | "opaque" };

export interface Member {
  name: string;
  type: CType;
}

export interface Field extends Member {
  offset: number;
  /** The offset of the count that goes with a list. */
  countAt?: number;
}

export interface Struct {
  size: number;
  /** It begins with its own size, which is not among `fields`. */
  sized: boolean;
  fields: Field[];
}

export interface Abi {
  structs: Record<string, Struct>;
  functions: Record<string, Member[]>;
}

/** A point or direction: `[x, y, z]`, or anything with those three, such as a three.js vector. */
export type Vec3 = ArrayLike<number> | { x: number; y: number; z: number };

export function sizeOf(type: CType, structs: Abi["structs"]): number {
  switch (type.is) {
    case "number":
      return scalarSizes[type.as];
    case "struct":
      return structs[type.name].size;
    case "array":
      return type.length * sizeOf(type.of, structs);
    case "vec3":
      return 12;
    case "piece":
    case "voice":
      return 8;
    default:
      return 4;
  }
}

export function toArray(point: Vec3): [number, number, number] {
  return "x" in point ? [point.x, point.y, point.z] : [point[0], point[1], point[2]];
}
