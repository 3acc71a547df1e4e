// The AudioWorklet: applies the page's frames to the engine, and renders.
import type { CFunction } from "../generated/api.js";
import { Backlog } from "./backlog.js";
import type { Binding } from "./binding.js";
import { Instance, interleave } from "./instance.js";
import { accessHandle, type Command, engineProcessor, feedProcessor, type FeedSetup, type Frame, type Report, type Setup } from "./protocol.js";

const quantum = 128;
const mostChannels = 8;
/** Seconds without a frame, as in a hidden tab, after which the engine is updated from here. Streams and repeats need it. */
const longestGap = 0.06;

const engines = new Map<number, EngineProcessor>();
const emptyReport = (): Report => ({ ended: [], markers: [], answers: [], log: [] });

class EngineProcessor extends AudioWorkletProcessor {
  instance?: Instance;
  /** Room for a quantum of every channel, in the instance's memory. */
  block = 0;
  #samples: Float32Array = new Float32Array();
  #backlog?: Backlog;
  #report = emptyReport();
  #isClosed = false;
  #sinceUpdate = 0;
  /** Seconds that updates from here have already taken out of the page's next frame. */
  #advanced = 0;

  constructor({ processorOptions: setup }: { processorOptions: Setup }) {
    super();
    this.port.onmessage = ({ data }: MessageEvent<Frame | null>): void => {
      if (data) return this.#apply(data);
      engines.delete(setup.key);
      this.instance = this.#backlog = undefined;
      this.#samples = new Float32Array();
      this.#isClosed = true;
      this.port.close();
    };
    this.#start(setup).then(
      () => this.port.postMessage(null),
      (error: unknown) => this.port.postMessage((error as Error).message),
    );
  }

  /** The block as samples. */
  get samples(): Float32Array {
    if (this.#samples.length === 0 && this.instance)
      this.#samples = new Float32Array(this.instance.binding.bytes.buffer, this.block, quantum * mostChannels);
    return this.#samples;
  }

  process(_: Float32Array[][], [channels]: Float32Array[][]): boolean {
    if (!this.instance) return !this.#isClosed;
    const { exports, engine } = this.instance.binding;
    this.#backlog?.work();
    this.#sinceUpdate += quantum / sampleRate;
    if (this.#sinceUpdate > longestGap) {
      this.#advanced += this.#sinceUpdate;
      this.#update(this.#sinceUpdate);
    }
    exports.knell_render(engine, this.block, quantum, channels.length);
    const { samples } = this;
    for (let channel = 0; channel < channels.length; channel++) {
      const to = channels[channel];
      for (let frame = 0, i = channel; frame < quantum; i += channels.length) to[frame++] = samples[i];
    }
    return true;
  }

  async #start({ key, wasm, settings, isOffline }: Setup): Promise<void> {
    const instance = await Instance.create(wasm, settings, (level, message) => this.#report.log.push({ level, message }));
    this.block = instance.binding.allocate(4 * quantum * mostChannels);
    this.#backlog = new Backlog(instance.binding, (command) => this.#run(command), isOffline);
    this.instance = instance;
    engines.set(key, this);
  }

  #run(command: Command): void {
    const { question, name, into } = command;
    try {
      const value = this.instance?.run(command);
      if (question) this.#report.answers.push({ question, value });
    } catch (error) {
      const { message } = error as Error;
      if (question) this.#report.answers.push({ question, error: message });
      else this.#report.log.push({ level: 2, message });
    }
    if (name === "knell_play" && into && !this.instance?.binding.handles.has(into.id)) this.#report.ended.push(into.id);
  }

  #apply({ seconds, commands, positions, contacts }: Frame): void {
    if (!this.instance) return;
    for (const command of commands) if (!command.question) this.#backlog?.take(command);
    const { exports, engine, handles } = this.instance.binding;
    const setPosition = exports.knell_voice_set_position;
    for (let i = 0; i < positions.length; i += 4) {
      const voice = handles.get(positions[i]);
      if (voice !== undefined) {
        const { view } = this.instance.binding;
        view.setBigUint64(this.block, voice as bigint, true);
        for (let axis = 0; axis < 3; axis++) view.setFloat32(this.block + 8 + 4 * axis, positions[i + 1 + axis], true);
        setPosition(engine, this.block, this.block + 8);
      } else if (this.#backlog?.isUnmade(positions[i])) {
        this.#backlog.take({ name: "knell_voice_set_position", values: [{ id: positions[i] }, positions.slice(i + 1, i + 4)] });
      }
    }
    if (contacts) this.#touch(this.instance.binding, contacts);
    this.#update(Math.max(0, seconds - this.#advanced), commands);
    this.#advanced = 0;
  }

  #touch(binding: Binding, { bytes, count }: NonNullable<Frame["contacts"]>): void {
    const address = binding.allocate(bytes.length);
    binding.bytes.set(bytes, address);
    for (let at = 0; at < bytes.length; at += bytes.length / count) binding.exports.knell_report_contact(binding.engine, address + at);
    binding.exports.free(address);
  }

  #update(seconds: number, commands?: Command[]): void {
    if (!this.instance) return;
    const { binding } = this.instance;
    this.#sinceUpdate = 0;
    binding.exports.knell_update(binding.engine, seconds);
    const access = binding.handles.get(accessHandle.id);
    if (access) binding.exports.knell_access_update(access, seconds);
    if (commands) for (const command of commands) if (command.question) this.#run(command);
    // Most updates have nothing to report, and those make no garbage.
    const { ended, markers, answers, log } = this.#report;
    if (this.#lists(binding, "knell_list_markers")) markers.push(...(binding.call("knell_list_markers") as Report["markers"]));
    if (this.#lists(binding, "knell_list_ended")) {
      for (const id of binding.call("knell_list_ended") as number[]) {
        binding.forget(id);
        if (id !== 0) ended.push(id);
      }
    }
    if (ended.length + markers.length + answers.length + log.length === 0) return;
    this.port.postMessage(this.#report);
    this.#report = emptyReport();
  }

  /** Whether a call that gives a list and its count has anything to give. */
  #lists(binding: Binding, name: CFunction): boolean {
    binding.exports[name](binding.engine, this.block, this.block + 4);
    return binding.view.getUint32(this.block + 4, true) > 0;
  }
}

