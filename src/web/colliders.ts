import { checked, native, refiners, u32, u64 } from "./native.js";
import { scoped, take } from "./scratch.js";
import type { Box, Collider, Dimensions, Id, Properties, Vec, WorldOptions } from "./types.js";
import {
  bits,
  boxAt,
  newBox,
  newIds,
  newOptions,
  newVec,
  newVecs,
  putBox,
  requireLength,
  rowsIn,
  whole,
} from "./values.js";

const COLLIDER_SIZE = 64;
const FLAGS = ["dynamic", "disabled", "skipFirstStep", "swept"] as const; // From the lowest bit.

const hotBox = take(24); // For the call that games make most. No scope is open, so it stays.

function putProperties(at: number, properties: Properties): void {
  u32[(at + 24) >> 2] = bits("layers", properties.layers ?? 0);
  u32[(at + 32) >> 2] = bits("mask", properties.mask ?? 0);
  u32[(at + 40) >> 2] = whole("user", properties.user ?? 0);
  u32[(at + 48) >> 2] = FLAGS.reduce(
    (all, flag, bit) => all | (properties[flag] ? 1 << bit : 0),
    0,
  );
  u32[(at + 52) >> 2] = whole("group", properties.group ?? 0);
}

/** The part of a world that holds its colliders. */
export class Colliders {
  protected size: Dimensions;
  #pointer: number;

  constructor(options: WorldOptions = {}) {
    this.size = options.dimensions ?? 3;
    this.#pointer = scoped(() => native.collide_world_create(newOptions(options)));
  }

  /** Frees its memory, which the garbage collector does not. */
  destroy(): void {
    if (this.#pointer) native.collide_world_destroy(this.writable);
    this.#pointer = 0;
  }

  protected get readable(): number {
    if (!this.#pointer) throw new Error("the world has been destroyed");
    return this.#pointer;
  }

  protected get writable(): number {
    if (refiners.length) throw new Error("a refiner may not change a world");
    return this.readable;
  }

  get dimensions(): Dimensions {
    return this.size;
  }

  /** Of colliders. Cells do not count. */
  get count(): number {
    return native.collide_world_count(this.readable);
  }

  add(collider: Collider): Id {
    return scoped(() => {
      const at = take(COLLIDER_SIZE + 8);
      requireLength("box", collider.box, 2 * this.size);
      putBox(at, this.size, collider.box);
      putProperties(at, collider);
      native.collide_world_add(this.writable, at, at + COLLIDER_SIZE);
      return u64[(at + COLLIDER_SIZE) >> 3];
    });
  }

  /** Adds boxes that are otherwise alike, all or none. Their users count up from `user`. */
  addMany(boxes: ArrayLike<number>, properties: Properties = {}): BigUint64Array {
    return scoped(() => {
      const count = rowsIn("boxes", boxes, 2 * this.size);
      const at = take(COLLIDER_SIZE * (count + 1));
      const ids = take(8 * count);
      putProperties(at, properties);
      whole("the last user", (properties.user ?? 0) + Math.max(count - 1, 0));
      for (let i = 0; i < count; i++) {
        const row = at + COLLIDER_SIZE * i;
        putBox(row, this.size, boxes, 2 * this.size * i);
        for (let word = 6; word < 14; word++) u32[(row >> 2) + word] = u32[(at >> 2) + word];
        u32[(row + 40) >> 2] += i;
      }
      native.collide_world_add_many(this.writable, at, count, ids);
      return u64.slice(ids >> 3, (ids >> 3) + count);
    });
  }

  remove(id: Id): void {
    checked(native.collide_world_remove(this.writable, id));
  }

  removeMany(ids: ArrayLike<Id>): void {
    scoped(() => native.collide_world_remove_many(this.writable, newIds(ids), ids.length));
  }

  /** Removes every collider and grid. */
  clear(): void {
    native.collide_world_clear(this.writable);
  }

  has(id: Id): boolean {
    return native.collide_world_has(this.readable, id) !== 0;
  }

  get(id: Id): Required<Collider> & { box: number[] } {
    return scoped(() => {
      const at = take(COLLIDER_SIZE);
      native.collide_world_get(this.readable, id, at);
      const [layers, , mask, , user, , flags, group] = u32.subarray((at + 24) >> 2);
      const [dynamic, disabled, skipFirstStep, swept] = FLAGS.map(
        (_, bit) => (flags & (1 << bit)) !== 0,
      );
      return {
        box: boxAt(at, this.size),
        layers,
        mask,
        user,
        group,
        dynamic,
        disabled,
        skipFirstStep,
        swept,
      };
    });
  }

  setBox(id: Id, box: Box): void {
    requireLength("box", box, 2 * this.size);
    putBox(hotBox, this.size, box);
    checked(native.collide_world_set_box(this.writable, id, hotBox));
  }

  /** All or none. It is far quicker than a call for each. */
  setBoxes(ids: ArrayLike<Id>, boxes: ArrayLike<number>): void {
    scoped(() =>
      native.collide_world_set_boxes(
        this.writable,
        newIds(ids),
        newVecs("boxes", this.size, boxes, 2 * ids.length),
        ids.length,
      ),
    );
  }

  /** Like `setBox`, but it has no impacts on the way. */
  teleport(id: Id, box: Box): void {
    scoped(() => native.collide_world_teleport(this.writable, id, newBox(this.size, box)));
  }

  setFilter(id: Id, layers: number, mask: number): void {
    checked(
      native.collide_world_set_filter(
        this.writable,
        id,
        BigInt(bits("layers", layers)),
        BigInt(bits("mask", mask)),
      ),
    );
  }

  setUser(id: Id, user: number): void {
    checked(native.collide_world_set_user(this.writable, id, BigInt(whole("user", user))));
  }

  setGroup(id: Id, group: number): void {
    checked(native.collide_world_set_group(this.writable, id, whole("group", group)));
  }

  setDynamic(id: Id, dynamic: boolean): void {
    checked(native.collide_world_set_dynamic(this.writable, id, dynamic ? 1 : 0));
  }

  setEnabled(id: Id, enabled: boolean): void {
    checked(native.collide_world_set_enabled(this.writable, id, enabled ? 1 : 0));
  }

  setSwept(id: Id, swept: boolean): void {
    checked(native.collide_world_set_swept(this.writable, id, swept ? 1 : 0));
  }

  /** Moves everything, to keep the action near the origin. */
  shift(delta: Vec): void {
    scoped(() => native.collide_world_shift(this.writable, newVec("delta", this.size, delta)));
  }

  /** Gives the memory that it no longer needs back to the module. */
  trim(): void {
    checked(native.collide_world_trim(this.writable));
  }
}
