// The console reads each kind of file as the service reads it in one request.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { nextCut } from "../../src/main/resources/static/console/rows.js";
import { createModel, lines, openModel, TOGETHER } from "./console-support.mjs";

const bytes = (base64) => Buffer.from(base64, "base64");
const parquet = (name) => readFileSync(`src/test/resources/parquet/${name}.parquet`);

/** Each holds a table with the columns click and city, and two rows. The zip's is in windows-1252. */
const ARCHIVES = {
  "log.csv.bz2": bytes("QlpoOTFBWSZTWR32R84AAAZZgAAQAARgABgsBDAgACITRtJ4hA0DQbFgiMk0lPWdF3JFOFCQHfZHzg=="),
  "log.csv.xz": bytes("/Td6WFoAAATm1rRGAgAhAQwAAACPmEGcAQATY2xpY2ssY2l0eQoxLHh6CjAsYgoA/EgezrrnlaoAASwU+AptAx+2830BAAAAAARZWg=="),
  "log.csv.zst": bytes("KLUv/QRYoQAAY2xpY2ssY2l0eQoxLHpzCjAsYgpx/pmc"),
  "log.zip": bytes("UEsDBBQAAAAAAJENnV2S4UuiFgAAABYAAAAHAAAAbG9nLmNzdmNsaWNrLGNpdHkKMSxL9mxuCjAsYgpQSwECFAMUAAAAAACRDZ1dkuFLohYAAA"
    + "AWAAAABwAAAAAAAAAAAAAAgAEAAAAAbG9nLmNzdlBLBQYAAAAAAQABADUAAAA7AAAAAAA="),
};
const SPREADSHEET = bytes("UEsDBBQAAAAAAJENnV0AAAAAAAAAAAAAAAAPAAAAeGwvd29ya2Jvb2sueG1sUEsBAhQDFAAAAAAAkQ2dXQAAAAAAAAAAAAAAAA8AAAAAAAAAAA"
    + "AAAIABAAAAAHhsL3dvcmtib29rLnhtbFBLBQYAAAAAAQABAD0AAAAtAAAAAAA=");

/** Asserts that a model has learned just what another does from the files, each sent whole. */
async function assertSameAsWhole(model, name, files, query = "") {
  const twin = await createModel(name, { learner: { type: "ftrl" } });
  for (const [body, charset = "UTF-8"] of files) {
    const response = await fetch(new URL(`v1/models/${name}/update${query}`, twin.url),
      { method: "POST", body, headers: { "Content-Type": `application/octet-stream; charset=${charset}` } });
    assert.ok(response.ok, await response.text());
  }
  assert.equal((await model.read("/checksum")).checksum, (await twin.read("/checksum")).checksum);
}

