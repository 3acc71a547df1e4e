// three.js: the listener from a camera, sounds on objects, and meshes as the level. It imports nothing from three.
import type { BufferGeometry, InstancedMesh, Material, Matrix4, Mesh, Object3D } from "three";
import type { Knell, Piece, Playable, PlayOptions, Voice } from "./knell.js";

function worldMatrix(object: Object3D): number[] {
  object.updateWorldMatrix(true, false);
  return object.matrixWorld.elements;
}

const positionOf = (object: Object3D): number[] => worldMatrix(object).slice(12, 15);

/** Puts the ears on a camera, at each update. Returns a function that lets go of it. */
export function listenFrom(audio: Knell, camera: Object3D, body = 0): () => void {
  return audio.beforeUpdate(() => {
    const m = worldMatrix(camera);
    audio.setListener({ position: m.slice(12, 15), forward: [-m[8], -m[9], -m[10]], up: m.slice(4, 7), body });
  });
}

/** Plays a sound that follows an object until it ends. */
export function playOn(audio: Knell, object: Object3D, sound: Playable, options: PlayOptions = {}): Voice {
  const voice = audio.play(sound, { ...options, position: positionOf(object) });
  const stopFollowing = audio.beforeUpdate(() => {
    if (voice.playing) voice.setPosition(positionOf(object));
    else stopFollowing();
  });
  return voice;
}

export interface LevelOptions {
  /** For every face. By default a mesh's `userData.material`, or an obvious word in its material's or its own name. */
  material?: string;
  /** Sounds that are played with this `body` are not muffled by it. */
  body?: number;
}

/**
 * Makes an object and all under it part of the level. It follows the object's position and rotation as one rigid
 * piece, so add a door by itself. Hidden meshes, and those with `userData.material = null`, are left out.
 */
export function addLevel(audio: Knell, root: Object3D, options: LevelOptions = {}): Piece {
  const position = root.position.clone();
  const rotation = root.quaternion.clone();
  const scale = root.scale.clone();
  root.updateWorldMatrix(true, true);
  root.matrixWorld.decompose(position, rotation, scale);
  const toPiece = root.matrixWorld.clone().compose(position, rotation, scale.set(1, 1, 1)).invert();
  const vertices: number[] = [];
  const indices: number[] = [];
  const materials: string[] = [];

  const addMesh = (mesh: Mesh<BufferGeometry, Material | Material[]>, matrix: Matrix4): void => {
    const { index, groups, attributes } = mesh.geometry;
    const first = vertices.length / 3;
    for (let i = 0; i < attributes.position.count; i++)
      vertices.push(...mesh.getVertexPosition(i, position).applyMatrix4(matrix).toArray());
    const corners = (index ?? attributes.position).count;
    const looks = [mesh.material].flat();
    for (const group of Array.isArray(mesh.material) ? groups : [{ start: 0, count: corners, materialIndex: 0 }]) {
      const chosen = (mesh.userData.material as string | undefined) ?? options.material;
      const material = chosen ?? audio.guessMaterial(looks[group.materialIndex ?? 0].name, mesh.name);
      for (let corner = group.start; corner + 2 < Math.min(corners, group.start + group.count); corner += 3) {
        for (let i = corner; i < corner + 3; i++) indices.push(first + (index?.getX(i) ?? i));
        materials.push(material);
      }
    }
  };
  root.traverseVisible((object) => {
    if (!("isMesh" in object) || object.userData.material === null) return;
    const mesh = object as InstancedMesh;
    const matrix = toPiece.clone().multiply(mesh.matrixWorld);
    if (!("isInstancedMesh" in object)) return addMesh(mesh, matrix);
    for (let i = 0; i < mesh.count; i++) {
      const instance = matrix.clone();
      mesh.getMatrixAt(i, instance);
      addMesh(mesh, instance.premultiply(matrix));
    }
  });

  const piece = audio.level.addTriangles(vertices, indices, materials, options.body);
  const follow = (): void => {
    if (piece.removed) return stopFollowing();
    root.updateWorldMatrix(true, false);
    root.matrixWorld.decompose(position, rotation, scale);
    piece.move(position, rotation);
  };
  const stopFollowing = audio.beforeUpdate(follow);
  follow();
  return piece;
}
