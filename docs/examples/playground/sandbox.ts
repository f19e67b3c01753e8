// Boxes to draw and drag, with their contacts, a ray, and the reasons why two do not collide.
import { type Collider, type Id, World } from "libaabb";
import { arrow, canvas, dot, element, fillBox, line, look, pen, type Scene, show } from "./view.js";

const HEIGHT = 12;
const COLORS = ["#58c4f0", "#5fd9a0", "#ffc94d", "#c792ff"]; // By a box's lowest layer.
const LEAST_SIDE = 0.3;

const round = (value: number): number => Math.round(value * 100) / 100;
const nameOf = (user: number): string => `Box ${user}`;

export class Sandbox implements Scene {
  readonly #world = new World({ dimensions: 2 });
  readonly #ids = new Map<number, Id>(); // By user.
  #lastUser = 0;
  #selected = 0n;
  #drag?: { tool: string; from: number[]; box: number[] };
  #ray?: number[];

  constructor() {
    this.#add({ box: [0.5, 10, 11.5, 11.5], layers: 2 });
    this.#add({ box: [7, 2, 10.5, 5], layers: 1, mask: 1, dynamic: true });
    this.#add({ box: [8, 6.5, 11, 8.5], layers: 4 });
    this.#add({ box: [1.5, 3, 4.5, 6], layers: 1, mask: 3, dynamic: true });
    for (const field of ["layers", "mask"]) {
      COLORS.forEach((color, bit) => {
        const input = Object.assign(document.createElement("input"), {
          type: "checkbox",
          id: `${field}-${bit + 1}`,
        });
        const label = document.createElement("label");
        label.append(input, ` ${bit + 1}`);
        label.style.color = color;
        element(field).append(label);
      });
    }
    element("inspector").addEventListener("change", () => this.#apply());
    element("remove").addEventListener("click", () => this.#remove());
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#dragTo(this.#pointOf(event)));
    canvas.addEventListener("lostpointercapture", () => {
      this.#drag = undefined;
    });
    this.#select(this.#selected);
  }

  #add(collider: Collider): void {
    const user = ++this.#lastUser;
    this.#selected = this.#world.add({ ...collider, user });
    this.#ids.set(user, this.#selected);
  }

  #remove(): void {
    this.#ids.delete(this.#world.get(this.#selected).user);
    this.#world.remove(this.#selected);
    this.#select([...this.#ids.values()].at(-1) ?? 0n);
  }

