// The demo's level: a yard, a stone hall and a wooden room behind a door. Each thing is drawn, and has a collider.
import RAPIER from "@dimforge/rapier3d-compat";
import * as THREE from "three";
import { addScenery } from "./scenery.js";

type Triple = [number, number, number];
export type Thing = { mesh: THREE.Mesh; body: RAPIER.RigidBody };

/** A colour, how many metres its pattern covers, and how many rows and columns of joints it has. */
const looks: Record<string, [string, number, number, number]> = {
  stone: ["#b9ad98", 2, 4, 2], wood: ["#a9713c", 2, 10, 1], metal: ["#8794a0", 1, 2, 2], carpet: ["#9c3038", 1, 0, 0],
  grass: ["#5f9440", 2, 0, 0], gravel: ["#a39c90", 1, 0, 0], water: ["#4d9bc7", 4, 0, 0], glass: ["#bfe6f2", 1, 0, 0],
  rubber: ["#d9553a", 1, 0, 0],
};

function surfaceOf(name: string): THREE.Material {
  const [colour, metres, rows, columns] = looks[name];
  if (name === "glass") return new THREE.MeshPhongMaterial({ color: colour, transparent: true, opacity: 0.45 });
  const size = 128;
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  pen.fillStyle = colour;
  pen.fillRect(0, 0, size, size);
  for (let speck = 0; speck < 2500; speck++) {
    pen.fillStyle = `rgb(0 0 0 / ${Math.random() * (rows > 0 ? 0.07 : 0.2)})`;
    pen.fillRect(Math.random() * size, Math.random() * size, name === "wood" ? 24 : 2, 2);
  }
  pen.fillStyle = "rgb(0 0 0 / 0.25)";
  for (let row = 0; row < rows; row++) {
    pen.fillRect(0, (row * size) / rows, size, 1);
    for (let column = 0; column < columns; column++)
      pen.fillRect(((column + (row % 2) / 2) * size) / columns, (row * size) / rows, 1, size / rows);
  }
  const map = new THREE.CanvasTexture(canvas);
  Object.assign(map, { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, colorSpace: THREE.SRGBColorSpace, anisotropy: 4 });
  map.repeat.setScalar(1 / metres);
  return new THREE.MeshLambertMaterial({ map });
}

/** A box whose texture is laid in metres, so that every wall has stones of one size. */
function boxOf([x, y, z]: Triple): THREE.BoxGeometry {
  const geometry = new THREE.BoxGeometry(x, y, z);
  const { uv } = geometry.attributes;
  const faces = [[z, y], [x, z], [x, y]];
  for (let i = 0; i < uv.count; i++) uv.setXY(i, uv.getX(i) * faces[i >> 3][0], uv.getY(i) * faces[i >> 3][1]);
  return geometry;
}

export class House {
  readonly scene = new THREE.Scene();
  readonly world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  readonly musicBox: THREE.Mesh;
  readonly paneSize: Triple = [1.6, 1.6, 0.02];
  readonly paneAt: Triple = [-2.6, 1.5, -4];
  pane?: Thing;
  isDoorOpen = false;
  readonly #surfaces = new Map(Object.keys(looks).map((name) => [name, surfaceOf(name)]));
  readonly #door: Thing;
  #doorAngle = 0;
  #loose: Thing[] = [];

