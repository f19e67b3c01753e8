import { Colliders } from "./colliders.js";
import { checked, native, textAt, u32, u64 } from "./native.js";
import { fill, scoped, take, takeUnset } from "./scratch.js";
import type { Contact, Contacts, Events, Id, Impacts, Meetings, Pairs, Stats } from "./types.js";
import { Rows, vecAt } from "./values.js";

const CONTACT_SIZE = 40;
const EVENT_SIZE = 48;
const IMPACT_SIZE = 72;
const PAIR_SIZE = 48;
const BEGAN = 1;

/** For a call that returns items and their count. */
function rowsOf(size: number, ask: (result: number) => void): Rows {
  const at = take(8);
  ask(at);
  return new Rows(u32[at >> 2], u32[(at + 4) >> 2], size);
}

/** Events, impacts and pairs all start with these. */
function meetingsOf(rows: Rows): Meetings {
  return {
    count: rows.count,
    selves: rows.ids(0),
    others: rows.ids(8),
    selfUsers: rows.words(16),
    otherUsers: rows.words(24),
  };
}

/** The part of a world that finds what overlaps. */
export class Steps extends Colliders {
  /** Finds what overlaps now. */
  step(): void {
    checked(native.collide_world_step(this.writable));
  }

  /** What one collider saw in the last step: cells, then statics, then dynamics. */
  contacts(id: Id): Contact[] {
    return scoped(() =>
      rowsOf(CONTACT_SIZE, (result) =>
        native.collide_world_contacts(result, this.readable, id),
      ).map((at) => ({
        other: u64[at >> 3],
        otherUser: u32[(at + 8) >> 2],
        otherLayers: u32[(at + 16) >> 2],
        hit: vecAt(at + 24, this.size),
        began: u32[(at + 36) >> 2] !== 0,
      })),
    );
  }

  /** All those lists in turn. A collider that has been removed since has the `selfUser` 0. */
  allContacts(): Contacts {
    return scoped(() => {
      const count = this.stats().contacts;
      const rowSize = CONTACT_SIZE + 16;
      const rows = new Rows(takeUnset(rowSize * count), count, rowSize);
      const view = take(64);
      native.collide_world_view(view, this.readable);
      const words = u32;
      const [ids, , , , users, , listIds, lists, items] = words
        .subarray((view >> 2) + 1, (view >> 2) + 10)
        .map((at) => at >> 2);
      for (let slot = 0, to = rows.at >> 2; slot < words[view >> 2]; slot++) {
        const generation = words[listIds + 2 * slot + 1];
        const user = words[ids + 2 * slot + 1] === generation ? words[users + 2 * slot] : 0;
        let from = items + (CONTACT_SIZE >> 2) * words[lists + 2 * slot];
        for (let left = words[lists + 2 * slot + 1]; left > 0; left--) {
          for (let word = 0; word < CONTACT_SIZE >> 2; word++) words[to++] = words[from++];
          words[to] = slot;
          words[to + 1] = generation;
          words[to + 2] = user;
          to += 4;
        }
      }
      return {
        count,
        selves: rows.ids(CONTACT_SIZE),
        others: rows.ids(0),
        selfUsers: rows.words(CONTACT_SIZE + 8),
        otherUsers: rows.words(8),
        otherLayers: rows.words(16),
        hits: rows.floats(24, this.size),
        began: new Uint8Array(rows.words(36)),
      };
    });
  }

  /** Each colliding pair once. `self` sees `other`. */
  pairs(): Pairs {
    return scoped(() => {
      const room = this.stats().contacts;
      const at = takeUnset(PAIR_SIZE * room);
      const rows = new Rows(at, native.collide_world_pairs(this.readable, at, room, 0), PAIR_SIZE);
      return { ...meetingsOf(rows), hits: rows.floats(32, this.size) };
    });
  }

  /** The contacts that ended in the last step, and then those that began. */
  events(): Events {
    return scoped(() => {
      const rows = rowsOf(EVENT_SIZE, (result) =>
        native.collide_world_events(result, this.readable),
      );
      const began = new Uint8Array(rows.words(40)).map((kind) => Number(kind === BEGAN));
      return { ...meetingsOf(rows), otherLayers: rows.words(32), began };
    });
  }

  /** What swept colliders met in the last step. Each one's go by time. */
  impacts(): Impacts {
    return scoped(() => {
      const rows = rowsOf(IMPACT_SIZE, (result) =>
        native.collide_world_impacts(result, this.readable),
      );
      return {
        ...meetingsOf(rows),
        otherLayers: rows.words(32),
        fractions: rows.floats(40),
        normals: rows.floats(44, this.size),
      };
    });
  }

  /** Why `a` does not list `b`, in words. `reasons` are the C API's COLLIDE_WHY_ bits. */
  explain(a: Id, b: Id): { reasons: number; text: string } {
    return scoped(() => {
      const room = 1024;
      const at = take(room);
      return {
        reasons: native.collide_world_explain(this.readable, a, b, at, room),
        text: textAt(at),
      };
    });
  }

  /** A picture of the colliders and their contacts. */
  svg(): string {
    return scoped(() =>
      textAt(fill(1, 0, (at, room) => native.collide_world_svg(this.readable, 0, at, room) + 1)[0]),
    );
  }

  stats(): Stats {
    return scoped(() => {
      const at = take(64);
      native.collide_world_stats(at, this.readable);
      const i = at >> 2;
      return {
        colliders: u32[i],
        statics: u32[i + 1],
        dynamics: u32[i + 2],
        disabled: u32[i + 3],
        contacts: u32[i + 4],
        events: u32[i + 5],
        bytes: u32[i + 6],
      };
    });
  }
}
