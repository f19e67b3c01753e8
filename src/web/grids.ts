import { checked, f32, f64, native, u8, u32 } from "./native.js";
import { scoped, take } from "./scratch.js";
import { Steps } from "./steps.js";
import type { Cell, Grid, Id, Tile, Vec } from "./types.js";
import { bits, putBox, putVec, requireLength, whole } from "./values.js";

const kindOf = (kind: number): number => whole("kind", kind, 0, 255);

function putCell(at: number, name: string, dimensions: number, cell: Vec): number {
  requireLength(name, cell, dimensions);
  for (let axis = 0; axis < dimensions; axis++)
    u32[(at >> 2) + axis] = whole(name, cell[axis], -(2 ** 31), 2 ** 31 - 1);
  return at;
}

const newCell = (name: string, dimensions: number, cell: Vec): number =>
  putCell(take(12), name, dimensions, cell);

function newKinds(count: Vec, kinds?: ArrayLike<number>): number {
  if (!kinds) return 0;
  requireLength(
    "kinds",
    kinds,
    Array.from(count).reduce((all, each) => all * each),
  );
  const at = take(kinds.length);
  u8.set(kinds instanceof Uint8Array ? kinds : Array.from(kinds, kindOf), at);
  return at;
}

/** The part of a world that holds tile maps and voxels. A cell acts as a static collider. */
export class Grids extends Steps {
  /** Defines a kind of cell, from 1 to 255, or with `null` empties it. */
  setTile(kind: number, tile: Tile | null): void {
    scoped(() => {
      const at = tile ? take(80) : 0;
      if (tile) {
        u32[at >> 2] = bits("layers", tile.layers ?? 0);
        u32[(at + 8) >> 2] = whole("user", tile.user ?? 0);
      }
      if (tile?.box) {
        requireLength("box", tile.box, 2 * this.size);
        putBox(at + 16, this.size, tile.box);
      }
      if (tile?.slope) {
        requireLength("slope", tile.slope, this.size + 1);
        putVec(at + 40, this.size, tile.slope);
        f32[(at + 52) >> 2] = tile.slope[this.size];
      }
      native.collide_world_set_tile(this.writable, kindOf(kind), at);
    });
  }

  /** Returns the grid's id. */
  addGrid(grid: Grid): number {
    return scoped(() => {
      const at = take(96);
      if (grid.first) putCell(at, "first", this.size, grid.first);
      putCell(at + 12, "count", this.size, grid.count);
      requireLength("cellSize", grid.cellSize, this.size);
      putVec(at + 24, this.size, grid.cellSize);
      if (grid.origin) {
        requireLength("origin", grid.origin, this.size);
        f64.set(grid.origin, (at + 56) >> 3);
      }
      const kinds = newKinds(grid.count, grid.kinds);
      u32[(at + 80) >> 2] = kinds;
      native.collide_world_add_grid(this.writable, at, at + 88);
      return u32[(at + 88) >> 2];
    });
  }

  removeGrid(grid: number): void {
    checked(native.collide_world_remove_grid(this.writable, whole("grid", grid)));
  }

  setCell(grid: number, at: Vec, kind: number): void {
    scoped(() =>
      native.collide_world_set_cell(
        this.writable,
        whole("grid", grid),
        newCell("at", this.size, at),
        kindOf(kind),
      ),
    );
  }

  /** Without `kinds` it empties them. */
  setCells(grid: number, first: Vec, count: Vec, kinds?: ArrayLike<number>): void {
    scoped(() =>
      native.collide_world_set_cells(
        this.writable,
        whole("grid", grid),
        newCell("first", this.size, first),
        newCell("count", this.size, count),
        newKinds(count, kinds),
      ),
    );
  }

  /** 0n if there is no such cell. */
  cellId(grid: number, at: Vec): Id {
    return scoped(() =>
      BigInt.asUintN(
        64,
        BigInt(
          native.collide_world_cell_id(
            this.readable,
            whole("grid", grid),
            newCell("at", this.size, at),
          ),
        ),
      ),
    );
  }

  /** `null` unless the id is a cell's. */
  findCell(id: Id): Cell | null {
    return scoped(() => {
      const at = take(32);
      if (!native.collide_world_find_cell(this.readable, id, at)) return null;
      const [grid, x, y, z, kind] = u32.subarray(at >> 2);
      return { grid, at: [x | 0, y | 0, z | 0].slice(0, this.size), kind };
    });
  }
}
