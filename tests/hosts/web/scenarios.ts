// Runs in the page: each of these plays something through the installed package, and measures what comes out.
import RAPIER from "@dimforge/rapier3d-compat";
import { Knell } from "knell";
import { Overlay } from "knell/overlay";
import { hearRapier } from "knell/rapier";
import { addLevel, listenFrom, playOn } from "knell/three";
import * as THREE from "three";
import { check, fails, Game, near, sleep } from "./game.js";
import { amplitude, decibels, peak, rate, rms } from "./signal.js";

const beep = "zzfx(...[,0,1000,,.1,.02])";

const scenarios: Record<string, (game: Game) => Promise<void>> = {
  async "a ZzFX line plays where it is put, and ends"(game) {
    const voice = game.audio.play(beep, { position: [2, 0, 0] });
    const [left, right] = await game.run(0.7);
    near(peak(right), 0.3 / 2, 0.02, "ZzFX's own level, at 2 m");
    check(peak(left) < peak(right) / 10, "it is on the right");
    await voice.ended;
  },

  async "a voice follows its position, volume and bus"(game) {
    const position = new THREE.Vector3(-1, 0, 0);
    const voice = game.audio.play(game.tone(500), { position, category: "ambience", doppler: false });
    position.x = 50; // Too late to count.
    near(amplitude((await game.settled())[0], 500), 0.25, 0.01, "on the left");
    voice.setPosition({ x: 2, y: 0, z: 0 });
    voice.setVolume(0.5);
    game.audio.bus("ambience").setVolume(0.5);
    near(amplitude((await game.settled())[1], 500), 0.25 / 8, 0.002, "on the right");
    near((await game.audio.bus("ambience").level()).peak, 0.25 / 8, 0.01, "the bus's meter");
    game.audio.bus("ambience").pause();
    check(peak((await game.settled())[1]) < 1e-5 && voice.playing, "paused");
  },

  async "a sound file brings its layers, and follows a parameter"(game) {
    const voice = game.audio.play(await game.audio.load("sfx/engine é.sound.json"));
    const [low] = await game.settled();
    near(amplitude(low, 400), 0.25, 0.01, "the recorded layer");
    game.audio.setParameter("rpm", 1);
    near(amplitude((await game.settled())[0], 800), 0.25, 0.01, "an octave up");
    voice.release();
    check(amplitude((await game.run(0.6))[0], 3000) > 0.005, "the synthesised release layer");
  },

  async "a mix file sets its buses"(game) {
    await game.audio.loadMix("sfx/game.mix.json");
    game.audio.play(game.tone(500, { category: "voice/radio" }));
    near(decibels(amplitude((await game.settled())[0], 500) / 0.25), -12, 0.2, "a child bus's level");
  },

  async "what goes wrong says why, and the sound goes on"(game) {
    const { audio } = game;
    audio.play(game.tone(500));
    await fails(() => audio.load("nothing.ogg"), /nothing\.ogg: cannot open: HTTP status 404/);
    await fails(() => audio.load("sfx/garbage.wav"), /garbage\.wav: this browser cannot decode it/);
    await fails(() => audio.stream("nothing.ogg"), /nothing\.ogg: cannot open or decode/);
    await fails(() => audio.load("sfx/broken.sound.json"), /broken\.sound\.json.*volume_db/);
    await fails(() => audio.play("zzfx(1,,x)"), /"?x"?/);
    await fails(() => audio.play(beep, { positon: [0, 0, 0] } as object), /"positon" is not one of position/);
    await fails(() => audio.play(beep, { falloff: "steep" } as object), /falloff should be one of inverse, linear, none/);
    await fails(() => audio.play(beep, { category: "x".repeat(99) }), /category/);
    await fails(() => audio.impact({ a: "cheese" }), /cheese/);
    await fails(() => audio.level.addTriangles([0, 0, 0], [0, 1, 2]), /ind(ex|ices)|vert/);
    await fails(() => Knell.create({ context: game.context, voices: 1e6 }), /voices/);
    near(amplitude((await game.settled())[0], 500), 0.25, 0.001, "the tone");
  },

  async "long music streams, and waits while its bus is paused"(game) {
    const music = await game.audio.stream("sfx/long.wav");
    game.audio.play(music);
    near(amplitude((await game.settled(1.5))[0], 600), 0.25, 0.02, "the music");
    game.audio.bus("music").pause();
    await game.run(1);
    const pausedAt = music.element.currentTime;
    check(peak((await game.run(0.5))[0]) === 0 && music.element.currentTime === pausedAt, "paused");
    game.audio.bus("music").resume();
    near(amplitude((await game.settled(1.2))[0], 600), 0.25, 0.02, "the music again");
  },

  async "a long clip plays on in a tab that has stopped updating"(game) {
    game.audio.play(await game.audio.load("sfx/long.wav"));
    await game.run(0.3);
    near(rms((await game.run(1.5, false))[0]), 0.25 / Math.SQRT2, 0.001, "its level");
  },

  async "after an interruption loops play, and old shots do not"(game) {
    await game.run(0.1);
    await game.context.suspend();
    const shots = Array.from({ length: 20 }, () => game.audio.play(beep));
    game.audio.play(game.tone(500));
    await sleep(0.5);
    await game.context.resume();
    const [left] = await game.run(0.8);
    near(peak(left), 0.25, 0.005, "the loop alone");
    check(shots.every((shot) => !shot.playing), "the shots have ended");
  },

  async "headphones delay the far ear"(game) {
    game.audio.setMode("hrtf");
    game.audio.play(game.tone(500), { position: [2, 0, 0] });
    const [left, right] = await game.settled();
    const match = (lag: number): number => right.subarray(0, 4800).reduce((sum, sample, i) => sum + sample * left[i + lag], 0);
    const lags = Array.from({ length: 96 }, (_, lag) => match(lag));
    near((1000 * lags.indexOf(Math.max(...lags))) / rate, 0.75, 0.12, "milliseconds between the ears");
  },

  async "three.js gives the ears, the sounds' places and the walls"(game) {
    const camera = new THREE.PerspectiveCamera();
    camera.rotation.y = Math.PI / 2;
    const radio = new THREE.Object3D().translateZ(-4);
    listenFrom(game.audio, camera);
    playOn(game.audio, radio, game.tone(2000));
    const [left, open] = (await game.settled()).map((side) => amplitude(side, 2000));
    check(open > 0.05 && left < open / 10, "it is to the right of the turned camera");
    const wall = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial({ name: "Brick_01" }));
    wall.scale.set(200, 200, 0.3);
    wall.position.z = -2;
    const piece = addLevel(game.audio, wall);
    check(decibels(amplitude((await game.settled(1))[1], 2000) / open) < -15, "the wall muffles it");
    wall.position.y = 500;
    near(decibels(amplitude((await game.settled(1))[1], 2000) / open), 0, 1, "with the wall lifted");
    piece.remove();
  },

  async "a large level loads during play, and characters hear through it"(game) {
    game.audio.play(game.tone(500));
    await game.run(0.2);
    const dome = new THREE.SphereGeometry(8, 250, 200);
    const before = game.audio.hear([0, 0, 0], [[12, 0, 0]])[0].gainDb;
    game.audio.level.addTriangles(dome.attributes.position.array, dome.index?.array ?? [], "stone");
    check(game.audio.hear([0, 0, 0], [[12, 0, 0]])[0].gainDb < before - 10, "a guard outside hears less");
    near(rms((await game.run(1.5))[0]), 0.25 / Math.SQRT2, 0.001, "the tone meanwhile");
    // The room glides to what is measured.
    for (let tries = 0; tries < 10 && (await game.audio.room()).enclosure < 0.99; tries++) await game.run(0.5);
    near((await game.audio.room()).enclosure, 1, 0.01, "enclosure");
  },

  async "a ball that Rapier drops is heard as it lands"(game) {
    await RAPIER.init();
    const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
    world.createCollider(RAPIER.ColliderDesc.cuboid(9, 0.5, 9).setTranslation(0, -2, 0));
    const ball = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(1, 0, -1).setUserData({ material: "metal" }));
    world.createCollider(RAPIER.ColliderDesc.ball(0.1).setDensity(7800), ball);
    hearRapier(game.audio, world);
    while (ball.translation().y > -1.4) world.step();
    check(peak((await game.run(0.3))[1]) === 0, "silent while it falls");
    world.step();
    const [left, right] = await game.run(1.2);
    check(peak(right) > 0.02 && rms(right) > 1.5 * rms(left), `it lands on the right: ${peak(right)}`);
    game.audio.footstep({ position: [0, -1.5, 0], ground: "gravel" });
    game.audio.update();
    await game.run(0.05);
    check((await game.audio.cues()).some(({ kind, material }) => kind === "footstep" && material === "gravel"), "a footstep");
  },

  async "captions are drawn, and stay text"(game) {
    const overlay = new Overlay(game.audio);
    game.audio.play(game.tone(500, { caption: "<b>Sirène</b>" }), { position: [-3, 0, 0] });
    await game.run(0.5);
    check((await game.audio.captions()).some((line) => line.includes("<b>Sirène</b>")), "the caption");
    const canvas = document.querySelector("canvas") as HTMLCanvasElement;
    check(canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean) ?? false, "drawn");
    check((await overlay.describe()) === document.querySelector("[role=status]")?.textContent && !document.querySelector("b"), "spoken");
    overlay.remove();
  },

  async "closing ends voices and leaves the game's context"(game) {
    const voice = game.audio.play(game.tone(500));
    await game.run(0.2);
    await game.audio.close();
    await voice.ended;
    await fails(() => game.audio.status(), /closed/);
    check(game.context.state === "running", "the context runs on");
  },

  async "an offline context renders at its own rate"() {
    const context = new OfflineAudioContext(2, 44100, 44100);
    const audio = await Knell.create({ context });
    audio.play(beep);
    audio.update();
    await audio.status();
    near(peak((await context.startRendering()).getChannelData(0)), 0.3, 0.01, "ZzFX's own level");
  },
};

Object.assign(globalThis, {
  scenarioNames: Object.keys(scenarios),
  async playScenario(name: string): Promise<void> {
    const game = await Game.start();
    try {
      await scenarios[name](game);
      check(game.log.length === 0, `the log has: ${game.log.join("; ")}`);
    } finally {
      await game.stop();
    }
  },
});