describe("kinds of file", TOGETHER, () => {
  test("Parquet and archives go whole and once, other binary files are named, and one that is too large gets a command", async (t) => {
    const { sees, drop, press, entry, model } = await openModel(t, "binary");
    const joined = Buffer.concat([gzipSync("click,city\n1,a\n"), gzipSync("0,b\n")]);
    await drop({
      "log.parquet": parquet("snappy"), "copy.parquet": parquet("snappy"), "joined.gz": joined, ...ARCHIVES,
      "book.xlsx": SPREADSHEET, "data.db": "SQLite format 3\0\x10\0\x01\x01", "it's big.parquet": parquet("unpacks-to-80mb"),
    });
    await sees("Learned 3 rows of log.parquet");
    await sees("Learned 0 rows of copy.parquet: 0 skipped, 3 repeated");
    await sees("it is a spreadsheet", entry("book.xlsx"));
    await sees("it is an SQLite database", entry("data.db"));
    await sees(`regretless replay 'it'\\''s big.parquet' --server ${new URL(model.url).origin} --model binary`);
    await entry("log.zip").getByLabel("Encoding of this file").selectOption("windows-1252");
    await press("Learn", entry("log.zip"));
    await sees("Learned 2 rows of log.zip");
    const archives = Object.entries(ARCHIVES).map(([name, body]) => [body, name === "log.zip" ? "windows-1252" : "UTF-8"]);
    await assertSameAsWhole(model, "binary-twin", [[parquet("snappy")], [joined], ...archives]);
  });

  test("a file that turns out not to be UTF-8 goes on from there in the encoding that is chosen", async (t) => {
    const { page, sees, drop, press, model } = await openModel(t, "encoded");
    // The page reads about 2 MB ahead of the part that it sends.
    const rows = lines(20_400, (i) => `${+(i % 4 === 0)},${"c".repeat(i < 20_000 ? 1 : 6000)}\n`);
    const file = Buffer.from(`click,city\n${rows}1,Orl\xe9ans \x80\n`, "latin1");
    await drop({ "late.csv": file });
    await sees("It is not UTF-8 text");
    await sees("Learned 20,000 rows of late.csv");
    await page.getByLabel("Encoding of this file").selectOption("windows-1252");
    await press("Learn");
    await sees("Learned 20,401 rows of late.csv: 0 skipped, 0 repeated");
    await assertSameAsWhole(model, "encoded-twin", [[file, "windows-1252"]]);
  });

  test("stray quotes, Spark's escapes and flat JSON Lines are cut only between rows", async (t) => {
    const { page, sees, drop, model } = await openModel(t, "quotes");
    // A limit of a few lines puts a cut in every place that the page thinks safe.
    await page.route("**/update?*", (route) => (route.request().postData().split("\n").length > 6
      ? route.fulfill({ status: 413, json: { detail: "send it in parts" } }) : route.continue()));
    const files = {
      "stray.tsv": `click\ttitle\tshop\n0\t"two\nlines"\tc\n1\t"best pizza\ta\n${lines(8, (i) => `0\tcoat\ts${i}\n`)}`,
      "spark.csv": `click,title,shop\n${lines(5, (i) => `${i % 2},"a \\"big\\" sale,\ntoday",s${i}\n`)}`,
      "flat.jsonl": lines(8, (i) => (i === 4 ? '{"label": 0}\n' : `{"shop": "s${i}", "label": ${i % 2}}\n`)),
    };
    await drop(files);
    await sees("Learned 10 rows of stray.tsv");
    await sees("Learned 5 rows of spark.csv");
    await sees("Learned 8 rows of flat.jsonl");
    await assertSameAsWhole(model, "quotes-twin", Object.values(files).map((text) => [text]));
  });

  test("a quote in doubt keeps its rows together, unless they are a long run of TSV", () => {
    const first = (text, separator) => text.slice(0, nextCut(text, 0, { separator, width: 2 }));
    assert.equal(first('1,"a\nb,c"\n0,d\n', ","), '1,"a\nb,c"\n');
    assert.equal(first('1,"a\n0,b\n0,"c\nd"\n0,e\n', ","), '1,"a\n0,b\n0,"c\nd"\n');
    assert.equal(first('1,"C:\\"\n0,"d"\n', ","), '1,"C:\\"\n');
    assert.equal(first(`1\t"a\n${"0\tb\n".repeat(2000)}0\t27"\n`, "\t"), '1\t"a\n');
  });

  test("the time column and the encoding are options, a label can be typed, and warnings name their settings", async (t) => {
    const { page, sees, drop, press, model } = await openModel(t, "options");
    await page.getByText("Options", { exact: true }).click();
    await page.getByLabel("Time column").fill("at");
    await page.locator(".options [name=encoding]").selectOption("windows-1252");
    const row = (i) => `{"at": ${1769860800 + i}, "tap": ${i % 2}, "tags": "\xe9|t${i % 3}", "income": "${i % 5 ? i : "NA"}"}\n`;
    const file = Buffer.from(lines(20, row), "latin1");
    await drop({ "flat.jsonl": file });
    await page.getByLabel("Column with the label").fill("tap");
    await press("Learn");
    await sees("Learned 20 rows of flat.jsonl");
    await sees(/Warning: .*'tags'.*list/);
    await sees(/Warning: .*features\.nulls/);
    await assertSameAsWhole(model, "options-twin", [[file, "windows-1252"]], "?label=tap&time=at");
  });
});
