// Runs the programs that the manual shows, and those that the manual of 0.2.0 showed, in a fresh clone whose path has spaces.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { before, test } from "node:test";
import { clickLog, freePort, run, start, work } from "./support.mjs";

const clone = join(work, "a clone");
const today = (page) => readFileSync(page, "utf8");
const released = (page) => run("git", ["show", `0c987303a1e8707a0a3abb3a3ba191b1107fc500:${page}`]);
const blocks = (page) => [...page.matchAll(/^```sh\n(.*?)^```/gms)].map(([, text]) => text);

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
async function follow(page, whileServing = () => "") {
  const port = await freePort();
  const options = { cwd: clone, env: { ...process.env, SERVER_PORT: port } };
  rmSync(join(clone, "data"), { recursive: true, force: true });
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
  output += whileServing(port);
  await service.stop();
  return output;
}

test("the README goes from a CSV to a report and a served model", async () => {
  assert.match(await follow(today("README.md")), /Examples +2,000[^]*"probability":0\.[45]/);
  assert.ok(existsSync(join(clone, "report.html")));
});

test("the integration page's commands work", async () => {
  assert.match(await follow(today("docs/integrating.md")), /"predictions":\[\{"id"[^]*"accepted":1[^]*"name":"crossed","share":0.5,[^}]*},"verdict":"better"/);
});

test("the page on conversions prices an auction by the value of a sale", async () => {
  assert.match(await follow(today("docs/conversions.md")), /"outcomes":\{"sales":\{"probability":[^]*"meanValue":(79|80)/);
});

/** A project of its own, which knows the client only by the dependency that the page gives. */
function runClientExample(page, port) {
  const [dependency, example] = ["xml", "java"].map((language) => page.split(`\`\`\`${language}\n`)[1].split("```")[0]);
  const cwd = join(work, `an ad server ${port}`);
  mkdirSync(join(cwd, "src/main/java"), { recursive: true });
  writeFileSync(join(cwd, "src/main/java/AdServer.java"), example.replace(":8080", `:${port}`));
  writeFileSync(join(cwd, "pom.xml"), `<project><modelVersion>4.0.0</modelVersion><groupId>ads</groupId><artifactId>ads</artifactId>
    <version>1</version><properties><maven.compiler.release>17</maven.compiler.release></properties>
    <dependencies>${dependency}</dependencies></project>`);
  run(resolve("mvnw"), ["-B", "-q", "compile", "dependency:3.11.0:build-classpath", "-Dmdep.outputFile=class-path"], { cwd });
  const jar = readFileSync(join(cwd, "class-path"), "utf8");
  assert.ok(statSync(jar).size < 5e6);
  const entries = (kind) => run("jar", ["tf", jar.replace(/\.jar$/, `${kind}.jar`)]).split("\n");
  assert.deepEqual(entries("").filter((name) => name.endsWith(".class") && !/^dev\/regretless\/(client|internal)\//.test(name)), []);
  assert.ok(entries("-sources").includes("dev/regretless/client/Model.java"));
  assert.ok(entries("-javadoc").includes("dev/regretless/client/Model.html"));
  return run("java", ["-cp", `${jar}:target/classes`, "AdServer"], { cwd });
}

test("a project outside the checkout runs the client's example with the installed jar alone", async () => {
  const page = today("docs/followers.md");
  const output = await follow(page, (port) => runClientExample(page, port));
  assert.match(output, /Best: Prediction\[id=cars, probability=0\.[12].*warm=true/);
  assert.match(output, /local=true.*unknownFields=\[\], waitingReports=0, deliveredReports=5\d{3}, lostReports=0/);
});

test("the programs of the last release's manual run as they stand, with this release's client", async () => {
  assert.match(await follow(released("README.md")), /Examples +2,000[^]*"probability":0\.[45]/);
  assert.match(await follow(released("docs/integrating.md")), /"predictions":\[\{"id"[^]*"accepted":1/);
  const version = /<version>.*<\/version>/;
  const page = released("docs/followers.md").replace(version, today("docs/followers.md").match(version)[0]);
  const output = await follow(page, (port) => runClientExample(page, port));
  assert.match(output, /Best: Prediction\[id=[^]*local=true.*waitingReports=0, deliveredReports=5\d{3}, lostReports=0/);
});

test("the jar alone, in an empty folder, runs demo and replay", async () => {
  const cwd = join(work, "an empty folder");
  mkdirSync(cwd);
  run("bin/regretless", ["--help"], { cwd: clone });
  cpSync(join(clone, "target/regretless.jar"), join(cwd, "regretless.jar"));
  const address = await start("java", ["-jar", "regretless.jar", "demo", "--port", "0"], { cwd }).address();
  assert.ok((await (await fetch(`${address}/v1/models/ads`)).json()).examples > 0);
  assert.equal(JSON.parse(run("java", ["-jar", "regretless.jar", "replay", "-", "--json"], { cwd, input: clickLog(50) })).examples, 50);
});

const anchors = (page) => [...today(page).matchAll(/^#+ (.*)/gm)].map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));

test("every link between the pages leads somewhere", () => {
  for (const page of ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", ...readdirSync("docs").filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`)]) {
    for (const [link, file, anchor] of today(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(target) && (!anchor || anchors(target).includes(anchor)), `${page} has ${link}`);
    }
  }
});
