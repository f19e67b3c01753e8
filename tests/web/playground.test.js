// The playground in Chromium, served as a user would serve it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const server = spawn("docs/examples/playground/serve", ["0"], {
  stdio: ["ignore", "pipe", "ignore"],
});
const [address] = `${await once(server.stdout, "data")}`.match(/http:\/\/127\.0\.0\.1:\d+\//);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  server.kill();
});

async function open(context, scene, width = 1100, height = 760) {
  const page = await browser.newPage({ viewport: { width, height } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  context.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  if (scene === "level") await page.clock.pauseAt(0);
  await page.goto(`${address}#${scene}`);
  await page.locator(`#${scene}-panel`).waitFor();
  return page;
}

const reads = (page, id, pattern) =>
  page.waitForFunction(
    ([id, source]) => new RegExp(source).test(document.getElementById(id).textContent),
    [id, pattern.source],
  );

/** The level's clock stands still but for this, so that a slow machine misses no moment. */
async function playUntil(page, id, pattern) {
  let text = "";
  for (let turn = 0; turn < 400; turn++) {
    await page.clock.runFor(64);
    text = await page.textContent(`#${id}`);
    if (pattern.test(text)) return;
  }
  assert.fail(`${id} reads "${text}", and never ${pattern}`);
}

const shoot = (page, name) =>
  page.screenshot({ path: `build/web/screenshots/${name}.png`, fullPage: true });

/** Between two points of the sandbox, which is 12 units high. */
async function drag(page, from, to) {
  await page.locator("#view").scrollIntoViewIfNeeded();
  const { x, y, height } = await page.locator("#view").boundingBox();
  await page.mouse.move(x + (from[0] * height) / 12, y + (from[1] * height) / 12);
  await page.mouse.down();
  await page.mouse.move(x + (to[0] * height) / 12, y + (to[1] * height) / 12, { steps: 4 });
  await page.mouse.up();
}

test("the level plays: slopes, a coin, a crate, a rewind, the lift and a ledge", async (context) => {
  const page = await open(context, "level");
  const hold = async (key, id, pattern) => {
    await page.keyboard.down(key);
    await playUntil(page, id, pattern);
    await page.keyboard.up(key);
  };
  await playUntil(page, "ground", /The level/);
  await hold("ArrowRight", "ground", /27° slope/);
  await hold("ArrowRight", "coins", /^1 of/);
  await hold("ArrowRight", "position", /^10\./);
  assert.equal(await page.textContent("#ground"), "A 45° slope");
  await shoot(page, "level");
  await hold("ArrowRight", "position", /^23\./); // Pushing the crate, from 19.
  await playUntil(page, "ground", /The lift/);
  await playUntil(page, "position", /, 3\.\d$/);
  await hold("KeyR", "position", /^1\.0, 12\.0/);
  assert.match(await page.textContent("#coins"), /^0 of/);
  await hold("ArrowRight", "position", /^6\./);
  await page.keyboard.press("Space");
  await playUntil(page, "ground", /A ledge/);
  await page.keyboard.press("ArrowDown");
  await playUntil(page, "position", /, 11\.\d$/);
});

test("a box that is dragged into another has a contact, until its mask changes", async (context) => {
  const page = await open(context, "sandbox");
  await reads(page, "contacts", /None/);
  await drag(page, [3, 4], [6.5, 4]);
  await reads(page, "contacts", /^Box 2 pushes it out by -1, 0$/);
  await page.selectOption("#other", "2");
  await reads(page, "why", /^They collide: Box 4 lists Box 2\.$/);
  await page.check("[value=draw]");
  await drag(page, [14, 3], [17, 8]);
  await reads(page, "selected", /Box 5/);
  await page.check("[value=ray]");
  await drag(page, [21, 2], [13, 6]);
  await reads(page, "ray", /hits Box 5 at 17, 4\./);
  await page.check("[value=move]");
  await drag(page, [5.5, 5.5], [5.5, 5.5]);
  await reads(page, "selected", /Box 4/);
  await shoot(page, "sandbox");
  await page.uncheck("#mask-1");
  await reads(page, "contacts", /None/);
  await page.selectOption("#other", "2");
  await reads(page, "why", /shares no bit/);
  for (let left = 5; left > 0; left--) await page.click("#remove");
  await reads(page, "selected", /No box/);
});

test("the crowd goes up to 100,000 boxes, and shows the step's time", async (context) => {
  const page = await open(context, "crowd");
  await reads(page, "time", /ms/);
  await shoot(page, "crowd");
  await page.fill("#count", "5");
  await reads(page, "boxes", /^100,000$/);
  await reads(page, "time", /^\d+\.\d\d ms$/);
  await reads(page, "touching", /^\d\d,\d\d\d$/);
});

test("on a phone nothing overflows, and buttons play the level", async (context) => {
  for (const scene of ["crowd", "sandbox", "level"]) {
    const page = await open(context, scene, 375, 700);
    if (scene === "level") {
      await page.locator("[data-key=ArrowRight]").hover();
      await page.mouse.down();
      await playUntil(page, "coins", /^1 of/);
      await page.mouse.up();
    }
    if (scene === "crowd") await reads(page, "time", /ms/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    await shoot(page, `${scene}-phone`);
  }
});