  #boxesOf(field: string): HTMLInputElement[] {
    return Array.from(element(field).querySelectorAll("input"));
  }

  #select(id: Id): void {
    this.#selected = id;
    element<HTMLFieldSetElement>("inspector").disabled = !id;
    const others = [...this.#ids].filter(([, other]) => other !== id);
    element("other").replaceChildren(
      ...others.map(([user]) => new Option(nameOf(user), `${user}`)),
    );
    const collider = id ? this.#world.get(id) : undefined;
    show("selected", collider ? nameOf(collider.user) : "No box");
    element<HTMLInputElement>("dynamic").checked = collider?.dynamic ?? false;
    for (const field of ["layers", "mask"] as const)
      for (const [bit, input] of this.#boxesOf(field).entries())
        input.checked = ((collider?.[field] ?? 0) & (1 << bit)) !== 0;
  }

  #apply(): void {
    const [layers, mask] = ["layers", "mask"].map((field) =>
      this.#boxesOf(field).reduce((all, input, bit) => all | (Number(input.checked) << bit), 0),
    );
    this.#world.setFilter(this.#selected, layers, mask);
    this.#world.setDynamic(this.#selected, element<HTMLInputElement>("dynamic").checked);
  }

  #pointOf(event: PointerEvent): number[] {
    const [scale, snap] = [HEIGHT / canvas.clientHeight, 20];
    return [event.offsetX, event.offsetY].map((pixels) => Math.round(pixels * scale * snap) / snap);
  }

  #press(event: PointerEvent): void {
    if (element("sandbox-panel").hidden) return;
    const from = this.#pointOf(event);
    const [x, y] = from;
    const tool = document.querySelector<HTMLInputElement>("[name=tool]:checked")?.value ?? "move";
    if (tool === "draw") {
      this.#add({ box: [x, y, x + LEAST_SIDE, y + LEAST_SIDE], layers: 1, mask: 1, dynamic: true });
      this.#select(this.#selected);
    } else if (tool === "move") {
      // Not by a query, which would miss a box that is on no layer.
      const under = [...this.#ids.values()].filter((id) => {
        const [left, top, right, bottom] = this.#world.get(id).box;
        return left <= x && x <= right && top <= y && y <= bottom;
      });
      if (!under.length) return;
      if (!under.includes(this.#selected)) this.#select(under[under.length - 1]);
    }
    this.#drag = { tool, from, box: this.#selected ? this.#world.get(this.#selected).box : [] };
    canvas.setPointerCapture(event.pointerId);
  }

  #dragTo(to: number[]): void {
    if (!this.#drag) return;
    const { tool, from, box } = this.#drag;
    const min = from.map((start, axis) => Math.min(start, to[axis]));
    const max = from.map((start, axis) => Math.max(start, to[axis], min[axis] + LEAST_SIDE));
    if (tool === "ray") this.#ray = [...from, ...to];
    else if (tool === "draw") this.#world.setBox(this.#selected, [...min, ...max]);
    else
      this.#world.setBox(
        this.#selected,
        box.map((face, i) => round(face + to[i % 2] - from[i % 2])),
      );
  }

  #drawBox(user: number, id: Id): void {
    const { box, layers, dynamic } = this.#world.get(id);
    const [left, top, right, bottom] = box;
    const color = COLORS[31 - Math.clz32(layers & -layers)] ?? "#9aa6c4";
    fillBox(box, `${color}${dynamic ? "55" : "20"}`);
    line(
      [left, top, right, top, right, bottom, left, bottom, left, top],
      id === this.#selected ? "#fff" : color,
      0.06,
    );
    Object.assign(pen, { fillStyle: "#e8ecf7", font: "0.5px system-ui, sans-serif" });
    pen.fillText(`${user}`, left + 0.2, top + 0.62);
  }

  #drawContacts(id: Id): void {
    const own = this.#world.get(id).box;
    for (const { other, hit } of this.#world.contacts(id)) {
      const shared = this.#world
        .get(other)
        .box.map((face, i) => (i < 2 ? Math.max : Math.min)(face, own[i]));
      fillBox(shared, "#ff6b6b60");
      if (id === this.#selected)
        arrow((shared[0] + shared[2]) / 2, (shared[1] + shared[3]) / 2, hit, "#fff", 0.07);
    }
  }

  #drawRay([x, y, endX, endY]: number[]): void {
    const first = this.#world.raycast([x, y], [endX - x, endY - y]);
    line([x, y, endX, endY], "#ffffff30", 0.05);
    line([x, y, ...(first?.point ?? [endX, endY])], "#ffc94d", 0.07);
    dot(x, y, 0.13, "#ffc94d");
    if (first) arrow(first.point[0], first.point[1], first.normal, "#fff", 0.06);
    show(
      "ray",
      first
        ? `The ray hits ${nameOf(first.user)} at ${first.point.map(round).join(", ")}.`
        : "The ray hits nothing.",
    );
  }

  #report(): void {
    const lines = this.#world
      .contacts(this.#selected)
      .map(
        ({ otherUser, hit }) =>
          `${nameOf(otherUser)} pushes it out by ${hit.map(round).join(", ")}`,
      );
    const list = element("contacts");
    const texts = lines.length ? lines : ["None"];
    if (list.textContent !== texts.join(""))
      list.replaceChildren(
        ...texts.map((textContent) => Object.assign(document.createElement("li"), { textContent })),
      );
    const other = this.#ids.get(Number(element<HTMLSelectElement>("other").value));
    show("why", other ? this.#explain(other) : "");
  }

  /** The library calls the two a and b. */
  #explain(other: Id): string {
    const { text } = this.#world.explain(this.#selected, other);
    const name = (letter: string): string =>
      nameOf(this.#world.get(letter === "a" ? this.#selected : other).user);
    return `${text.replace(/\b[ab]\b/g, name).replace(/^./, (first) => first.toUpperCase())}.`;
  }

  frame(): void {
    this.#world.step();
    look(0, HEIGHT);
    const width = (HEIGHT * canvas.width) / canvas.height;
    fillBox([0, 0, width, HEIGHT], "#141a30");
    for (let x = 1; x < width; x++) for (let y = 1; y < HEIGHT; y++) dot(x, y, 0.03, "#39456e");
    for (const [user, id] of this.#ids) this.#drawBox(user, id);
    for (const id of this.#ids.values()) this.#drawContacts(id);
    if (this.#ray) this.#drawRay(this.#ray);
    this.#report();
  }
}
