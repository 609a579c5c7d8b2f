// What the Dockerfile must keep to, so that it builds with any builder and on any release of its base images.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inStage, instructions } from "./dockerfile.mjs";
import { run, work } from "./support.mjs";

const named = (name, among = instructions) => among.filter((it) => it.name === name).map((it) => it.rest);

test("the base images name their Ubuntu release", () => {
  assert.notEqual(named("FROM").length, 0);
  for (const base of named("FROM")) assert.match(base, /^eclipse-temurin:\d+-(jdk|jre)-(jammy|noble|resolute)( |$)/);
});

test("nothing needs BuildKit, which Testcontainers does not use", () => {
  const legacyFlags = { COPY: ["--from", "--chown"], ADD: ["--chown"], FROM: ["--platform"], HEALTHCHECK: ["--interval", "--timeout", "--start-period", "--retries"] };
  assert.doesNotMatch(readFileSync("Dockerfile", "utf8"), /^#\s*syntax\s*=/im);
  for (const { line, name, flags } of instructions) {
    assert.deepEqual(flags.filter((flag) => !legacyFlags[name]?.includes(flag.split("=")[0])), [], line);
    assert.doesNotMatch(line, /<<-?["']?\w/, `a here-document: ${line}`);
    assert.doesNotMatch(line, /\$\{?(BUILD|TARGET)(PLATFORM|OS|ARCH|VARIANT)/, `an argument that only BuildKit sets: ${line}`);
  }
});

/** A PATH on which uutils, the coreutils of Ubuntu from 25.10 on, hides GNU's. */
function uutilsPath() {
  const directory = mkdtempSync(join(work, "uutils"));
  const program = run("sh", ["-c", "command -v coreutils"]).trim();
  const names = run(program, ["--help"]).split("Currently defined functions:")[1].match(/[^\s,]+/g);
  assert.ok(names.includes("install") && names.includes("chown"));
  for (const name of names) symlinkSync(program, join(directory, name));
  return `${directory}:${process.env.PATH}`;
}

for (const [coreutils, path] of Object.entries({ GNU: () => process.env.PATH, uutils: uutilsPath })) {
  test(`with ${coreutils} coreutils, the image's user comes to own its volume`, () => {
    const stage = instructions.slice(instructions.findLastIndex((it) => it.name === "FROM"));
    const steps = [...named("RUN", stage), `PATH=$HOST_PATH stat -c %u:%g ${named("VOLUME", stage)}`].map(inStage);
    const root = mkdtempSync(join(work, "stage"));
    const env = { STAGE: root, STEP_PATH: path(), HOST_PATH: process.env.PATH };
    const owner = run("fakeroot", ["sh", "-c", ["PATH=$STEP_PATH", ...steps].join(" && ")], { cwd: root, env: { ...process.env, ...env } });
    assert.deepEqual([owner.trim()], named("USER", stage));
  });
}
