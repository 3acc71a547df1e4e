// Calls the C API in one WebAssembly instance, turning plain values into its arguments and back.
import { abi, type CFunction } from "../generated/api.js";
import { type CType, type Member, type Scalar, sizeOf, toArray, type Vec3 } from "./abi.js";

/** A sound, voice or piece. The page numbers them, so that it never waits for the audio thread to make one. */
export interface Ref {
  id: number;
}

type Output = Member & { address: number };

type Exports = Record<string, (...numbers: (number | bigint)[]) => number> & { memory: WebAssembly.Memory };
export type Callbacks = Record<string, (...numbers: never[]) => unknown>;

const unset = -2147483648;
const scratchBytes = 1 << 14;
const notSupported = 52; // ENOSYS, which a system call negates and WASI does not.

/** There is no disk to give, and the environment is empty. */
const stubResult = (name: string): number => (name.startsWith("environ") ? 0 : name.startsWith("__syscall") ? -notSupported : notSupported);

// A worklet has no TextEncoder or TextDecoder. These give and take one character for each byte of UTF-8.
const toUtf8 = (text: string): string => unescape(encodeURIComponent(text.toWellFormed()));
const fromUtf8 = (bytes: string): string => decodeURIComponent(escape(bytes));

/** For each struct: its fields by name, and the call that gives its defaults, if any. */
const layouts = new Map(Object.entries(abi.structs).map(([name, { fields }]) => [name, {
  byName: new Map(fields.map((field) => [field.name, field])),
  init: abi.functions[`${name}_init`]?.length === 2 ? `${name}_init` : undefined,
}]));

/** Null is unset. */
function numberAs(as: Scalar, value: unknown, label: string): number | bigint {
  const number = value ?? unset;
  if (typeof number !== "number") throw new TypeError(`${label} should be a number`);
  return as === "BigInt64" || as === "BigUint64" ? BigInt(Math.round(number)) : number;
}

export class Binding {
  engine = 0;
  readonly exports: Exports;
  /** What each id stands for here: an address, or the 64 bits of a piece or voice. */
  readonly handles = new Map<number, number | bigint>();
  readonly #voiceIds = new Map<bigint, number>();
  readonly #materials = new Map<unknown, number>();
  #view: DataView;
  #bytes: Uint8Array;
  /** A call's small arguments are stacked from here, and its large ones are allocated. */
  readonly #scratch: number;
  #scratchUsed = 0;
  readonly #allocated: number[] = [];

