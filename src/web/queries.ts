import { Grids } from "./grids.js";
import { f32, native, refiners, u32, u64 } from "./native.js";
import { fill, scoped, take } from "./scratch.js";
import type { Box, Cast, Casts, Filter, Vec } from "./types.js";
import {
  bits,
  CAST_SIZE,
  castAt,
  newBox,
  newIds,
  newVec,
  newVecs,
  putVec,
  Rows,
  rowsIn,
  whole,
} from "./values.js";

const FIRST_ROOM = 64;

/** Runs a query in a scope, with a pointer to its filter. */
function filtered<T>(filter: Filter | undefined, ask: (filter: number) => T): T {
  return scoped(() => {
    if (!filter) return ask(0);
    const { mask, ignore = [], refine } = filter;
    const ids = newIds(ignore);
    const at = take(24 + 16);
    if (mask === undefined) u32.fill(-1, at >> 2, (at >> 2) + 2);
    else u32[at >> 2] = bits("mask", mask);
    u32[(at + 8) >> 2] = ids;
    u32[(at + 12) >> 2] = ignore.length;
    if (!refine) return ask(at);
    u32[(at + 16) >> 2] = at + 24;
    native.aabb_web_hook_refiner(at + 24);
    u32[(at + 28) >> 2] = refiners.length;
    refiners.push((from) =>
      Number(
        refine({
          id: u64[from >> 3],
          user: u32[(from + 8) >> 2],
          layers: u32[(from + 16) >> 2],
          query: u32[(from + 24) >> 2],
          measure: f32[(from + 28) >> 2],
        }),
      ),
    );
    try {
      return ask(at);
    } finally {
      refiners.pop();
    }
  });
}

type Ask = (buffer: number, room: number, total: number) => void;

/** All the results of a call that fills a buffer and gives a total. */
function allRows(size: number, ask: Ask): Rows {
  const total = take(4);
  const [at, count] = fill(size, FIRST_ROOM, (buffer, room) => {
    ask(buffer, room, total);
    return u32[total >> 2];
  });
  return new Rows(at, count, size);
}

/** The part of a world that answers questions. They see every edit at once, with no step. */
export class Queries extends Grids {
  #region(
    query: (...all: number[]) => number,
    filter: Filter | undefined,
    shape: () => number[],
  ): BigUint64Array {
    return filtered(filter, (at) => {
      const all = [this.readable, ...shape(), at];
      return allRows(8, (ids, room, total) => query(...all, ids, room, total)).ids(0);
    });
  }

  /** What overlaps the box. Touching does not count. */
  queryBox(box: Box, filter?: Filter): BigUint64Array {
    return this.#region(native.collide_world_query_box, filter, () => [newBox(this.size, box)]);
  }

  queryPoint(point: Vec, filter?: Filter): BigUint64Array {
    return this.#region(native.collide_world_query_point, filter, () => [
      newVec("point", this.size, point),
    ]);
  }

  querySphere(center: Vec, radius: number, filter?: Filter): BigUint64Array {
    return this.#region(native.collide_world_query_sphere, filter, () => [
      newVec("center", this.size, center),
      radius,
    ]);
  }

  /** What is in a frustum. Each plane is an outward normal and then an offset. */
  queryPlanes(planes: ArrayLike<number>, filter?: Filter): BigUint64Array {
    return this.#region(native.collide_world_query_planes, filter, () => {
      const width = this.size + 1;
      const count = rowsIn("planes", planes, width);
      const at = take(16 * count);
      for (let i = 0; i < count; i++) {
        putVec(at + 16 * i, this.size, planes, width * i);
        f32[(at >> 2) + 4 * i + 3] = planes[width * i + this.size];
      }
      return [at, count];
    });
  }

  /** The `count` closest within the radius, closest first. */
  nearest(point: Vec, count = 1, radius = Infinity, filter?: Filter): BigUint64Array {
    return filtered(filter, (at) => {
      const ids = take(8 * whole("count", count));
      const found = native.collide_world_nearest(
        this.readable,
        newVec("point", this.size, point),
        radius,
        at,
        ids,
        count,
      );
      return new Rows(ids, found, 8).ids(0);
    });
  }

  #first(
    cast: (...all: number[]) => number,
    start: number,
    delta: Vec,
    filter: number,
  ): Cast | null {
    const first = take(CAST_SIZE);
    return cast(this.readable, start, newVec("delta", this.size, delta), filter, first)
      ? castAt(first, this.size)
      : null;
  }

  #all(cast: (...all: number[]) => number, start: number, delta: Vec, filter: number): Cast[] {
    const way = newVec("delta", this.size, delta);
    return allRows(CAST_SIZE, (hits, room, total) =>
      cast(this.readable, start, way, filter, hits, room, total),
    ).map((at) => castAt(at, this.size));
  }

  /** The first that a ray from `origin` to `origin + delta` touches. */
  raycast(origin: Vec, delta: Vec, filter?: Filter): Cast | null {
    return filtered(filter, (at) =>
      this.#first(native.collide_world_raycast, newVec("origin", this.size, origin), delta, at),
    );
  }

  raycastAll(origin: Vec, delta: Vec, filter?: Filter): Cast[] {
    return filtered(filter, (at) =>
      this.#all(native.collide_world_raycast_all, newVec("origin", this.size, origin), delta, at),
    );
  }

  /** The first that the box would overlap on its way. */
  sweep(box: Box, delta: Vec, filter?: Filter): Cast | null {
    return filtered(filter, (at) =>
      this.#first(native.collide_world_sweep, newBox(this.size, box), delta, at),
    );
  }

  sweepAll(box: Box, delta: Vec, filter?: Filter): Cast[] {
    return filtered(filter, (at) =>
      this.#all(native.collide_world_sweep_all, newBox(this.size, box), delta, at),
    );
  }

  /** The first hit of each ray. */
  raycastMany(origins: ArrayLike<number>, deltas: ArrayLike<number>, filter?: Filter): Casts {
    return filtered(filter, (at) => {
      const count = rowsIn("origins", origins, this.size);
      const rows = new Rows(take(CAST_SIZE * count), count, CAST_SIZE);
      native.collide_world_raycast_many(
        this.readable,
        newVecs("origins", this.size, origins, count),
        newVecs("deltas", this.size, deltas, count),
        count,
        at,
        rows.at,
      );
      return {
        ids: rows.ids(0),
        users: rows.words(8),
        fractions: rows.floats(24),
        points: rows.floats(28, this.size),
        normals: rows.floats(40, this.size),
      };
    });
  }
}
