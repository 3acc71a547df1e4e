// What is only there to be looked at: light, sky, trees and trim. Sound and things pass through it.
import * as THREE from "three";

const horizon = "#dbe7ee";

function skyDome(): THREE.Mesh {
  const geometry = new THREE.SphereGeometry(90, 16, 24);
  const { position } = geometry.attributes;
  const colours = Array.from({ length: position.count }, (_, i) =>
    new THREE.Color(horizon).lerp(new THREE.Color("#3f86d6"), THREE.MathUtils.smoothstep(position.getY(i), -10, 50)).toArray());
  geometry.setAttribute("color", new THREE.Float32BufferAttribute(colours.flat(), 3));
  return new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ vertexColors: true, side: THREE.BackSide, fog: false }));
}

function addLights(scene: THREE.Scene): void {
  const sun = new THREE.DirectionalLight("#fff1d6", 2.6);
  sun.position.set(16, 16, 14);
  sun.castShadow = true;
  sun.shadow.normalBias = 0.05;
  sun.shadow.mapSize.setScalar(1024);
  Object.assign(sun.shadow.camera, { left: -18, right: 18, top: 18, bottom: -18 });
  scene.add(sun, new THREE.HemisphereLight("#dceaff", "#6b5c4c", 1.1));
  for (const [y, z, ceiling, power] of [[3.5, -5.5, 5, 28], [2.15, -12.6, 2.7, 8]]) {
    const lamp = new THREE.PointLight("#ffd9ab", power);
    lamp.position.set(1.2, y, z);
    const cord = new THREE.CylinderGeometry(0.01, 0.01, ceiling - y).translate(0, (ceiling - y) / 2, 0);
    lamp.add(new THREE.Mesh(new THREE.SphereGeometry(0.1), new THREE.MeshBasicMaterial({ color: "#fff0cf" })));
    scene.add(lamp.add(new THREE.Mesh(cord, new THREE.MeshBasicMaterial({ color: "#2b2118" }))));
  }
}

export function addScenery(scene: THREE.Scene): void {
  scene.fog = new THREE.Fog(horizon, 25, 60);
  scene.add(skyDome());
  addLights(scene);
  const add = (color: string, geometry: THREE.BufferGeometry): void => {
    const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color, flatShading: true }));
    mesh.castShadow = mesh.receiveShadow = true;
    scene.add(mesh);
  };
  const box = (width: number, height: number, depth: number): THREE.BufferGeometry => new THREE.BoxGeometry(width, height, depth);

  // The gable, its roof, and the frames of both doorways.
  const gable = new THREE.Shape([new THREE.Vector2(-5.3, 0), new THREE.Vector2(5.3, 0), new THREE.Vector2(0, 2)]);
  add("#cfc4ae", new THREE.ExtrudeGeometry(gable, { depth: 10.6, bevelEnabled: false }).translate(0, 5.3, -10.3));
  add("#e4dac4", box(11.2, 0.3, 0.5).translate(0, 5.16, 0.4));
  add("#e4dac4", box(3.2, 0.4, 0.25).translate(0, 3.21, 0.4));
  add("#4a3020", box(1.6, 0.2, 0.1).translate(0, 2.3, -9.96));
  for (const side of [-1, 1]) {
    add("#9c4a32", box(6.3, 0.18, 11.6).rotateZ(-0.36 * side).translate(2.85 * side, 6.33, -5));
    add("#e4dac4", box(0.3, 3, 0.2).translate(1.36 * side, 1.5, 0.38));
    add("#4a3020", box(0.16, 2.2, 0.1).translate(0.69 * side, 1.1, -9.96));
    add("#2f5d73", box(1, 2.4, 0.02).translate(3.3 * side, 3.1, 0.32));
    add("#8d2b35", box(1, 2.4, 0.02).translate(2.8 * side, 3.1, -9.98));
  }
  for (const z of [-1.5, -4, -6.5, -9]) add("#5c3d26", box(10, 0.3, 0.25).translate(0, 4.85, z));

  for (let i = 0; i < 18; i++) {
    const [angle, height] = [0.35 * i + 0.15, 5 + ((i * 7) % 4)];
    const [x, z] = [(12 + ((i * 5) % 7)) * Math.sin(angle), (17 + ((i * 3) % 5)) * Math.cos(angle) - 3];
    add("#5c3d26", new THREE.CylinderGeometry(0.15, 0.25, 2, 6).translate(x, 1, z));
    add(i % 2 ? "#3d7040" : "#4f8440", new THREE.ConeGeometry(0.3 * height, height, 7).translate(x, 1.5 + height / 2, z));
  }
}
