// The canvas, and what the scenes share. In all of them y runs down.
import type { Box } from "libaabb";

export interface Scene {
  /** Advances by some sixtieths of a second, and draws. */
  frame(ticks: number): void;
}

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as T;
}

export function show(id: string, text: string): void {
  const target = element(id);
  if (target.textContent !== text) target.textContent = text;
}

export const canvas = element<HTMLCanvasElement>("view");
export const pen = canvas.getContext("2d") as CanvasRenderingContext2D;

/** Gives the canvas a pixel for each of the screen's. */
export function fitCanvas(): void {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** Shows the world from `left` and y = 0, so that `height` fills the canvas. */
export function look(left: number, height: number): void {
  const scale = canvas.height / height;
  pen.setTransform(scale, 0, 0, scale, -Math.round(left * scale), 0);
}

export function fillBox(box: Box, color: string, radius = 0): void {
  pen.fillStyle = color;
  pen.beginPath();
  pen.roundRect(box[0], box[1], box[2] - box[0], box[3] - box[1], radius);
  pen.fill();
}

/** Starts a path through points, which are pairs of numbers. */
export function trace(points: number[]): void {
  pen.beginPath();
  for (let i = 0; i < points.length; i += 2) pen.lineTo(points[i], points[i + 1]);
}

export function line(points: number[], color: string, width: number): void {
  Object.assign(pen, { strokeStyle: color, lineWidth: width, lineCap: "round", lineJoin: "round" });
  trace(points);
  pen.stroke();
}

export function dot(x: number, y: number, radius: number, color: string): void {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

export function arrow(
  x: number,
  y: number,
  [dx, dy]: number[],
  color: string,
  width: number,
): void {
  const head = Math.min(3 * width, Math.hypot(dx, dy) / 2);
  const angle = Math.atan2(dy, dx);
  const barb = (turn: number): number[] => [
    x + dx - head * Math.cos(angle + turn),
    y + dy - head * Math.sin(angle + turn),
  ];
  line([x, y, x + dx, y + dy], color, width);
  line([...barb(0.6), x + dx, y + dy, ...barb(-0.6)], color, width);
}
