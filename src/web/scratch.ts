// Memory for one call's arguments and results. Scopes nest, since a refiner may make a query.
import { CollisionError, checked, native, u8 } from "./native.js";

const STACK_SIZE = 1 << 18;
const OUT_OF_MEMORY = 4;
const MOST_BYTES = 2 ** 31 - 16;

const base = native.malloc(STACK_SIZE);
let used = 0;
const largeBlocks: number[] = [];

/** Aligned for any struct, and valid until the scope ends. */
export function takeUnset(size: number): number {
  let pointer = base + used;
  if (used + size <= STACK_SIZE) {
    used += (size + 7) & ~7;
  } else {
    pointer = size <= MOST_BYTES ? native.malloc(size) : 0;
    if (!pointer) throw new CollisionError("out of memory", OUT_OF_MEMORY);
    largeBlocks.push(pointer);
  }
  return pointer;
}

/** The same, filled with zeros. */
export function take(size: number): number {
  const pointer = takeUnset(size);
  u8.fill(0, pointer, pointer + size);
  return pointer;
}

/** Runs work that takes scratch memory, and throws what the library has reported meanwhile. */
export function scoped<T>(work: () => T): T {
  const usedBefore = used;
  const countBefore = largeBlocks.length;
  try {
    return checked(work());
  } finally {
    used = usedBefore;
    while (largeBlocks.length > countBefore) native.free(largeBlocks.pop() ?? 0);
  }
}

/** Asks with a buffer of `room` records, and again if there are more. Returns it and their count. */
export function fill(
  size: number,
  room: number,
  ask: (buffer: number, room: number) => number,
): [number, number] {
  let buffer = takeUnset(size * room);
  const total = checked(ask(buffer, room));
  if (total > room) {
    buffer = takeUnset(size * total);
    checked(ask(buffer, total));
  }
  return [buffer, total];
}
