// Runs in the page: each of these plays something through the installed package, and measures what comes out.
import RAPIER from "@dimforge/rapier3d-compat";
import { Knell } from "knell";
import { Overlay } from "knell/overlay";
import { hearRapier } from "knell/rapier";
import { addLevel, listenFrom, playOn } from "knell/three";
import * as THREE from "three";
import { check, fails, Game, near, sleep } from "./game.js";
import { amplitude, decibels, peak, rate, rms, stretches } from "./signal.js";

const beep = "zzfx(...[,0,1000,,.1,.02])";

const toneIn = (side: number, hertz: number) => (sides: Float32Array[]): number => amplitude(sides[side], hertz);

const scenarios: Record<string, (game: Game) => Promise<void>> = {
  async "a ZzFX line plays where it is put, and ends"(game) {
    const voice = game.audio.play(beep, { position: [2, 0, 0] });
    const [left, right] = await game.run(0.4);
    near(peak(right), 0.3 / 2, 0.02, "ZzFX's own level, at 2 m");
    check(peak(left) < peak(right) / 10, "it is on the right");
    await voice.ended;
  },

  async "a shot is not lost to a long frame"(game) {
    await game.run(0.05);
    game.audio.play(beep);
    for (const until = performance.now() + 350; performance.now() < until; );
    near(peak((await game.run(0.3))[0]), 0.3, 0.01, "ZzFX's own level");
  },

  async "a voice follows its position, volume and bus"(game) {
    const position = new THREE.Vector3(-1, 0, 0);
    const voice = game.audio.play(game.tone(500), { position, category: "ambience", doppler: false });
    position.x = 50; // Too late to count.
    await game.comesTo(toneIn(0, 500), 0.25, 0.01, "on the left");
    voice.setPosition({ x: 2, y: 0, z: 0 });
    voice.setVolume(0.5);
    game.audio.bus("ambience").setVolume(0.5);
    await game.comesTo(toneIn(1, 500), 0.25 / 8, 0.002, "on the right");
    await game.comesTo(async () => (await game.answer(game.audio.bus("ambience").level())).peak, 0.25 / 8, 0.01, "the bus's meter");
    game.audio.bus("ambience").pause();
    await game.comesTo(([, right]) => peak(right), 0, 1e-5, "paused");
    check(voice.playing, "it still counts as playing");
  },

  async "a sound file brings its layers, and follows a parameter"(game) {
    const voice = game.audio.play(await game.audio.load("sfx/engine é.sound.json"));
    await game.comesTo(toneIn(0, 400), 0.25, 0.01, "the recorded layer");
    game.audio.setParameter("rpm", 1);
    await game.comesTo(toneIn(0, 800), 0.25, 0.01, "an octave up");
    voice.release();
    const [left] = await game.run(0.5);
    check(stretches(left, 0.1).some((stretch) => amplitude(stretch, 3000) > 0.1), "the synthesised release layer");
  },

  async "a mix file sets its buses"(game) {
    await game.audio.loadMix("sfx/game.mix.json");
    game.audio.play(game.tone(500, { category: "voice/radio" }));
    await game.comesTo(([left]) => decibels(amplitude(left, 500) / 0.25), -12, 0.2, "a child bus's level");
  },

  async "what goes wrong says why, and the sound goes on"(game) {
    const { audio } = game;
    audio.play(game.tone(500));
    await fails(() => audio.load("nothing.ogg"), /nothing\.ogg: cannot open: HTTP status 404/);
    await fails(() => audio.load("plain.html"), /plain\.html: cannot open: the server sent a web page/);
    await fails(() => audio.sound(new AudioBuffer({ length: 9, sampleRate: rate, numberOfChannels: 12 })), /channels/);
    await fails(() => audio.load("sfx/garbage.wav"), /garbage\.wav: this browser cannot decode it/);
    await fails(() => audio.stream("nothing.ogg"), /nothing\.ogg: cannot open or decode/);
    await fails(() => audio.load("sfx/broken.sound.json"), /broken\.sound\.json.*volume_db/);
    await fails(() => audio.play("zzfx(1,,x)"), /"?x"?/);
    await fails(() => audio.play(beep, { positon: [0, 0, 0] } as object), /"positon" is not one of position/);
    await fails(() => audio.play(beep, { falloff: "steep" } as object), /falloff should be one of inverse, linear, none/);
    await fails(() => audio.play(beep, { category: "x".repeat(99) }), /category/);
    await fails(() => audio.play("zzfx(1,0,220,0,1234.56789)"), /would last 1234\.668 /); // Rounded by decimals.c.
    await fails(() => audio.play(audio.load("sfx/long.wav") as never), /await/);
    await fails(() => audio.play(beep, { volume: 0 }).setPosition([1, 2]), /position should be three numbers/);
    await fails(() => audio.stream("sfx/long.wav", { lop: true } as object), /"lop" is not one of loop/);
    await fails(() => audio.impact({ a: "cheese" }), /cheese/);
    await fails(() => audio.contact({ b: { material: "cheese" } }), /cheese/);
    await fails(() => audio.level.addTriangles([0, 0, 0], [0, 1, 2]), /ind(ex|ices)|vert/);
    await fails(() => Knell.create({ context: game.context, voices: 1e6 }), /voices/);
    await game.comesTo(toneIn(0, 500), 0.25, 0.001, "the tone");
  },

  async "long music streams, and waits while its bus is paused"(game) {
    const music = await game.audio.stream("sfx/long.wav", { loop: true });
    game.audio.play(music);
    await game.comesTo(toneIn(0, 600), 0.25, 0.02, "the music");
    game.audio.bus("music").pause();
    await game.comesTo(([left]) => peak(left) + Number(!music.element.paused), 0, 0, "the sound, and its element");
    game.audio.bus("music").resume();
    await game.comesTo(toneIn(0, 600), 0.25, 0.02, "the music again");
  },

  async "streamed music ends, starts afresh on a new voice, and loops if told to"(game) {
    const music = await game.audio.stream("sfx/two.wav");
    const first = game.audio.play(music, { loop: true });
    for (const hertz of [900, 600]) await game.comesTo(toneIn(0, hertz), 0.25, 0.02, `the loop's ${hertz} Hz`);
    first.stop();
    const second = game.audio.play(music, { offset: 1.2 });
    const heard: Float32Array[] = [];
    for (let tries = 0; second.playing; tries++) {
      check(tries < 300, "it ends");
      heard.push(...stretches((await game.run(0.2))[0], 0.02));
    }
    check(heard.some((stretch) => amplitude(stretch, 900) > 0.2), "the second voice is heard");
  },

  async "a move is sent with no update"(game) {
    const voice = game.audio.play(game.tone(500), { position: [-1, 0, 0], doppler: false });
    await game.comesTo(toneIn(0, 500), 0.25, 0.01, "on the left");
    voice.setPosition([1, 0, 0]);
    for (let tries = 0; amplitude((await game.run(0.2, false))[1], 500) < 0.24; tries++) check(tries < 100, "it moves to the right");
  },

  async "the sound of the gesture that unlocks is heard, though the device is slow to start"() {
    const game = await Game.start();
    const resume = game.context.resume.bind(game.context);
    game.context.resume = (): Promise<void> => sleep(0.4).then(resume);
    // On a machine that is slower still, it is rightly dropped.
    for (let tries = 0, loudest = 0; Math.abs(loudest - 0.3) > 0.01; tries++) {
      check(tries < 20, `its peak is ${loudest}`);
      await game.context.suspend();
      document.dispatchEvent(new Event("keydown"));
      game.audio.play(beep);
      loudest = peak((await game.run(0.3))[0]);
    }
    await game.audio.close();
    check(game.context.state === "closed", "its own context is closed with it");
  },

  async "a long clip plays on in a tab that has stopped updating"(game) {
    game.audio.play(await game.audio.load("sfx/long.wav", { loop: true }));
    await game.comesTo(toneIn(0, 600), 0.25, 0.001, "at first");
    near(rms((await game.run(1.5, false))[0]), 0.25 / Math.SQRT2, 0.001, "its level");
  },

  async "after an interruption loops play, and old shots do not"(game) {
    await game.run(0.1);
    await game.context.suspend();
    const shots = Array.from({ length: 20 }, () => game.audio.play(beep));
    game.audio.play(game.tone(500));
    shots.push(game.audio.play(game.audio.sound({ zzfx: beep, loop: false })));
    await sleep(0.4);
    await game.context.resume();
    const [left] = await game.run(0.4);
    near(peak(left), 0.25, 0.005, "the loop alone");
    await game.answer(game.audio.status());
    check(shots.every((shot) => !shot.playing), "the shots have ended");
  },

  async "headphones delay the far ear"(game) {
    game.audio.setMode("hrtf");
    game.audio.play(game.tone(500), { position: [2, 0, 0] });
    await game.comesTo(([left, right]) => {
      const match = (lag: number): number => right.subarray(0, 4800).reduce((sum, sample, i) => sum + sample * left[i + lag], 0);
      const lags = Array.from({ length: 96 }, (_, lag) => match(lag));
      return (1000 * lags.indexOf(Math.max(...lags))) / rate;
    }, 0.75, 0.12, "milliseconds between the ears");
  },

  async "three.js gives the ears, the sounds' places and the walls"(game) {
    const camera = new THREE.PerspectiveCamera();
    camera.rotation.y = Math.PI / 2;
    const radio = new THREE.Object3D().translateZ(-4);
    listenFrom(game.audio, camera);
    playOn(game.audio, radio, game.tone(2000));
    const [left, open] = (await game.run(0.4)).map((side) => amplitude(side.subarray(-0.1 * rate), 2000));
    check(open > 0.05 && left < open / 10, "it is to the right of the turned camera");
    const wall = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial({ name: "Brick_01" }));
    wall.scale.set(200, 200, 0.3);
    wall.position.z = -2;
    const piece = addLevel(game.audio, wall);
    await game.comesTo(toneIn(1, 2000), 0, open * 10 ** (-15 / 20), "behind the wall");
    wall.position.y = 500;
    await game.comesTo(([, right]) => decibels(amplitude(right, 2000) / open), 0, 1, "with the wall lifted");
    piece.remove();
  },

  async "a large level loads during play, and characters hear through it"(game) {
    game.audio.play(game.tone(500));
    await game.run(0.2);
    const dome = new THREE.SphereGeometry(8, 250, 200);
    const before = game.audio.hear([0, 0, 0], [[12, 0, 0]])[0].gainDb;
    game.audio.level.addTriangles(dome.attributes.position.array, dome.index?.array ?? [], "stone");
    check(game.audio.hear([0, 0, 0], [[12, 0, 0]])[0].gainDb < before - 10, "a guard outside hears less");
    near(rms((await game.run(1))[0]), 0.25 / Math.SQRT2, 0.001, "the tone meanwhile");
    await game.comesTo(async () => (await game.answer(game.audio.room())).enclosure, 1, 0.01, "enclosure");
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
    const [left, right] = await game.run(0.6);
    check(peak(right) > 0.02 && rms(right) > 1.5 * rms(left), `it lands on the right: ${peak(right)}`);
    game.audio.footstep({ position: [0, -1.5, 0], ground: "gravel" });
    check((await game.answer(game.audio.cues())).some(({ kind, material }) => kind === "footstep" && material === "gravel"), "a footstep");
  },

  async "a crate that rides a platform is silent until it slips"(game) {
    await RAPIER.init();
    const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
    const platform = world.createRigidBody(RAPIER.RigidBodyDesc.kinematicVelocityBased().setTranslation(0, -1.5, 0).setLinvel(1, 0, 0));
    world.createCollider(RAPIER.ColliderDesc.cuboid(50, 0.5, 9), platform);
    const crate = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(0, -0.8, -1).setLinvel(1, 0, 0).setUserData({ material: "wood" }));
    world.createCollider(RAPIER.ColliderDesc.cuboid(0.2, 0.2, 0.2).setDensity(500), crate);
    for (let i = 0; i < 30; i++) world.step();
    hearRapier(game.audio, world);
    const kindsAfterStep = async (): Promise<string[]> => {
      world.step();
      const cues = game.audio.cues();
      game.audio.update(1 / 60);
      return (await cues).map(({ kind }) => kind);
    };
    for (let i = 0; i < 20; i++) check((await kindsAfterStep()).length === 0, "silent while it rides");
    for (let i = 0; !(await kindsAfterStep()).includes("slide"); i++) {
      check(i < 600, "it slides");
      crate.setLinvel({ x: -1, y: 0, z: 0 }, true);
    }
  },

  async "Rapier's hulls are walls, and its characters are neither walls nor noisy"(game) {
    await RAPIER.init();
    const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
    const loss = (): number => game.audio.hear([0, 0, 0], [[0, 0, -6]])[0].gainDb;
    const open = loss();
    world.createCollider(RAPIER.ColliderDesc.capsule(0.6, 0.3), world.createRigidBody(RAPIER.RigidBodyDesc.kinematicPositionBased()));
    hearRapier(game.audio, world);
    near(loss(), open, 0.1, "from inside the player's capsule");
    const corners = new THREE.BoxGeometry(200, 200, 0.3).translate(0, 0, -3).attributes.position.array as Float32Array;
    const hull = world.createCollider(RAPIER.ColliderDesc.convexHull(corners) as RAPIER.ColliderDesc);
    world.step();
    check(loss() < open - 15, "behind a hull");
    hull.setTranslation({ x: 0, y: 500, z: 0 });
    world.step();
    near(loss(), open, 0.1, "with the hull moved");
    hull.setTranslation({ x: 0, y: 0, z: 0 });
    hull.setEnabled(false);
    world.step();
    near(loss(), open, 0.1, "with the hull disabled");

    world.createCollider(RAPIER.ColliderDesc.cuboid(9, 0.5, 9).setTranslation(0, -2, 0));
    const loudestOfDropped = async (kind: RAPIER.RigidBodyDesc): Promise<number> => {
      world.createCollider(RAPIER.ColliderDesc.capsule(0.5, 0.3).setDensity(1000), world.createRigidBody(kind));
      for (let i = 0; i < 40; i++) world.step();
      return peak((await game.run(0.3))[1]);
    };
    check((await loudestOfDropped(RAPIER.RigidBodyDesc.dynamic().setTranslation(2, 0, 0).lockRotations())) === 0, "an upright capsule is silent");
    check((await loudestOfDropped(RAPIER.RigidBodyDesc.dynamic().setTranslation(1, 0, -1))) > 0.01, "a loose one is heard");
  },

  async "captions are drawn, and stay text"(game) {
    const overlay = new Overlay(game.audio);
    // A caption lasts a few seconds by the page's clock, so each look brings a new one.
    const siren = game.audio.sound({ zzfx: beep, caption: "<b>Sirène</b>" });
    const canvas = document.querySelector("canvas") as HTMLCanvasElement;
    await game.comesTo(async () => {
      game.audio.play(siren, { position: [-3, 0, 0] });
      const lines = await game.answer(game.audio.captions());
      const isDrawn = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
      return Number(isDrawn && lines.some((line) => line.includes("<b>Sirène</b>")));
    }, 1, 0, "the caption, drawn");
    check((await overlay.describe()) === document.querySelector("[role=status]")?.textContent && !document.querySelector("b"), "spoken");
    overlay.remove();
  },

  async "closing ends voices and leaves the game's context"(game) {
    const voice = game.audio.play(game.tone(500));
    await game.run(0.2);
    await game.audio.close();
    await voice.ended;
    await fails(() => game.audio.status(), /closed/);
    check(!game.audio.play(beep).playing, "a later voice has ended");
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
    const game = await Game.start(new AudioContext({ sampleRate: rate }));
    try {
      await scenarios[name](game);
      check(game.log.length === 0, `the log has: ${game.log.join("; ")}`);
    } finally {
      await game.stop();
    }
  },
});
