import { Movement } from "./moves.js";
import { checked, native, u8 } from "./native.js";
import { scoped, takeUnset } from "./scratch.js";

const DIMENSIONS_AT = 12; // In every format of snapshot.

/** Colliders and grids: add them, move them, step, and read what overlaps. */
export class World extends Movement {
  #save(size: number, save: (...all: number[]) => number): Uint8Array {
    return scoped(() => {
      const at = takeUnset(size);
      save(this.readable, at, size);
      return u8.slice(at, at + size);
    });
  }

  /** Bytes from which a world goes on exactly as this one would, in C too. */
  save(): Uint8Array {
    return this.#save(native.collide_world_save_size(this.readable), native.collide_world_save);
  }

  /** Replaces its contents and dimensions with those of `save` or `saveChanges`. */
  load(bytes: Uint8Array): void {
    if (!(bytes instanceof Uint8Array)) throw new TypeError("bytes must be a Uint8Array");
    scoped(() => {
      const at = takeUnset(bytes.length);
      u8.set(bytes, at);
      native.collide_world_load(this.writable, at, bytes.length);
    });
    this.size = bytes[DIMENSIONS_AT] === 2 ? 2 : 3;
  }

  /** Of all that a snapshot holds but users, for finding desyncs. */
  checksum(): bigint {
    return BigInt.asUintN(64, BigInt(native.collide_world_checksum(this.readable)));
  }

  /** Keeps a copy of the world as it is now, to measure changes from. */
  setBaseline(): void {
    checked(native.collide_world_set_baseline(this.writable));
  }

  dropBaseline(): void {
    native.collide_world_drop_baseline(this.writable);
  }

  /** Only what differs from the baseline. It loads into any world with the same one. */
  saveChanges(): Uint8Array {
    return this.#save(
      checked(native.collide_world_save_changes_size(this.readable)),
      native.collide_world_save_changes,
    );
  }

  changesChecksum(): bigint {
    return BigInt.asUintN(
      64,
      BigInt(checked(native.collide_world_changes_checksum(this.readable))),
    );
  }
}
