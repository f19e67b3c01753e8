import { native, u32 } from "./native.js";
import { fill, scoped, take } from "./scratch.js";
import type { Dimensions } from "./types.js";
import { newOptions, newVecs, rowsIn } from "./values.js";

const PAIRS_PER_BOX = 4; // With more than this, the search runs twice.

function findPairs(
  find: (...all: number[]) => number,
  arrays: ArrayLike<number>[],
  dimensions: Dimensions,
): Uint32Array {
  return scoped(() => {
    const options = newOptions({ dimensions });
    const counts = arrays.map((boxes) => rowsIn("boxes", boxes, 2 * dimensions));
    const all = arrays.flatMap((boxes, i) => [
      newVecs("boxes", dimensions, boxes, 2 * counts[i]),
      counts[i],
    ]);
    const total = take(4);
    const [at, count] = fill(8, PAIRS_PER_BOX * Math.max(...counts, 1), (pairs, room) => {
      find(...all, options, pairs, room, total);
      return u32[total >> 2];
    });
    return u32.slice(at >> 2, (at >> 2) + 2 * count);
  });
}

/** The numbers of the boxes that overlap, two for each pair, in rising order. It needs no world. */
export function pairsWithin(boxes: ArrayLike<number>, dimensions: Dimensions = 3): Uint32Array {
  return findPairs(native.collide_pairs_within, [boxes], dimensions);
}

/** The same for a box of `a` and a box of `b`. */
export function pairsBetween(
  a: ArrayLike<number>,
  b: ArrayLike<number>,
  dimensions: Dimensions = 3,
): Uint32Array {
  return findPairs(native.collide_pairs_between, [a, b], dimensions);
}
