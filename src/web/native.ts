// The WebAssembly instance: its functions, its memory, and the errors that it reports.
import { base64 } from "./wasm.js";

type Argument = number | bigint;

/** The C API's functions. A struct is passed, or returned, by a pointer. */
type Functions = Record<`collide_${string}` | `aabb_${string}`, (...all: Argument[]) => number>;

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  free(pointer: number): void;
}

/** A call that the library refused. It has changed nothing. */
export class CollisionError extends Error {
  /** A COLLIDE_ERROR_ value of the C API. */
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.name = "CollisionError";
    this.status = status;
  }
}

// Views of the memory. They are replaced when it grows, so none may be kept over a call.
export let u8: Uint8Array;
export let u32: Uint32Array;
export let u64: BigUint64Array;
export let f32: Float32Array;
export let f64: Float64Array;

function refreshViews(): void {
  const { buffer } = native.memory;
  u8 = new Uint8Array(buffer);
  u32 = new Uint32Array(buffer);
  u64 = new BigUint64Array(buffer);
  f32 = new Float32Array(buffer);
  f64 = new Float64Array(buffer);
}

export function textAt(pointer: number): string {
  return new TextDecoder().decode(u8.subarray(pointer, u8.indexOf(0, pointer)));
}

// Nothing may be thrown through the library's frames, so it waits here until they have returned.
let failure: { error: unknown } | undefined;

/** Passes on a call's result, or throws what the call reported. */
export function checked<T>(result: T): T {
  if (!failure) return result;
  const { error } = failure;
  failure = undefined;
  throw error;
}

/** Those of the queries that are running. A refiner's context is its place here. */
export const refiners: ((candidate: number) => number)[] = [];

const unsupported = (): number => 52; // WASI's ENOSYS. The module opens no file.

const { instance } = await WebAssembly.instantiate(
  Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)),
  {
    env: {
      emscripten_notify_memory_growth: refreshViews,
      aabb_web_report(_context: number, status: number, message: number): void {
        failure ??= { error: new CollisionError(textAt(message), status) };
      },
      aabb_web_refine(context: number, candidate: number): number {
        if (failure) return -1;
        try {
          return refiners[context](candidate);
        } catch (error) {
          failure = { error };
          return -1;
        }
      },
    },
    wasi_snapshot_preview1: {
      fd_close: unsupported,
      fd_read: unsupported,
      fd_seek: unsupported,
      fd_write: unsupported,
    },
  },
);

export const native = instance.exports as unknown as Exports & Functions;
refreshViews();
native._initialize();
