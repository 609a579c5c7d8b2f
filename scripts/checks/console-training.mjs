// Files that are dropped on the console are learned whole, and once.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { lines, openModel, TOGETHER } from "./console-support.mjs";
import { clickLog } from "./support.mjs";

describe("training", TOGETHER, () => {
  test("several files are all learned, in parts, however they were saved", async (t) => {
    const { page, sees, drop, model } = await openModel(t, "several");
    const row = (i) => `"a ""b""\r\n0;c;${i % 3}";${+(i % 5 === 0)};5" disk\r\n`;
    const report = `\uFEFFClicks, by day\r\n\r\nnote;Click;size\r\n${lines(50_005, row)}`;
    let parts = 0;
    await page.route("**/update?*", async (route) => {
      if (++parts === 2) await Promise.all([sees("Sending report.csv.gz: 20,000 rows so far"), page.getByRole("progressbar").waitFor()]);
      await route.continue();
    });
    await drop({
      "report.csv.gz": gzipSync(report),
      "excel.txt": Buffer.from(`\uFEFFsize\tclick\r\n${lines(20, (i) => `é\t${+(i % 5 === 0)}\r\n`)}`, "utf16le"),
      "events": lines(20_005, (i) => `{"features": {"size": "\\""}, "label": ${+(i % 5 === 0)}}\n`).trim(),
      "pandas.csv": ",click,size\n,0,small\n",
      "latin.csv": Buffer.from("click,size\n1,é\n", "latin1"),
      "header.csv": "click,size\n",
    });
    await sees("Learned 50,005 rows of report.csv.gz: 0 skipped, 0 repeated.");
    await sees("Learned 20 rows of excel.txt");
    await sees("Learned 20,005 rows of events");
    await sees("Learned 1 row of pandas.csv");
    await sees("It is not UTF-8 text");
    await sees("header.csv has no rows");
    const { examples, clicks } = await model.read();
    assert.deepEqual([examples, clicks, parts], [70_031, 14_006, 7]);
    assert.deepEqual((await model.read("/fields")).fields.map((it) => it.name).filter((it) => it !== "note"), ["size"]);
  });

  test("a file that is dropped again after a lost answer is learned once, on plain HTTP", async (t) => {
    // Plain HTTP has these only on loopback.
    const insecure = (page) => page.addInitScript("delete Crypto.prototype.subtle; delete Crypto.prototype.randomUUID");
    const { page, sees, drop, examples } = await openModel(t, "again", insecure);
    assert.equal(await page.evaluate("typeof crypto.subtle"), "undefined");
    // Its first two parts are equal, and both count.
    const files = { "log.csv": `click,site\n${lines(45_000, (i) => `${+(i % 4 === 0)},news\n`)}` };
    let parts = 0;
    await page.route("**/update?*", async (route) => {
      if (++parts !== 2) return route.continue();
      await route.fetch();
      await route.abort();
    });
    await drop(files);
    await sees("may or may not have been carried out");
    assert.equal(await examples(), 40_000);
    await page.reload();
    await sees("40,000");
    await drop(files);
    await sees("Learned 5,000 rows of log.csv: 0 skipped, 40,000 repeated");
    assert.equal(await examples(), 45_000);
  });

  test("a part that is over a lowered limit is halved, and a busy service can be tried again", async (t) => {
    const { page, press, sees, drop, examples } = await openModel(t, "limited");
    let accepted = 0;
    await page.route("**/update?*", (route) => {
      if (route.request().postData().split("\n").length > 300) return route.fulfill({ status: 413, json: { detail: "send it in parts" } });
      return ++accepted === 3 ? route.fulfill({ status: 429, json: { detail: "it is busy" } }) : route.continue();
    });
    await drop({ "log.csv": clickLog(1000) });
    await sees("It is busy.");
    await sees("Learned 500 rows");
    await press("Try again");
    await sees("Learned 1,000 rows of log.csv: 0 skipped, 0 repeated");
    assert.equal(await examples(), 1000);
  });

  test("a bad row is named by its line in the file, and can be skipped", async (t) => {
    const { press, sees, drop, entry, examples } = await openModel(t, "skipping");
    const files = { "log.csv": `Title\nclick,site\n0,"two\nlines"\n${clickLog(20_500).replace(/.*\n/, "").replace(/,\d\n/g, "\n")}maybe,news\n1,news\n` };
    await drop(files);
    await sees("line 20505: field 'click': 'maybe' is not a label");
    await press("Skip bad rows");
    await sees("Learned 20,502 rows of log.csv: 1 skipped, 0 repeated");
    await sees("line 20505", entry("log.csv").getByRole("list"));
    assert.equal(await examples(), 20_502);
  });

  test("the label and id columns can be picked, and repeats and columns' warnings are shown", async (t) => {
    const { page, press, sees, drop, examples, hasNoMarkup } = await openModel(t, "picked");
    await drop({ "log.csv": `event,<b>tapped</b>,paid,site\n${lines(330, (i) => `e${i % 300},${+(i % 3 === 0)},${i % 3 ? "no" : "yes"},s${i % 7}\n`)}` });
    await page.getByLabel("Column with the label").selectOption("<b>tapped</b>");
    await page.getByLabel("Column with ids").selectOption("event");
    await hasNoMarkup();
    await press("Learn");
    await sees("Learned 300 rows of log.csv: 0 skipped, 30 repeated");
    await sees(/column 'paid' gives the label away.*Columns to ignore/);
    assert.equal(await examples(), 300);
  });

  test("a frozen model is sent nothing unless that is chosen, and then is not said to have learned", async (t) => {
    const { press, sees, drop, entry, model, examples } = await openModel(t, "frozen");
    await model.send("POST", "/freeze");
    await drop({ "scored.csv": clickLog(50), "later.csv": clickLog(50) });
    await sees("The model is frozen", entry("later.csv"));
    assert.equal(await examples(), 0);
    await press("Score without learning", entry("scored.csv"));
    await sees("Learned 0 rows of scored.csv: 50 scored and not learned");
    await model.send("POST", "/unfreeze");
    await press("Try again", entry("later.csv"));
    await sees("Learned 50 rows of later.csv");
  });
});
