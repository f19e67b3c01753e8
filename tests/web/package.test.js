// The packed module, as a user gets it: each JavaScript example prints the text that follows it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { version } from "libaabb";

test("the package installs in an empty folder, and runs the manual's examples", (context) => {
  const cwd = mkdtempSync(join(tmpdir(), "libaabb-"));
  context.after(() => rmSync(cwd, { recursive: true }));
  const run = (program, ...all) => execFileSync(program, all, { cwd, encoding: "utf8" });
  run(
    "npm",
    "install",
    "--prefix",
    ".",
    "--offline",
    "--no-audit",
    resolve(`build/web/libaabb-${version}.tgz`),
  );

  for (const page of [join(cwd, "node_modules/libaabb/README.md"), "docs/migrating.md"]) {
    const [, code, output] = readFileSync(page, "utf8").match(
      /```js\n(.*?)```\n\n```text\n(.*?)```/s,
    );
    writeFileSync(join(cwd, "example.mjs"), code);
    assert.equal(run("node", "example.mjs"), output);
  }

  const typed =
    'import { World } from "libaabb";\n// @ts-expect-error\nexport const id: string = new World().add({ box: [] });\n';
  writeFileSync(join(cwd, "typed.mts"), typed);
  run(
    resolve("build/web/node_modules/.bin/tsc"),
    "--strict",
    "--noEmit",
    "--target",
    "es2022",
    "--module",
    "nodenext",
    "typed.mts",
  );
});
