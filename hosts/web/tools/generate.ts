// Reads knell.h through the compiler, and describes the calls that src/ names, and their structs, for 32-bit WebAssembly.
import { execFileSync } from "node:child_process";
import { type Abi, type CType, type Field, type Scalar, sizeOf } from "../src/abi.js";

interface Node {
  kind: string;
  name?: string;
  text?: string;
  value?: string;
  type?: { qualType: string };
  inner?: Node[];
}

export interface Generated {
  /** TypeScript: the description, and a type for each struct. */
  source: string;
  /** What the module must export. */
  functions: string[];
}

const scalars: Record<string, Scalar> = {
  uint8_t: "Uint8", int16_t: "Int16", uint16_t: "Uint16", int32_t: "Int32", uint32_t: "Uint32", size_t: "Uint32",
  float: "Float32", double: "Float64", int64_t: "BigInt64", uint64_t: "BigUint64",
};
const special: Record<string, CType> = {
  knell_bool: { is: "bool" }, knell_material: { is: "material" }, knell_vec3: { is: "vec3" },
  knell_piece: { is: "piece" }, knell_voice: { is: "voice" }, void: { is: "opaque" },
};

const camelCase = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
const typeName = (struct: string): string => camelCase(struct.slice("knell".length));
const children = (node: Node, kind: string): Node[] => node.inner?.filter((child) => child.kind === kind) ?? [];
const textOf = (node: Node): string => node.text ?? node.inner?.map(textOf).join("") ?? "";
const valueOf = (node: Node): string | undefined => node.value ?? node.inner?.map(valueOf).find(Boolean);

function commentOf(node: Node): string {
  const text = children(node, "FullComment").map(textOf).join("").trim().replace(/\s+/g, " ");
  return text && `/** ${text} */ `;
}

export function generate(header: string, hostSource: string): Generated {
  const dump = execFileSync("emcc", ["-fsyntax-only", "-xc", "-Xclang", "-ast-dump=json", header], { maxBuffer: 1e9 });
  const declarations = (JSON.parse(dump.toString()) as Node).inner ?? [];
  const find = (kind: string, name: string): Node | undefined =>
    declarations.findLast((node) => node.kind === kind && node.name === name);
  const abi: Abi = { structs: {}, functions: {} };
  const types: string[] = [];

  /** An enum follows its typedef. Its names lose the words that they share: KNELL_MODE_5_1 is "5.1". */
  function enumAfter(typedef: Node): CType | undefined {
    const constants = children(declarations[declarations.indexOf(typedef) + 1], "EnumConstantDecl");
    if (constants.length === 0) return undefined;
    const words = constants.map(({ name = "" }) => name.toLowerCase().split("_"));
    const shared = words[0].findIndex((word, i) => words.some((others) => others[i] !== word));
    const nameOf = (i: number): string => camelCase(words[i].slice(shared).join("_").replace(/(\d)_(\d)/, "$1.$2"));
    return { is: "enum", names: Object.fromEntries(constants.map((node, i) => [nameOf(i), Number(valueOf(node))])) };
  }

  function parse(spelling: string): CType {
    const [, element, length] = /^(.*)\[(\d+)\]$/.exec(spelling) ?? [];
    if (element) return { is: "array", of: parse(element), length: Number(length) };
    if (spelling.includes("(")) return { is: "opaque" };
    const [, target] = /^(.*?) ?\*(?:const)?$/.exec(spelling) ?? [];
    const name = (target || spelling).replace(/^const /, "");
    if (name === "char") return { is: "string" };
    if (name === "knell_engine") return { is: "engine" };
    const record = find("RecordDecl", name);
    if (record && children(record, "FieldDecl").length === 0) return { is: "handle" };
    if (target) return { is: "pointer", to: parse(target), mutable: !/^const [^*]*$|const$/.test(target) };
    if (name in special) return special[name];
    if (name in scalars) return { is: "number", as: scalars[name] };
    if (record) return addStruct(name, record);
    const typedef = find("TypedefDecl", name);
    if (!typedef?.type) throw new Error(`${header}: cannot describe ${spelling}`);
    return enumAfter(typedef) ?? parse(typedef.type.qualType);
  }

  function alignmentOf(type: CType): number {
    if (type.is === "struct") return Math.max(...abi.structs[type.name].fields.map((field) => alignmentOf(field.type)));
    if (type.is === "array") return alignmentOf(type.of);
    return type.is === "vec3" || type.is === "voice" ? 4 : sizeOf(type, abi.structs);
  }

  function spell(type: CType, isList: boolean): string {
    switch (type.is) {
      case "enum":
        return Object.keys(type.names).map((name) => `"${name}"`).join(" | ");
      case "struct":
        return typeName(type.name);
      case "array":
        return `(${spell(type.of, false)})[]`;
      case "pointer":
        return isList ? `(${spell(type.to, false)})[]` : spell(type.to, false);
      default: {
        const plain: Record<string, string> = { bool: "boolean", string: "string", material: "string", vec3: "Vec3" };
        return plain[type.is] ?? "number";
      }
    }
  }

  function addStruct(name: string, record: Node): CType {
    if (name in abi.structs) return { is: "struct", name };
    const fields: Field[] = [];
    const lines: string[] = [];
    let end = 0;
    let widest = 1;
    let sized = false;
    for (const node of children(record, "FieldDecl")) {
      const type = parse(node.type?.qualType ?? "");
      const alignment = alignmentOf(type);
      const offset = Math.ceil(end / alignment) * alignment;
      end = offset + sizeOf(type, abi.structs);
      widest = Math.max(widest, alignment);
      const last = fields.at(-1);
      if (node.name === "struct_size") {
        sized = true;
      } else if (node.name?.endsWith("count") && (last?.type.is === "pointer" || last?.type.is === "array")) {
        last.countAt = offset;
      } else {
        fields.push({ name: camelCase(node.name ?? ""), type, offset });
        lines.push(commentOf(node));
      }
    }
    abi.structs[name] = { size: Math.ceil(end / widest) * widest, sized, fields };
    const members = fields.map((field, i) => `  ${lines[i]}${field.name}: ${spell(field.type, "countAt" in field)};\n`);
    types.push(`${commentOf(record)}export interface ${typeName(name)} {\n${members.join("")}}`);
    return { is: "struct", name };
  }

  function addFunction(name: string): void {
    const declaration = find("FunctionDecl", name);
    if (!declaration) return;
    abi.functions[name] = children(declaration, "ParmVarDecl").map((node) => ({
      name: camelCase(node.name ?? ""),
      type: parse(node.type?.qualType ?? ""),
    }));
  }

  for (const [name] of hostSource.matchAll(/\bknell_\w+/g)) addFunction(name);
  for (const name of Object.keys(abi.structs)) addFunction(`${name}_init`);
  const functions = Object.keys(abi.functions);
  return {
    functions,
    source: `import type { Abi, Vec3 } from "../src/abi.js";
export type CFunction = ${functions.map((name) => `"${name}"`).join(" | ")};
${types.join("\n")}
export const abi: Abi = ${JSON.stringify(abi)};
`,
  };
}
