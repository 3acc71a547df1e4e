// Draws the visualizer's marks and the captions over a game, and speaks to screen readers.
import type { Colour, DrawList } from "../generated/api.js";
import type { Knell } from "./knell.js";

const css = ({ red, green, blue, alpha }: Colour): string => `rgb(${red} ${green} ${blue} / ${alpha / 255})`;

export class Overlay {
  readonly #audio: Knell;
  readonly #canvas = document.createElement("canvas");
  readonly #speech = document.createElement("div");
  readonly #stop: () => void;
  #isWaiting = false;

  /** Covers `parent`, which must be positioned, and turns marks and captions on. */
  constructor(audio: Knell, parent: HTMLElement = document.body) {
    this.#audio = audio;
    const position = parent === document.body ? "fixed" : "absolute";
    this.#canvas.style.cssText = `position:${position};inset:0;width:100%;height:100%;pointer-events:none`;
    this.#canvas.setAttribute("aria-hidden", "true");
    this.#speech.style.cssText = "position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)";
    this.#speech.setAttribute("role", "status");
    parent.append(this.#canvas, this.#speech);
    audio.setAccess({ visualizer: true, captions: true });
    this.#stop = audio.beforeUpdate(() => void this.#refresh());
  }

  /** Gives the surroundings, in a sentence or two, to the player's screen reader, and returns them. */
  async describe(): Promise<string> {
    this.#speech.textContent = "";
    return (this.#speech.textContent = await this.#audio.describe());
  }

  remove(): void {
    this.#stop();
    this.#canvas.remove();
    this.#speech.remove();
  }

  async #refresh(): Promise<void> {
    const width = Math.round(this.#canvas.clientWidth * devicePixelRatio);
    const height = Math.round(this.#canvas.clientHeight * devicePixelRatio);
    if (this.#isWaiting || width === 0 || height === 0) return;
    this.#isWaiting = true;
    const list = await this.#audio.draw(width, height).catch(() => undefined);
    this.#isWaiting = false;
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    const pen = this.#canvas.getContext("2d");
    if (pen && list) paint(pen, list);
  }
}

function paint(pen: CanvasRenderingContext2D, { shapes, texts }: DrawList): void {
  pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.lineCap = pen.lineJoin = "round";
  for (const { points, colour, stroke, closed } of shapes) {
    pen.beginPath();
    for (const { x, y } of points) pen.lineTo(x, y);
    if (closed) pen.closePath();
    pen.fillStyle = pen.strokeStyle = css(colour);
    pen.lineWidth = stroke;
    if (stroke > 0) pen.stroke();
    else pen.fill();
  }
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const { text, centre, size, colour, backing } of texts) {
    pen.font = `${size}px system-ui, sans-serif`;
    const width = pen.measureText(text).width + 0.6 * size;
    pen.fillStyle = css(backing);
    pen.fillRect(centre.x - width / 2, centre.y - 0.65 * size, width, 1.3 * size);
    pen.fillStyle = css(colour);
    pen.fillText(text, centre.x, centre.y);
  }
}