  static async create(wasm: Uint8Array<ArrayBuffer>, callbacks: Callbacks): Promise<Binding> {
    const module = await WebAssembly.compile(wasm);
    const imports: Record<string, Callbacks> = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module))
      (imports[from] ??= {})[name] = callbacks[name] ?? ((): number => stubResult(name));
    return new Binding(await WebAssembly.instantiate(module, imports));
  }

  private constructor(instance: WebAssembly.Instance) {
    this.exports = instance.exports as Exports;
    this.#bytes = new Uint8Array(this.exports.memory.buffer);
    this.#view = new DataView(this.exports.memory.buffer);
    this.exports._initialize();
    this.#scratch = this.allocate(scratchBytes);
  }

  /** The instance's memory. Any call may grow it, which empties the views that were made before. */
  get bytes(): Uint8Array {
    if (this.#bytes.length === 0) {
      this.#bytes = new Uint8Array(this.exports.memory.buffer);
      this.#view = new DataView(this.exports.memory.buffer);
    }
    return this.#bytes;
  }

  get view(): DataView {
    void this.bytes;
    return this.#view;
  }

  allocate(size: number, alignment = 8): number {
    const address = this.exports.aligned_alloc(alignment, alignment * Math.ceil(Math.max(size, 1) / alignment)) >>> 0;
    if (address === 0) throw new RangeError("knell is out of memory");
    return address;
  }

  /**
   * `values` are the arguments less the engine, the outputs and their sizes. It returns the output, or an object of
   * them if there are several. Handles that the call makes are kept as `into`. A failure throws knell's own message.
   */
  call(name: CFunction, values: readonly unknown[] = [], ...into: (Ref | undefined)[]): unknown {
    return this.#withTemporaries(() => {
      const outputs: Output[] = [];
      if (this.exports[name](...this.#arguments(name, values, outputs))) this.#fail();
      if (!into[0]) return this.#result(outputs);
      outputs.forEach((output, i) => this.#keep(output, into[i]));
      return undefined;
    });
  }

  /** Throws if the values are not of the call's types. */
  check(name: CFunction, values: readonly unknown[]): void {
    this.#withTemporaries(() => this.#arguments(name, values, []));
  }

  /** The bytes of a struct with no pointer in it, valid until the next call. */
  pack(name: string, value: object, label: string): Uint8Array {
    const address = this.#withTemporaries(() => Number(this.#argument({ is: "struct", name }, value, label)));
    return this.bytes.subarray(address, address + abi.structs[name].size);
  }

  forget(id: number): void {
    const value = this.handles.get(id);
    if (typeof value === "bigint" && this.#voiceIds.get(value) === id) this.#voiceIds.delete(value);
    this.handles.delete(id);
  }

  string(address: number): string {
    const bytes = this.bytes.subarray(address, this.bytes.indexOf(0, address));
    return fromUtf8(bytes.reduce((text, byte) => text + String.fromCharCode(byte), ""));
  }

  #withTemporaries<T>(work: () => T): T {
    const used = this.#scratchUsed;
    const allocated = this.#allocated.length;
    try {
      return work();
    } finally {
      this.#scratchUsed = used;
      while (this.#allocated.length > allocated) this.exports.free(this.#allocated.pop() ?? 0);
    }
  }

  #fail(): never {
    throw new Error(this.string(this.exports.knell_last_error()).replace(/^knell_\w+: /, ""));
  }

  #arguments(name: CFunction, values: readonly unknown[], outputs: Output[]): (number | bigint)[] {
    const numbers: (number | bigint)[] = [];
    let next = 0;
    let previous = "";
    for (const { name: label, type } of abi.functions[name]) {
      const output = outputs.at(-1);
      if (type.is === "engine") {
        numbers.push(this.engine);
      } else if (type.is === "pointer" && type.mutable && type.to.is !== "opaque") {
        // An output that follows a count is a list of that length.
        const length = previous === "count" && type.to.is === "struct" ? Number(numbers.at(-1)) : undefined;
        const whole: CType = length === undefined ? type.to : { is: "array", of: type.to, length };
        const address = this.#blank(whole);
        outputs.push({ name: label, type: whole, address });
        numbers.push(address);
      } else if (label === "size" && output?.type.is === "struct") {
        numbers.push(abi.structs[output.type.name].size);
      } else {
        numbers.push(this.#argument(type, values[next++], label));
      }
      previous = label;
    }
    return numbers;
  }

  #result(outputs: Output[]): unknown {
    if (outputs.length === 0) return undefined;
    const [{ type, address }, count] = outputs;
    if (type.is === "pointer" && count) return this.#list(type.to, this.#address(address), this.#address(count.address));
    if (count) return Object.fromEntries(outputs.map((output) => [output.name, this.#read(output.type, output.address)]));
    return type.is === "engine" ? (this.engine = this.#address(address)) : this.#read(type, address);
  }

  #keep({ type, address }: Output, as?: Ref): void {
    const handle = type.is === "handle" ? this.#address(address) : this.view.getBigUint64(address, true);
    if (!as || !handle) return;
    this.handles.set(as.id, handle);
    if (type.is === "voice") this.#voiceIds.set(BigInt(handle), as.id);
  }

  #argument(type: CType, value: unknown, label: string): number | bigint {
    if (type.is === "number") return numberAs(type.as, value, label);
    if (type.is === "piece") return this.#bits(value);
    if (type.is !== "vec3" && type.is !== "voice" && type.is !== "struct") return this.#word(type, value, label);
    // WebAssembly passes a struct by its address.
    const address = this.#blank(type);
    this.#write(type, address, value, label);
    return address;
  }

  #temporary(size: number): number {
    const start = this.#scratchUsed;
    const end = start + 8 * Math.ceil(size / 8);
    if (end > scratchBytes) return this.#allocated[this.#allocated.push(this.allocate(size)) - 1];
    this.#scratchUsed = end;
    return this.#scratch + start;
  }

  #blank(type: CType, count = 1): number {
    const size = count * sizeOf(type, abi.structs);
    const address = this.#temporary(size);
    this.bytes.fill(0, address, address + size);
    return address;
  }

  #address(at: number): number {
    return this.view.getUint32(at, true);
  }

  /** Of a piece or a voice. */
  #bits(ref: unknown): bigint {
    return BigInt(this.handles.get((ref as Ref | null)?.id ?? 0) ?? 0);
  }

  #writeNumber(as: Scalar, at: number, value: unknown, label: string): void {
    const number = numberAs(as, value, label);
    if (typeof number === "bigint") this.view.setBigInt64(at, number, true);
    else if (as === "Float32") this.view.setFloat32(at, number, true);
    else this.view[`set${as as "Int32"}`](at, number, true);
  }

  /** Null leaves an optional value unset. */
  #write(type: CType, at: number, value: unknown, label: string): void {
    switch (type.is) {
      case "number":
        return this.#writeNumber(type.as, at, value, label);
      case "vec3": {
        if (value === null) return this.#writeNumber("Float32", at, unset, label);
        const point = typeof value === "object" ? toArray(value as Vec3) : [];
        if (typeof point[2] !== "number") throw new TypeError(`${label} should be three numbers`);
        for (let axis = 0; axis < 3; axis++) this.#writeNumber("Float32", at + 4 * axis, point[axis], label);
        return;
      }
      case "array":
        if (value === null) return this.#write(type.of, at, null, label);
        if (!Array.isArray(value) || value.length > type.length)
          throw new TypeError(`${label} should be a list of at most ${type.length}`);
        return value.forEach((item, i) => this.#write(type.of, at + i * sizeOf(type.of, abi.structs), item, label));
      case "struct":
        return this.#writeStruct(type.name, at, value as Record<string, unknown>, label);
      case "piece":
      case "voice":
        return this.view.setBigUint64(at, this.#bits(value), true);
      default: {
        const word = this.#word(type, value, label);
        return this.view.setInt32(at, word, true);
      }
    }
  }

  /** A value that is 32 bits in C. */
  #word(type: CType, value: unknown, label: string): number {
    if (value === null || value === undefined) return ["bool", "enum", "material"].includes(type.is) ? unset : 0;
    switch (type.is) {
      case "bool":
        if (typeof value !== "boolean") throw new TypeError(`${label} should be true or false`);
        return Number(value);
      case "enum":
        if (typeof value === "string" && Object.hasOwn(type.names, value)) return type.names[value];
        throw new TypeError(`${label} should be one of ${Object.keys(type.names).join(", ")}`);
      case "material":
        return this.#materialNumber(value, label);
      case "string": {
        if (typeof value !== "string") throw new TypeError(`${label} should be text`);
        const text = `${toUtf8(value)}\0`;
        const address = this.#temporary(text.length);
        const { bytes } = this;
        for (let i = 0; i < text.length; i++) bytes[address + i] = text.charCodeAt(i);
        return address;
      }
      case "handle":
        return Number(this.handles.get((value as Ref).id) ?? 0);
      case "pointer": {
        if (typeof value === "number") return value;
        if (ArrayBuffer.isView(value)) return this.#copy(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
        const items: unknown[] = Array.isArray(value) ? value : [value];
        const address = this.#blank(type.to, items.length);
        this.#write({ is: "array", of: type.to, length: items.length }, address, items, label);
        return address;
      }
      default:
        return value as number;
    }
  }

  /** A name that is a material's own always stands for the same number, so those are looked up once. */
  #materialNumber(name: unknown, label: string): number {
    const known = this.#materials.get(name);
    if (known !== undefined) return known;
    const out = this.#temporary(4);
    if (this.exports.knell_find_material(this.engine, this.#word({ is: "string" }, name, label), out)) this.#fail();
    const material = this.view.getInt32(out, true);
    this.#materials.set(this.#materialName(material), material);
    return material;
  }

  #copy(bytes: Uint8Array): number {
    const address = this.#temporary(bytes.length);
    this.bytes.set(bytes, address);
    return address;
  }

  #writeStruct(name: string, at: number, values: Record<string, unknown>, label: string): void {
    const { size, sized, fields } = abi.structs[name];
    if (typeof values !== "object") throw new TypeError(`${label} should be an object`);
    const layout = layouts.get(name);
    if (layout?.init) this.exports[layout.init](at, size);
    else if (sized) this.view.setUint32(at, size, true);
    for (const key in values) {
      const field = layout?.byName.get(key);
      if (!field) throw new TypeError(`"${key}" is not one of ${fields.map((known) => known.name).join(", ")}`);
      if (values[key] === undefined) continue;
      this.#write(field.type, at + field.offset, values[key], key);
      if (field.countAt) this.view.setUint32(at + field.countAt, (values[key] as unknown[] | null)?.length ?? 0, true);
    }
  }

  #list(type: CType, at: number, count: number): unknown {
    if (type.is === "opaque") return this.bytes.slice(at, at + count);
    return Array.from({ length: count }, (_, i) => this.#read(type, at + i * sizeOf(type, abi.structs)));
  }

  /** What is unset reads as null. */
  #read(type: CType, at: number): unknown {
    const word = type.is === "number" ? Number(this.view[`get${type.as}`](at, true)) : this.view.getInt32(at, true);
    switch (type.is) {
      case "vec3": {
        const point = [0, 4, 8].map((offset) => this.view.getFloat32(at + offset, true));
        return point[0] === unset ? null : point;
      }
      case "voice":
        return this.#voiceIds.get(this.view.getBigUint64(at, true)) ?? 0;
      case "array":
        return this.#read(type.of, at) === null ? null : this.#list(type.of, at, type.length);
      case "struct":
        return Object.fromEntries(
          abi.structs[type.name].fields.map(({ name, type: own, offset, countAt }) => {
            const count = countAt ? this.#address(at + countAt) : 0;
            if (countAt && own.is === "array") return [name, this.#list(own.of, at + offset, count)];
            if (countAt && own.is === "pointer") return [name, this.#list(own.to, this.#address(at + offset), count)];
            return [name, this.#read(own, at + offset)];
          }),
        );
      case "pointer":
        return word === 0 ? null : this.#read(type.to, word >>> 0);
      case "string":
        return word === 0 ? null : this.string(word >>> 0);
      case "bool":
        return word === unset ? null : word !== 0;
      case "enum":
        return Object.keys(type.names).find((name) => type.names[name] === word) ?? null;
      case "material":
        return word === unset ? null : this.#materialName(word);
      case "handle":
        return null;
      default:
        return word === unset ? null : word;
    }
  }

  #materialName(material: number): unknown {
    const { size, fields } = abi.structs.knell_material_desc;
    const at = this.#temporary(size);
    this.exports.knell_get_material(this.engine, material, at, size);
    return this.#read({ is: "string" }, at + (fields.find(({ name }) => name === "name")?.offset ?? 0));
  }
}
