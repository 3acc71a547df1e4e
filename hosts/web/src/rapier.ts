// Rapier: a world's contacts make noise, and its fixed and kinematic colliders are walls. It imports nothing from Rapier.
import type { Collider, Shape, Vector, World } from "@dimforge/rapier3d-compat";
import type { BodyShape, ContactBody } from "../generated/api.js";
import type { Knell, Piece } from "./knell.js";
import { capsuleType, ringingShapeOf, trianglesOf } from "./rapier_shapes.js";

export interface RapierOptions {
  /** A material's name, or null for a silent collider that is no wall. By default its body's `userData.material`. */
  material?: (collider: Collider) => string | null | undefined;
  /** Off if the level is given another way, such as from three.js. */
  walls?: boolean;
}

export interface RapierSound {
  /** The `body` by which knell knows a collider, for the listener and for sounds that it makes. */
  bodyOf(collider: Collider): number;
  /** Leaves the world as it was, and takes its walls out of the level. */
  remove(): void;
}

interface Motion {
  centre: Vector;
  linear: Vector;
  angular: Vector;
  /** It is too slow to be heard against anything as slow. */
  isStill: boolean;
}

/** A sensor, or what is disabled, is `absent`. So is a character: a dynamic capsule that cannot tip over. */
type Role = "absent" | "fixed" | "kinematic" | "dynamic";

interface Known {
  role: Role;
  body: Partial<ContactBody> | null;
  shape?: Partial<BodyShape>;
  wall?: Piece;
}

const zero: Vector = { x: 0, y: 0, z: 0 };
const atRest: Motion = { centre: zero, linear: zero, angular: zero, isStill: true };
/** Metres and radians a second: under a quarter of the slowest rub that knell plays, for a body 2 m across. */
const stillSpeed = 0.01;
/** Games seldom move a fixed collider or change a body's type, so each step looks for that in only so many. */
const checksInStep = 64;
const dot = (a: Vector, b: Vector): number => a.x * b.x + a.y * b.y + a.z * b.z;
const minus = (a: Vector, b: Vector): Vector => ({ x: a.x - b.x, y: a.y - b.y, z: a.z - b.z });

function velocityAt({ centre, linear, angular: w }: Motion, point: Vector): Vector {
  const r = minus(point, centre);
  return { x: linear.x + w.y * r.z - w.z * r.y, y: linear.y + w.z * r.x - w.x * r.z, z: linear.z + w.x * r.y - w.y * r.x };
}

function roleOf(collider: Collider): Role {
  const parent = collider.parent();
  if (collider.isSensor() || !collider.isEnabled() || parent?.isEnabled() === false) return "absent";
  if (!parent?.isDynamic()) return parent?.isKinematic() ? "kinematic" : "fixed";
  if (collider.shape.type !== capsuleType) return "dynamic";
  const { m11, m22, m33 } = parent.effectiveWorldInvInertia();
  return [m11, m22, m33].filter((freedom) => freedom > 0).length < 2 ? "absent" : "dynamic";
}

/** Nothing for a character controller's capsule, which would shut the listener in. */
function wallOf(collider: Collider): ReturnType<typeof trianglesOf> {
  const { shape } = collider;
  if (shape.type === capsuleType && !collider.parent()?.isFixed()) return undefined;
  const isHull = "indices" in shape && !shape.indices;
  // A hull's shape holds only the points that it was made from.
  return trianglesOf(isHull ? Object.assign(Object.create(shape) as Shape, { vertices: collider.vertices(), indices: collider.indices() }) : shape);
}