  constructor() {
    addScenery(this.scene);
    const blocks: [string, Triple, Triple][] = [
      ["grass", [-80, -0.5, -80], [80, 0, 80]], ["gravel", [-1, 0, 0], [1, 0.02, 14]], ["water", [1.8, 0, 2], [5, 0.02, 5]],
      // The hall, with an arch to the yard.
      ["stone", [-5, 0, -10], [5, 0.04, 0]], ["stone", [-5.3, 5, -10.3], [5.3, 5.3, 0.3]], ["stone", [-5.3, 0, -10], [-5, 5, 0]],
      ["stone", [5, 0, -10], [5.3, 5, 0]], ["stone", [-5.3, 0, 0], [-1.2, 5, 0.3]], ["stone", [1.2, 0, 0], [5.3, 5, 0.3]],
      ["stone", [-1.2, 3, 0], [1.2, 5, 0.3]], ["metal", [2, 0.04, -6], [4.5, 0.06, -3]], ["carpet", [-0.8, 0.04, -9.5], [0.8, 0.06, -5]],
      ["wood", [-3.5, 0, -4.08], [-3.4, 2.4, -3.92]], ["wood", [-1.8, 0, -4.08], [-1.7, 2.4, -3.92]],
      ["wood", [-3.4, 2.3, -4.08], [-1.8, 2.4, -3.92]], ["wood", [-3.4, 0, -4.08], [-1.8, 0.7, -3.92]],
      // Its far wall, with the doorway, and the room behind.
      ["stone", [-5.3, 0, -10.3], [-0.6, 5, -10]], ["stone", [0.6, 0, -10.3], [5.3, 5, -10]], ["stone", [-0.6, 2.2, -10.3], [0.6, 5, -10]],
      ["wood", [-2, 0, -15], [4, 0.04, -10]], ["wood", [-2.2, 2.7, -15.2], [4.2, 2.9, -10.3]], ["wood", [-2.2, 0, -15], [-2, 2.7, -10.3]],
      ["wood", [4, 0, -15], [4.2, 2.7, -10.3]], ["wood", [-2.2, 0, -15.2], [4.2, 2.7, -15]], ["carpet", [-1, 0.04, -14.4], [3.6, 0.06, -11.6]],
      ["wood", [2.1, 0, -13.9], [3.1, 0.8, -13.1]],
    ];
    for (const [material, low, high] of blocks) {
      const size = high.map((value, i) => value - low[i]) as Triple;
      this.#add(material, size, low.map((value, i) => value + size[i] / 2) as Triple, RAPIER.RigidBodyDesc.fixed());
    }
    this.#door = this.#add("wood", [1.24, 2.22, 0.06], [0, 1.11, -10.33], RAPIER.RigidBodyDesc.kinematicPositionBased());
    const knob = new THREE.Mesh(new THREE.CapsuleGeometry(0.04, 0.12).rotateX(Math.PI / 2), this.#surfaces.get("metal"));
    this.#door.mesh.add(knob.translateX(0.48).translateY(-0.1));
    this.musicBox = new THREE.Mesh(boxOf([0.4, 0.25, 0.3]), new THREE.MeshLambertMaterial({ color: "#f2b95c", emissive: "#7a4d08" }));
    this.musicBox.position.set(2.6, 0.93, -13.5);
    this.scene.add(this.musicBox);
    this.mendPane();
    for (let i = 0; i < 3; i++) this.addLoose("wood", [0.5, 0.5, 0.5], [3.2, 0.32 + 0.5 * i, -7.5]);
  }

  mendPane(): void {
    this.pane ??= this.#add("glass", this.paneSize, this.paneAt, RAPIER.RigidBodyDesc.fixed());
  }

  /** A size of one number is a ball's radius. Only the latest few things are kept. */
  addLoose(material: string, size: Triple | number, at: Triple): Thing {
    const thing = this.#add(material, size, at, RAPIER.RigidBodyDesc.dynamic().setCcdEnabled(true).setAngularDamping(0.6));
    this.#loose.push(thing);
    for (const old of this.#loose.splice(0, this.#loose.length - 30)) this.remove(old);
    return thing;
  }

  remove({ mesh, body }: Thing): void {
    this.scene.remove(mesh);
    mesh.geometry.dispose();
    this.world.removeRigidBody(body);
  }

  step(): void {
    const swing = 1.6 * this.world.timestep;
    this.#doorAngle = THREE.MathUtils.clamp(this.#doorAngle + (this.isDoorOpen ? swing : -swing), 0, 1.7);
    const [along, out] = [0.62 * Math.cos(this.#doorAngle), 0.62 * Math.sin(this.#doorAngle)];
    this.#door.body.setNextKinematicTranslation({ x: along - 0.62, y: 1.11, z: -10.33 - out });
    this.#door.body.setNextKinematicRotation(new THREE.Quaternion().setFromEuler(new THREE.Euler(0, this.#doorAngle, 0)));
    this.world.step();
    for (const { mesh, body } of [this.#door, ...this.#loose]) {
      mesh.position.copy(body.translation());
      mesh.quaternion.copy(body.rotation());
    }
  }

  #add(material: string, size: Triple | number, at: Triple, kind: RAPIER.RigidBodyDesc): Thing {
    const isBall = typeof size === "number";
    const mesh = new THREE.Mesh(isBall ? new THREE.SphereGeometry(size, 20, 12) : boxOf(size), this.#surfaces.get(material));
    mesh.position.set(...at);
    mesh.castShadow = material !== "glass";
    mesh.receiveShadow = true;
    this.scene.add(mesh);
    const body = this.world.createRigidBody(kind.setTranslation(...at).setUserData({ material }));
    const shape = isBall ? RAPIER.ColliderDesc.ball(size) : RAPIER.ColliderDesc.cuboid(size[0] / 2, size[1] / 2, size[2] / 2);
    this.world.createCollider(shape.setDensity(material === "wood" ? 200 : 1500).setRestitution(isBall ? 0.6 : 0.1), body);
    return { mesh, body };
  }
}
