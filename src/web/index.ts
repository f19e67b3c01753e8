import { native, textAt } from "./native.js";

export { MoveFlag } from "./moves.js";
export { CollisionError } from "./native.js";
export { pairsBetween, pairsWithin } from "./pairs.js";
export type * from "./types.js";
export { World } from "./world.js";

/** The C library's. */
export const version: string = textAt(native.aabb_version());
