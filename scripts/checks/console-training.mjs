// Files that are dropped on the console are checked first, learned once, and can be taken back.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { lines, openModel } from "./console-support.mjs";
import { clickLog, eventually, work } from "./support.mjs";

// A service reads two files at once, and refuses a third.
describe("training", { concurrency: 2 }, () => {
  test("files of each kind go as they are, and one that is no log is named", async (t) => {
    const { sees, drop, press, entry, examples } = await openModel(t, "several");
    const files = {
      "report.csv.gz": gzipSync(`\uFEFFClicks, by day\r\n\r\nnote;Click\r\n${lines(50_005, (i) => `"a\r\n${i % 3}";${+(i % 5 === 0)}\r\n`)}`),
      "excel.txt": Buffer.from(`\uFEFFsize\tclick\r\n${lines(20, (i) => `é\t${+(i % 5 === 0)}\r\n`)}`, "utf16le"),
      "log.parquet": readFileSync("src/test/resources/parquet/snappy.parquet"),
      "nested.json": '[{"click": 1, "site": {"domain": "<b>a</b>"}}]',
    };
    await drop({ ...files, "data.db": "SQLite format 3\0\x10\0\x01\x01", "header.csv": "click,size\n" });
    await sees("It is an SQLite database", entry("data.db"));
    await sees("header.csv has 0 rows");
    await entry("nested.json").getByRole("columnheader", { name: "site.domain" }).waitFor();
    await entry("nested.json").getByRole("cell", { name: "<b>a</b>" }).waitFor();
    assert.equal(await examples(), 0);
    for (const name of Object.keys(files)) {
      await press("Learn", entry(name));
      await sees(/^Learned/, entry(name));
    }
    assert.equal(await examples(), 50_029);
  });

  test("a warning, an unknown label and an encoding are all settled before a row is learned", async (t) => {
    const { page, press, sees, drop, model, examples, hasNoMarkup, shoot } = await openModel(t, "picked");
    await drop({ "log.csv": Buffer.from(`<b>tapped</b>,paid,site\n${lines(330, (i) => `${+(i % 3 === 0)},${i % 3 ? "no" : "yes"},é${i % 7}\n`)}`, "latin1") });
    await sees(/name it under Options\. The columns are '<b>tapped<\/b>'/);
    await page.getByLabel("Label column").fill("<b>tapped</b>");
    await press("Check again");
    await sees("Choose its encoding under Options");
    await page.getByLabel("Encoding").selectOption("windows-1252");
    await press("Check again");
    await sees(/column 'paid' gives the label away.*Columns to ignore/);
    await hasNoMarkup();
    await page.getByText("Options", { exact: true }).click();
    await page.getByLabel("Columns to ignore").fill("paid");
    await shoot("preview");
    await press("Check again");
    await page.getByRole("cell", { name: "é0" }).waitFor();
    assert.equal(await examples(), 0);
    await press("Learn");
    await sees("Learned 330 rows of log.csv: 0 skipped, 0 repeated");
    assert.deepEqual((await model.read("/fields")).fields.map((it) => it.name), ["site"]);
  });

  test("a bad row after 20,000 is named before any is learned, and can be skipped", async (t) => {
    const { press, sees, drop, examples } = await openModel(t, "skipping");
    await drop({ "log.csv": `${clickLog(20_500)}maybe,news,1\n` });
    await sees("line 20502: field 'click': 'maybe' is not a label");
    assert.equal(await examples(), 0);
    await press("Learn, and skip the bad rows");
    await sees("Learned 20,500 rows of log.csv: 1 skipped, 0 repeated");
  });

  test("a file is learned once, is taken back in a click without what came since, and can then be learned again", async (t) => {
    const { press, sees, drop, entry, model, examples } = await openModel(t, "again");
    const files = { "log.csv": clickLog(3000) };
    await drop(files);
    await press("Learn");
    await sees("Learned 3,000 rows");
    await model.learn(clickLog(70));
    await drop(files);
    await sees("This file has been learned already");
    await press("Learn", entry("log.csv"));
    await sees("Learned 0 rows of log.csv: 0 skipped, 3,000 repeated");
    await press("Take it back");
    await sees("Took back 3,000 rows");
    await eventually(async () => (await examples()) === 70, () => "the rows that came since are gone too, or none is");
    await drop(files);
    await press("Learn", entry("log.csv"));
    await sees("Learned 3,000 rows");
  });

  test("a frozen model is not said to have learned", async (t) => {
    const { press, sees, drop, model } = await openModel(t, "frozen");
    await model.send("POST", "/freeze");
    await drop({ "scored.csv": clickLog(50) });
    await press("Score without learning");
    await sees("Learned 0 rows of scored.csv: 50 scored and not learned");
  });
});

// By itself, since a service does one undo at a time.
test("a million rows can be stopped, gone on with, and taken back", async (t) => {
  const { page, press, sees, examples } = await openModel(t, "million");
  writeFileSync(join(work, "million.csv"), clickLog(1_000_000));
  await page.getByLabel("Files").setInputFiles(join(work, "million.csv"));
  await press("Learn");
  // The page itself presses Stop, since a round trip to it may take longer than the rest of the file.
  await page.waitForFunction(() => {
    const entry = globalThis.document.querySelector(".drop .entry");
    return /learning, [1-9][\d,]* of 1,000,000 rows/.test(entry.textContent) && !entry.querySelector("button").click();
  });
  await sees("has stopped before its end");
  let last;
  await eventually(async () => last === (last = await page.waitForTimeout(1000).then(examples)), () => "it goes on learning");
  assert.ok(last < 1_000_000);
  await press("Try again");
  await sees(/^Learned [\d,]+ rows of million.csv: 0 skipped, [1-9][\d,]* repeated/);
  await eventually(async () => (await examples()) === 1_000_000, () => "rows are lost or doubled");
  await press("Take it back");
  await sees("Took back 1,000,000 rows");
});