/** Pushes a media element's audio into a live sound, and tells the page to pause the element while nothing takes it. */
class FeedProcessor extends AudioWorkletProcessor {
  readonly #setup: FeedSetup;
  #isFull = false;
  #hasSound = false;
  #isClosed = false;

  constructor({ processorOptions }: { processorOptions: FeedSetup }) {
    super();
    this.#setup = processorOptions;
    this.port.onmessage = (): boolean => (this.#isClosed = true);
  }

  process([channels]: Float32Array[][]): boolean {
    const owner = engines.get(this.#setup.key);
    const live = owner?.instance?.binding.handles.get(this.#setup.live.id);
    if (!owner?.instance || !live) return owner !== undefined && !this.#isClosed;
    const { binding } = owner.instance;
    // An element that is paused, or has yet to start, gives zeros that are no part of the music.
    const isSilent = channels.every((samples) => samples.every((sample) => sample === 0));
    this.#hasSound = !isSilent || (this.#hasSound && !this.#isFull);
    if (this.#hasSound && channels.length > 0) {
      interleave(channels, 0, owner.samples.subarray(0, quantum * channels.length));
      binding.exports.knell_live_push(live, owner.block, quantum, 0);
    }
    binding.exports.knell_live_get_buffered(live, owner.block);
    const isFull = binding.view.getFloat64(owner.block, true) > (this.#isFull ? 0.3 : 0.5);
    if (isFull !== this.#isFull) this.port.postMessage((this.#isFull = isFull));
    return true;
  }
}

registerProcessor(engineProcessor, EngineProcessor);
registerProcessor(feedProcessor, FeedProcessor);
