// Writing and reading the C API's values. Offsets, here and wherever these are used, are those that
// tests/abi/layout.c holds fixed.
import { f32, native, u32, u64 } from "./native.js";
import { take } from "./scratch.js";
import type { Box, Cast, Dimensions, Id, Vec, WorldOptions } from "./types.js";

export const CAST_SIZE = 56;

export function requireLength(name: string, values: ArrayLike<unknown>, length: number): void {
  if (values?.length !== length)
    throw new TypeError(`${name} must have ${length} numbers, and has ${values?.length}`);
}

/** How many rows of `width` numbers there are. */
export function rowsIn(name: string, values: ArrayLike<number>, width: number): number {
  if (values?.length % width !== 0)
    throw new TypeError(
      `${name} must have ${width} numbers each, and has ${values?.length} in all`,
    );
  return values.length / width;
}

/** A typed array would wrap any other number round. Bits may be given as a negative number. */
export function whole(name: string, value: number, least = 0, most = 2 ** 32 - 1): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RangeError(`${name} is ${value}; it must be a whole number from ${least} to ${most}`);
}

export const bits = (name: string, value: number): number => whole(name, value, -(2 ** 31)) >>> 0;

/** Writes the vector that starts at values[first]. In 2D it leaves z as it is. */
export function putVec(at: number, dimensions: number, values: ArrayLike<number>, first = 0): void {
  const floats = f32;
  floats[at >> 2] = values[first];
  floats[(at >> 2) + 1] = values[first + 1];
  if (dimensions === 3) floats[(at >> 2) + 2] = values[first + 2];
}

export function putBox(at: number, dimensions: number, values: ArrayLike<number>, first = 0): void {
  putVec(at, dimensions, values, first);
  putVec(at + 12, dimensions, values, first + dimensions);
}

/** A box is two vectors. */
export function newVecs(
  name: string,
  dimensions: number,
  values: ArrayLike<number>,
  count: number,
): number {
  requireLength(name, values, count * dimensions);
  const at = take(12 * count);
  if (dimensions === 3) f32.set(values, at >> 2);
  else for (let i = 0; i < count; i++) putVec(at + 12 * i, 2, values, 2 * i);
  return at;
}

export const newVec = (name: string, dimensions: number, vec: Vec): number =>
  newVecs(name, dimensions, vec, 1);
export const newBox = (dimensions: number, box: Box): number => newVecs("box", dimensions, box, 2);

export function newIds(ids: ArrayLike<Id>): number {
  const at = take(8 * ids.length);
  u64.set(ids, at >> 3);
  return at;
}

export function newOptions({
  dimensions = 3,
  capacity = 0,
  maxContacts = 0,
}: WorldOptions): number {
  const at = take(112);
  u32[at >> 2] = whole("dimensions", dimensions, 2, 3);
  u32[(at + 8) >> 2] = whole("capacity", capacity);
  u32[(at + 12) >> 2] = whole("maxContacts", maxContacts);
  native.aabb_web_hook_options(at);
  return at;
}

export function vecAt(at: number, dimensions: Dimensions): number[] {
  const i = at >> 2;
  return dimensions === 2 ? [f32[i], f32[i + 1]] : [f32[i], f32[i + 1], f32[i + 2]];
}

export const boxAt = (at: number, dimensions: Dimensions): number[] =>
  vecAt(at, dimensions).concat(vecAt(at + 12, dimensions));

export function castAt(at: number, dimensions: Dimensions): Cast {
  return {
    id: u64[at >> 3],
    user: u32[(at + 8) >> 2],
    layers: u32[(at + 16) >> 2],
    fraction: f32[(at + 24) >> 2],
    point: vecAt(at + 28, dimensions),
    normal: vecAt(at + 40, dimensions),
    blocked: u32[(at + 52) >> 2] !== 0,
  };
}

/** An array of structs. Its columns are copies, which stay as they are whatever happens next. */
export class Rows {
  constructor(
    readonly at: number,
    readonly count: number,
    readonly size: number,
  ) {}

  map<T>(read: (at: number) => T): T[] {
    const items: T[] = [];
    for (let i = 0; i < this.count; i++) items.push(read(this.at + i * this.size));
    return items;
  }

  /** `width` words from each row. */
  words(offset: number, width = 1): Uint32Array {
    const [words, stride] = [u32, this.size >> 2];
    const column = new Uint32Array(this.count * width);
    for (let part = 0; part < width; part++)
      for (
        let to = part, from = ((this.at + offset) >> 2) + part;
        to < column.length;
        to += width, from += stride
      )
        column[to] = words[from];
    return column;
  }

  ids(offset: number): BigUint64Array {
    return new BigUint64Array(this.words(offset, 2).buffer);
  }

  floats(offset: number, width = 1): Float32Array {
    return new Float32Array(this.words(offset, width).buffer);
  }

  boxes(offset: number, dimensions: Dimensions): Float32Array {
    if (dimensions === 3) return this.floats(offset, 6);
    const [floats, column] = [f32, new Float32Array(4 * this.count)];
    for (
      let to = 0, from = (this.at + offset) >> 2;
      to < column.length;
      to += 4, from += this.size >> 2
    ) {
      column[to] = floats[from];
      column[to + 1] = floats[from + 1];
      column[to + 2] = floats[from + 3];
      column[to + 3] = floats[from + 4];
    }
    return column;
  }
}
