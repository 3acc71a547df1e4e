// The visitor: keys, mouse and touch into a walking camera.
import RAPIER from "@dimforge/rapier3d-compat";
import * as THREE from "three";

const speed = 2.6; // Metres a second.
const stride = 1.1; // Metres.
const halfHeight = 0.85;

export class Walker {
  readonly camera = new THREE.PerspectiveCamera(68, 1, 0.1, 130);
  readonly collider: RAPIER.Collider;
  onStep: (foot: THREE.Vector3) => void = () => undefined;
  onKey: (code: string) => void = () => undefined;
  onTap: (direction: THREE.Vector3) => void = () => undefined;
  readonly #controller: RAPIER.KinematicCharacterController;
  readonly #keys = new Set<string>();
  readonly #stick = new THREE.Vector2();
  #walked = 0;

  constructor(world: RAPIER.World, view: HTMLElement, stick: HTMLElement) {
    const shape = RAPIER.ColliderDesc.capsule(halfHeight - 0.3, 0.3).setTranslation(0, halfHeight + 0.1, 10).setSensor(true);
    this.collider = world.createCollider(shape);
    this.#controller = world.createCharacterController(0.02);
    this.#controller.enableAutostep(0.2, 0.1, false);
    this.camera.rotation.order = "YXZ";
    // Not only in the view, so that a visitor walks on after pressing a switch.
    addEventListener("keydown", (event) => {
      if (event.target instanceof HTMLTextAreaElement || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.code.startsWith("Arrow")) event.preventDefault();
      if (!event.repeat) this.onKey(event.code);
      this.#keys.add(event.code);
    });
    addEventListener("keyup", (event) => this.#keys.delete(event.code));
    addEventListener("blur", () => this.#keys.clear());

    let dragged = 0;
    onDrag(view, (x, y) => {
      dragged += Math.hypot(x, y);
      this.#turn(x / 220, y / 220);
    }, ({ offsetX, offsetY }) => {
      const tapped = new THREE.Vector3((2 * offsetX) / view.clientWidth - 1, 1 - (2 * offsetY) / view.clientHeight, 0.5);
      if (dragged < 10) this.onTap(tapped.unproject(this.camera).sub(this.camera.position).normalize());
      dragged = 0;
    });
    onDrag(stick, (x, y) => this.#stick.add({ x: x / 40, y: y / 40 }).clampLength(0, 1), () => this.#stick.set(0, 0));
  }

  step(seconds: number): void {
    const held = (more: string, less: string): number => Number(this.#keys.has(more)) - Number(this.#keys.has(less));
    this.#turn(2 * seconds * held("ArrowRight", "ArrowLeft"), seconds * held("ArrowDown", "ArrowUp"));
    const wish = new THREE.Vector3(held("KeyD", "KeyA") + this.#stick.x, 0, held("KeyS", "KeyW") + this.#stick.y);
    wish.clampLength(0, 1).applyEuler(new THREE.Euler(0, this.camera.rotation.y, 0)).setY(-0.5);
    this.#controller.computeColliderMovement(this.collider, wish.multiplyScalar(speed * seconds));
    const moved = new THREE.Vector3().copy(this.#controller.computedMovement());
    this.#walked += Math.hypot(moved.x, moved.z);
    const centre = moved.add(this.collider.translation()).clampScalar(-25, 25);
    this.collider.setTranslation(centre);
    this.camera.position.set(centre.x, centre.y + halfHeight - 0.1, centre.z);
    if (this.#walked < stride) return;
    this.#walked = 0;
    this.onStep(centre.setY(centre.y - halfHeight));
  }

  #turn(right: number, down: number): void {
    this.camera.rotation.y -= right;
    this.camera.rotation.x = THREE.MathUtils.clamp(this.camera.rotation.x - down, -1.3, 1.3);
  }
}

function onDrag(element: HTMLElement, move: (x: number, y: number) => unknown, end: (last: PointerEvent) => unknown): void {
  let last: PointerEvent | undefined;
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    last = event;
  });
  element.addEventListener("pointermove", (event) => {
    if (last?.pointerId !== event.pointerId) return;
    move(event.clientX - last.clientX, event.clientY - last.clientY);
    last = event;
  });
  for (const ending of ["pointerup", "pointercancel"] as const) {
    element.addEventListener(ending, (event) => {
      if (last?.pointerId !== event.pointerId) return;
      last = undefined;
      end(event);
    });
  }
}
