// Runs the commands that the README and the integration page show, in a fresh clone whose path has spaces.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { before, test } from "node:test";
import { clickLog, freePort, run, start, work } from "./support.mjs";

const clone = join(work, "a clone");
const blocks = (page) => [...readFileSync(page, "utf8").matchAll(/^```sh\n(.*?)^```/gms)].map(([, text]) => text);

/** A row with the README's columns. Half of those on the site that it asks about are clicks, and a tenth of the rest. */
function row(number) {
  const [site, hour, luck] = createHash("sha256").update(`${number}`).digest();
  return `${+(luck < (site % 3 === 0 ? 128 : 26))},${["sport", "news", "games"][site % 3]},${hour % 24}\n`;
}

before(() => {
  run("git", ["clone", "-q", `file://${resolve(".")}`, clone]);
  writeFileSync(join(clone, "clicks.csv"), "click,site,hour\n" + Array.from({ length: 2000 }, (_, i) => row(i)).join(""));
});

/** A line that starts the service runs beside the rest, until the next such line. CI has run the tests' line. */
async function follow(page) {
  const port = await freePort();
  const options = { cwd: clone, env: { ...process.env, SERVER_PORT: port } };
  let service;
  let output = "";
  for (const block of blocks(page)) {
    const server = block.match(/^bin\/regretless (demo|serve).*$/m)?.[0];
    if (server) {
      await service?.stop();
      service = start("bash", ["-c", server], options);
      await service.address();
    }
    const script = block.replace(server ?? "", "").replace(/^\.\/mvnw verify.*$/m, "").replaceAll(":8080", `:${port}`);
    output += run("bash", ["-euo", "pipefail", "-c", `curl() { command curl --fail-with-body "$@"; }\n${script}`], options);
  }
  await service.stop();
  return output;
}

test("the README goes from a CSV to a report and a served model", async () => {
  assert.match(await follow("README.md"), /Examples +2,000[^]*"probability":0\.[45]/);
  assert.ok(existsSync(join(clone, "report.html")));
});

test("the integration page's commands work", async () => {
  assert.match(await follow("docs/integrating.md"), /"predictions":\[\{"id"[^]*"accepted":1/);
});

test("the jar alone, in an empty folder, runs demo and replay", async () => {
  const cwd = join(work, "an empty folder");
  mkdirSync(cwd);
  cpSync("target/regretless.jar", join(cwd, "regretless.jar"));
  const address = await start("java", ["-jar", "regretless.jar", "demo", "--port", "0"], { cwd }).address();
  assert.ok((await (await fetch(`${address}/v1/models/ads`)).json()).examples > 0);
  assert.equal(JSON.parse(run("java", ["-jar", "regretless.jar", "replay", "-", "--json"], { cwd, input: clickLog(50) })).examples, 50);
});

test("every link between the pages leads somewhere", () => {
  for (const page of ["README.md", "CONTRIBUTING.md", ...readdirSync("docs").filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`)]) {
    for (const [, target] of readFileSync(page, "utf8").matchAll(/\]\((?!http)([^)#]+)/g)) {
      assert.ok(existsSync(join(dirname(page), target)), `${page} links to ${target}`);
    }
  }
});
