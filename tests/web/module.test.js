// Each method of the module, once. The C tests hold the library itself to brute force.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { CollisionError, MoveFlag, pairsBetween, pairsWithin, World } from "libaabb";

const equal = (got, want) => assert.deepEqual(Array.from(got), want);

function randomBoxes(count, dimensions, side) {
  let state = count;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 24) / 256;
  };
  return Float32Array.from(
    Array.from({ length: count }, () => {
      const min = Array.from({ length: dimensions }, () => side * random());
      return [...min, ...min.map((face) => face + 0.25 + random())];
    }).flat(),
  );
}

function nestedLoop(boxes, dimensions) {
  const [pairs, width] = [[], 2 * dimensions];
  const isBefore = (a, b) =>
    [0, 1, 2].slice(0, dimensions).every((k) => boxes[a + k] < boxes[b + dimensions + k]);
  for (let a = 0; a < boxes.length; a += width)
    for (let b = a + width; b < boxes.length; b += width)
      if (isBefore(a, b) && isBefore(b, a)) pairs.push(a / width, b / width);
  return pairs;
}

for (const dimensions of [2, 3]) {
  test(`pairs and contacts are a nested loop's, in ${dimensions}D`, () => {
    const boxes = randomBoxes(600, dimensions, 6);
    const want = nestedLoop(boxes, dimensions);
    equal(pairsWithin(boxes, dimensions), want);
    assert.equal(pairsBetween(boxes, boxes, dimensions).length, 2 * want.length + 1200);

    const world = new World({ dimensions });
    const ids = world.addMany(
      boxes.map(() => 0),
      { layers: 1, mask: 1, dynamic: true },
    );
    world.setBoxes(ids, boxes);
    world.step();
    const pairs = world.pairs();
    equal(
      Array.from(pairs.selfUsers).flatMap((user, i) => [user, pairs.otherUsers[i]]),
      want,
    );
    const all = world.allContacts();
    const lists = Array.from(ids).flatMap((id) =>
      world.contacts(id).map((contact) => ({ id, ...contact })),
    );
    equal(
      all.selves,
      lists.map(({ id }) => id),
    );
    equal(
      all.selfUsers,
      lists.map(({ id }) => ids.indexOf(id)),
    );
    equal(
      all.others,
      lists.map(({ other }) => other),
    );
    equal(
      all.hits,
      lists.flatMap(({ hit }) => hit),
    );
    equal(world.events().began, Array.from(all.began));
    assert.equal(all.count, want.length);
    world.destroy();
  });
}

test("a collider reads back as it was set", () => {
  const world = new World();
  const id = world.add({
    box: [0, 1, 2, 3, 4, 5],
    layers: 1 << 31,
    user: 2 ** 32 - 1,
    skipFirstStep: true,
  });
  world.setBox(id, [1, 1, 1, 2, 2, 2]);
  world.shift([1, 0, 0]);
  world.setGroup(id, 3);
  world.setDynamic(id, true);
  world.setSwept(id, true);
  world.setEnabled(id, false);
  const flags = { dynamic: true, disabled: true, skipFirstStep: true, swept: true };
  assert.deepEqual(world.get(id), {
    box: [2, 1, 1, 3, 2, 2],
    layers: 2 ** 31,
    mask: 0,
    user: 2 ** 32 - 1,
    group: 3,
    ...flags,
  });
  world.setFilter(id, 5, -1);
  world.setUser(id, 9);
  assert.deepEqual(
    [world.get(id).mask, world.get(id).user, world.stats().disabled],
    [2 ** 32 - 1, 9, 1],
  );
  world.removeMany([id]);
  world.trim();
  assert.deepEqual([world.has(id), world.count], [false, 0]);
});

test("results stay as they are when memory grows", () => {
  const world = new World({ dimensions: 2 });
  const ids = world.addMany([0, 0, 2, 2, 1, 1, 3, 4], { layers: 1, mask: 1, dynamic: true });
  world.step();
  const [pairs, found] = [world.pairs(), world.queryPoint([1.5, 1.5])];
  const large = new World({ dimensions: 2 });
  large.addMany(randomBoxes(300000, 2, 2000), { layers: 1 });
  assert.equal(large.queryBox([-1, -1, 3000, 3000]).length, 300000);
  equal(pairs.hits, [0, -1]);
  equal(found, Array.from(ids));
  large.destroy();
});

test("a failed call throws the library's message, and changes nothing", () => {
  const world = new World({ dimensions: 2, maxContacts: 1 });
  const [id] = world.addMany([0, 0, 1, 1, 0, 0, 1, 1], { layers: 1, mask: 1, dynamic: true });
  const checksum = world.checksum();
  assert.throws(() => world.setBox(id, [0, Number.NaN, 1, 1]), {
    name: "CollisionError",
    status: 2,
    message: /collide_world_set_box: box.min.y is NaN/,
  });
  assert.throws(() => world.step(), /max_contacts/);
  assert.throws(() => world.remove(77n), CollisionError);
  assert.throws(() => world.raycast([0, 0], [Infinity, 0]), /delta/);
  assert.throws(() => world.load(new Uint8Array(99)), /not a snapshot/);
  assert.throws(() => world.saveChanges(), /no baseline/);
  assert.throws(() => world.add({ box: [0, 0, 0, 1, 1, 1] }), /box must have 4 numbers, and has 6/);
  assert.throws(() => world.setUser(id, 0.5), RangeError);
  assert.throws(
    () => world.addGrid({ count: [2, 2], cellSize: [1, 1], kinds: [1, 2, 3, 256] }),
    /kind is 256/,
  );
  assert.throws(() => world.move(id, [1, 0], { response: "glide" }), TypeError);
  assert.equal(world.checksum(), checksum);
  world.destroy();
  assert.throws(() => world.step(), /destroyed/);
});