/** From now on each `world.step()` is heard. */
export function hearRapier(audio: Knell, world: World, options: RapierOptions = {}): RapierSound {
  const known = new Map<number, Known>();
  const ids = new WeakMap<object, number>();
  let lastId = 0;
  let steps = 0;

  function bodyOf(collider: Collider): number {
    const owner = collider.parent() ?? collider;
    if (!ids.has(owner)) ids.set(owner, ++lastId);
    return ids.get(owner) ?? 0;
  }

  function meet(collider: Collider): void {
    const parent = collider.parent();
    const own = (parent?.userData as { material?: string | null } | undefined)?.material;
    const material = options.material ? options.material(collider) : own;
    const role = roleOf(collider);
    if (material === null || role === "absent") return void known.set(collider.handle, { role, body: null });
    const moves = role === "dynamic";
    const shape = moves ? ringingShapeOf(collider.shape, world.lengthUnit) : undefined;
    const body = { id: bodyOf(collider), material: material ?? "default", mass: moves ? (parent?.mass() ?? 0) : 0 };
    const faces = moves || options.walls === false ? undefined : wallOf(collider);
    const wall = faces && audio.level.addTriangles(faces.vertices, faces.indices, body.material, body.id);
    wall?.move(collider.translation(), collider.rotation());
    known.set(collider.handle, { role, body, shape, wall });
  }

  function followColliders(): void {
    const period = Math.ceil(known.size / checksInStep);
    let turn = steps++;
    for (const [handle, { role, wall }] of known) {
      const collider = world.colliders.get(handle);
      const isChecked = turn++ % period === 0;
      if (collider?.handle === handle && (!isChecked || roleOf(collider) === role)) {
        if (isChecked || role === "kinematic") wall?.move(collider.translation(), collider.rotation());
      } else {
        wall?.remove();
        known.delete(handle);
      }
    }
    if (known.size !== world.colliders.len()) world.forEachCollider((each) => known.has(each.handle) || meet(each));
  }

  function report(first: Collider, second: Collider, before: Map<number, Motion>): void {
    const [a, b] = [known.get(first.handle), known.get(second.handle)];
    const [motionA, motionB] = [first, second].map((each) => before.get(each.parent()?.handle ?? -1) ?? atRest);
    if (!a?.body || !b?.body || (motionA.isStill && motionB.isStill)) return;
    const bodies = { a: a.body, b: b.body, aShape: a.shape, bShape: b.shape };
    world.contactPair(first, second, (manifold, flipped) => {
      // Rapier lists contacts before they touch. Only those that pushed count, and each pair once from a moving side.
      let impulse = 0;
      for (let i = manifold.numContacts() - 1; i >= 0 && impulse <= 0; i--) impulse += manifold.contactImpulse(i);
      if (impulse <= 0) return;
      const normal = flipped ? manifold.normal() : minus(zero, manifold.normal());
      // knell plays a pair's hardest point alone.
      let hardest: { point: Vector; velocity: Vector; carried: Vector } | undefined;
      for (let i = manifold.numSolverContacts() - 1; i >= 0; i--) {
        const point = manifold.solverContactPoint(i) ?? zero;
        const carried = velocityAt(motionB, point);
        const velocity = minus(velocityAt(motionA, point), carried);
        if (!hardest || dot(velocity, normal) < dot(hardest.velocity, normal)) hardest = { point, velocity, carried };
      }
      if (hardest) audio.contact({ ...bodies, ...hardest, normal, travel: minus(motionA.linear, motionB.linear) });
    });
  }

  const step = world.step.bind(world);
  world.step = (...given): void => {
    followColliders();
    const before = new Map<number, Motion>();
    world.forEachRigidBody((body) => {
      if (body.isFixed() || body.isSleeping()) return;
      const [linear, angular] = [body.linvel(), body.angvel()];
      const isStill = dot(linear, linear) < (stillSpeed * world.lengthUnit) ** 2 && dot(angular, angular) < stillSpeed ** 2;
      before.set(body.handle, { centre: body.worldCom(), linear, angular, isStill });
    });
    step(...given);
    const done = new Set<number>();
    world.forEachActiveRigidBody((body) => {
      for (let i = 0; body.isDynamic() && i < body.numColliders(); i++) {
        const collider = body.collider(i);
        done.add(collider.handle);
        const others: Collider[] = [];
        world.contactPairsWith(collider, (other) => void (done.has(other.handle) || others.push(other)));
        for (const other of others) report(collider, other, before);
      }
    });
  };
  followColliders();

  return {
    bodyOf,
    remove(): void {
      world.step = step;
      for (const { wall } of known.values()) wall?.remove();
    },
  };
}