test("queries find, filter and refine", () => {
  const world = new World({ dimensions: 2 });
  const [a, b, c] = world.addMany([2, 0, 3, 1, 4, 0, 5, 1, 8, 0, 9, 1], { layers: 2, user: 1 });
  equal(world.querySphere([0, 0], 4), [a, b]);
  equal(world.queryPlanes([-1, 0, -3.5]), [b, c]);
  equal(world.nearest([7, 0], 2), [c, b]);
  equal(world.queryBox([0, 0, 9, 9], { mask: 1 }), []);
  assert.deepEqual(world.raycast([0, 0.5], [8, 0], { ignore: [a] }), {
    id: b,
    user: 2,
    layers: 2,
    fraction: 0.5,
    point: [4, 0.5],
    normal: [-1, 0],
    blocked: false,
  });
  assert.equal(world.raycast([0, 5], [8, 0]), null);
  assert.equal(world.sweep([0, 0, 1, 1], [4, 0]).fraction, 0.25);
  assert.deepEqual(
    [world.raycastAll([0, 0.5], [9, 0]).length, world.sweepAll([0, 0, 1, 1], [4, 0]).length],
    [3, 2],
  );
  const refine = ({ id, query }) => (query === 1 && world.queryPoint([4, 0])[0] === id ? 0.75 : -1);
  const casts = world.raycastMany([0, 0.5, 0, 0.5], [8, 0, 8, 0], { refine });
  equal(casts.ids, [0n, b]);
  equal(casts.points, [0, 0, 6, 0.5]);
  assert.throws(
    () => world.queryPoint([2, 0], { refine: ({ id }) => world.remove(id) }),
    /may not change/,
  );
  assert.match(world.explain(a, b).text, /both are static/);
  assert.match(world.svg(), /^<svg.*<\/svg>\n$/s);
  world.remove(a);
});

test("walkers move over grids, and platforms carry them", () => {
  const world = new World({ dimensions: 2 });
  world.setTile(1, { layers: 1, user: 5, box: [0, 0, 1, 0.25] });
  const grid = world.addGrid({ first: [-2, 0], count: [4, 1], cellSize: [2, 1], origin: [4, 0] });
  world.setCells(grid, [-2, 0], [2, 1], [1, 1]);
  world.setCell(grid, [-2, 0], 0);
  const floor = world.add({ box: [-9, -1, 9, 0], layers: 1 });
  const player = world.add({ box: [0, 0, 1, 2], layers: 2, dynamic: true });
  const mover = { solid: 1, up: [0, 1], stepHeight: 0.5 };
  const move = world.tryMove(player, [2, -1], mover);
  assert.deepEqual(
    [move.box, move.flags, move.hits.at(-1).user],
    [[2, 0.25, 3, 2.25], MoveFlag.Stepped, 5],
  );
  assert.deepEqual(world.findCell(move.ground), { grid, at: [-1, 0], kind: 1 });
  assert.deepEqual([world.cellId(grid, [-1, 0]), world.findCell(floor)], [move.ground, null]);
  const moves = world.moveMany([player], [-2, -1], mover);
  equal(moves.boxes, [-2, 0, -1, 2]);
  equal(moves.grounds, [floor]);
  assert.deepEqual(world.movePlatform(floor, [0, 1], 2, mover), [
    { id: player, user: 0, moved: [0, 1], crushed: 0 },
  ]);
  assert.equal(world.resize(player, [-2, 0, -1, 2], mover), false);
  world.teleport(player, [-2, 0.75, -1, 2]);
  equal(world.pushOut(player, 1), [0, 0.25]);
  world.removeGrid(grid);
  world.clear();
  assert.equal(world.count, 0);
});

test("snapshots roll back, and are the C library's", () => {
  const world = new World({ dimensions: 2 });
  world.load(readFileSync("tests/fixtures/v2-3d.snapshot"));
  assert.equal(world.dimensions, 3);
  equal(world.save(), Array.from(readFileSync("tests/fixtures/v2-3d.snapshot")));
  const impacts = world.impacts();
  assert.ok(
    impacts.count > 2 &&
      impacts.fractions.every((fraction) => fraction <= 1) &&
      impacts.normals.includes(-1),
  );
  world.setBaseline();
  const [changes, checksum] = [world.saveChanges(), world.changesChecksum()];
  world.clear();
  assert.notEqual(world.changesChecksum(), checksum);
  world.load(changes);
  assert.equal(world.changesChecksum(), checksum);
  world.dropBaseline();
  assert.throws(() => world.load(changes), /has none/);
});
