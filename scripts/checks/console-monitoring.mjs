// The console names what went wrong, where and when, on one replica or several.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { alter, createModel, open, random, TOGETHER } from "./console-support.mjs";
import { clickLog, eventually } from "./support.mjs";

const MINUTE = 60_000;
const BROKEN = "<img src=x>17";
const shown = (millis) => `${new Date(millis).toISOString().slice(0, 19).replace("T", " ")} UTC`;

function market(seed) {
  const next = random(seed);
  const rows = (count, row) => Array.from({ length: count }, () => {
    const number = Math.floor(30 * next());
    return row(number === 17 ? BROKEN : `adv-${number}`, `site-${Math.floor(4 * next())}`, 0.08 + 0.002 * number);
  }).join("");
  return {
    examples: (count, broken) => "click,advertiser,site\n" + rows(count, (advertiser, site, rate) => `${+(next() < rate && advertiser !== broken)},${advertiser},${site}\n`),
    requests: (count, siteField) => `advertiser,${siteField}\n` + rows(count, (advertiser, site) => `${advertiser},${site}\n`),
  };
}

/**
 * The service's clock cannot be moved, so its one real minute is spread over the last 40, of 100 versions each. Clicks
 * triple in the ten that follow the first 20.
 */
function tenBadMinutes(began, real) {
  const undone = real.actions.some((it) => it.action === "undo");
  const period = (first, last, bad) => ({
    ...real.minutes[0], from: new Date(began + first * MINUTE), to: new Date(began + last * MINUTE),
    afterVersion: 100 * first, throughVersion: 100 * last, examples: 100 * (last - first), clickRate: bad ? 0.3 : 0.1, undone: bad && undone,
  });
  return {
    ...real,
    minutes: Array.from({ length: 40 }, (_, i) => period(i, i + 1, i >= 20 && i < 30)),
    hours: real.hours.map((hour) => ({ ...hour, examples: 777 })),
    anomalies: [{ ...period(20, 30, true), kind: "clicks-up", usual: period(0, 20, false), ongoing: false }],
  };
}

/** The share of the first chart's width whose top has a mark's colour, and where that begins. */
const marked = (page, colour) => page.locator(".pickable").first().evaluate((holder, wanted) => {
  const [canvas, area] = [holder.querySelector("canvas"), holder.querySelector(".u-over")];
  const { data } = canvas.getContext("2d").getImageData(area.offsetLeft, area.offsetTop + 3, area.offsetWidth, 1);
  const hits = [...Array(area.offsetWidth).keys()].filter((x) => wanted.every((value, i) => Math.abs(data[4 * x + i] - value) < 8));
  return { share: hits.length / area.offsetWidth, start: hits[0] / area.offsetWidth };
}, colour);

describe("monitoring", TOGETHER, () => {
  test("healthy traffic flags nothing, and then a broken tracker and a misspelt field are each named, as text", async (t) => {
    const model = await createModel("market", { learner: { type: "ftrl" } });
    const { examples, requests } = market(1);
    const { page, panel, press, sees, shows, shoot, fitsWidth, hasNoMarkup } = await open(t, model.url, { width: 375 });
    await page.getByLabel("Field to watch").fill("advertiser");
    await press("Watch");
    await sees("No example has had this field");
    for (let i = 0; i < 2; i++) await model.learn(examples(40_000));
    await model.send("POST", "/predict", requests(1000, "site"));
    await shows("Examples", "80,000");
    await panel("Fields").getByRole("row", { name: /^site ok auto 100%, text 100%, text/ }).waitFor();
    await press("Show all 30");
    assert.equal(await panel("Segments").getByRole("cell", { name: "ok", exact: true }).count(), 30);
    await press("Show fewer");
    await sees("Nothing is flagged in the history, segments or fields");

    await model.learn(examples(20_000, BROKEN));
    for (let i = 0; i < 4; i++) await model.send("POST", "/predict", requests(1000, "<b>stie</b>"));
    await sees(/Segment advertiser = <img src=x>17: its click rate fell from 1\d% to/);
    await sees("Field <b>stie</b>: never-learned");
    await sees("Field site: not-asked");
    assert.equal(await page.locator(".finding").count(), 3);
    assert.ok(await page.getByText("Nothing is flagged").isHidden());
    assert.deepEqual(await panel("Segments").locator(".flagged td:first-child").allTextContents(), [BROKEN]);
    await press("Show fields");
    await panel("Fields").locator(".flagged", { hasText: "<b>stie</b>" }).waitFor();
    await shoot("findings");
    await hasNoMarkup();
    await fitsWidth();
  });

  test("ten bad minutes are named and marked, and their button or a drag fills in undo", async (t) => {
    const model = await createModel("minutes");
    await model.learn(clickLog(4000));
    const began = Math.floor(Date.now() / MINUTE - 40) * MINUTE;
    const prepare = (page) => alter(page, "**/minutes/history*", (real) => tenBadMinutes(began, real));
    const { page, panel, button, press, confirm, sees, shows, legend, shoot } = await open(t, model.url, { prepare });
    const range = () => Promise.all(["After version", "Through version"].map((label) => page.getByLabel(label).inputValue()));
    const isBadTen = ({ start, share }) => start > 0.46 && start < 0.52 && share > 0.2 && share < 0.27;
    const [AMBER, GREY, PURPLE] = [[242, 183, 5], [85, 99, 111], [123, 63, 160]];
    const bad = `from ${shown(began + 20 * MINUTE)} to ${shown(began + 30 * MINUTE)}`;

    await sees(`Anomaly: the click rate rose to 30% (usually 10%) ${bad}.`);
    assert.equal(await legend("Click rate", "Observed").textContent(), "10%");
    await eventually(async () => isBadTen(await marked(page, AMBER)), () => "the anomaly is not marked", 20);
    await shoot("anomaly");

    const area = await page.locator(".pickable .u-over").first().boundingBox();
    await page.mouse.move(area.x + 1, area.y + 50);
    await page.mouse.down();
    await page.mouse.move(area.x + area.width / 8, area.y + 50, { steps: 4 });
    await page.mouse.up();
    assert.deepEqual(await range(), ["0", "500"]);

    await button("Fill in undo", page.locator("#findings")).press("Enter");
    assert.deepEqual(await range(), ["2,000", "3,000"]);
    await page.keyboard.press("Enter");
    await sees("1,000 events would go");
    await press("Undo them");
    await confirm("Undo");
    await shows("Examples", "3,000");
    await sees("Nothing is flagged");
    await eventually(async () => isBadTen(await marked(page, GREY)), () => "the undone minutes are not marked", 20);
    await eventually(async () => (await marked(page, PURPLE)).start > 0.95, () => "the undo is not marked", 20);
    await page.getByText("Anomalies and actions (3)").click();
    await sees("Undone: versions 2001 to 3000", panel("History"));
    await sees(`Undone in whole or in part, ${bad}`);

    await page.getByLabel("Span").selectOption("15 minutes");
    await eventually(async () => (await marked(page, GREY)).start < 0.02, () => "the span has not changed", 20);
    await page.getByLabel("Span").selectOption("1 month");
    await legend("Examples", "Examples").filter({ hasText: "777" }).waitFor();
  });

  test("the history is there at page load, even if the browser's clock is wrong", async (t) => {
    const model = await createModel("skewed");
    await model.learn("click,site\n1,a\n0,a\n0,b\n0,b\n");
    const { page, legend } = await open(t, model.url, { prepare: (it) => it.clock.setSystemTime(Date.now() + 40 * 24 * 60 * MINUTE) });
    await legend("Click rate", "Observed").filter({ hasText: "25%" }).waitFor();
    assert.equal(await page.getByLabel("Span").inputValue(), "1 hour");
  });

  test("replicas that answer in turn give no false rates, no falling version and no flickering flag", async (t) => {
    const model = await createModel("replicas");
    await model.learn(clickLog(300));
    const inTurn = (page, pattern, change, turn = 0) => alter(page, pattern, (real) => change(real, turn++ % 3));
    async function prepare(page) {
      await inTurn(page, "**/models/replicas", (view, replica) => (replica === 1 ? { ...view, version: 290 } : view));
      await inTurn(page, "**/replicas/traffic", (traffic, replica) => {
        const requests = [1e6, 9e6, 4e6][replica];
        return { ...traffic, predictions: requests, predictRequests: requests, predictLatency: [{ seconds: 0.001, requests }] };
      });
      await inTurn(page, "**/replicas/fields", (audit, replica) => (replica > 0 ? audit
        : { ...audit, askedRows: 100, fields: [{ ...audit.fields[0], name: "stie", status: "never-learned", reason: "check its spelling" }] }));
    }
    const { page, sees, legend } = await open(t, model.url, { prepare });
    await sees("Field stie");
    const seen = new Set();
    for (const deadline = Date.now() + 5000; Date.now() < deadline; await page.waitForTimeout(200)) {
      seen.add(`${await page.locator(".figures div", { hasText: "Version" }).textContent()}, ${await page.locator(".finding").count()} flagged`);
    }
    assert.deepEqual([...seen], ["Version300, 1 flagged"]);
    await sees("Replicas answer in turn");
    await page.waitForResponse("**/replicas/traffic");
    await page.waitForResponse("**/replicas/traffic");
    assert.equal(await legend("Traffic", "Predictions").textContent(), "–");
    assert.equal(await legend("Prediction latency", "p99").textContent(), "1");
  });

  test("a fault of a feed that is not the model's status is named at the top", async (t) => {
    const model = await createModel("short");
    const prepare = (page) => alter(page, "**/models/short", (view) => ({ ...view, feeds: { ...view.feeds, faults: ["labels-short"] } }));
    const { page, sees } = await open(t, model.url, { prepare });
    await sees("Feed labels-short: labelled examples have far fewer clicks", page.locator("#findings"));
  });

  test("missing clicks are named with what was dropped, and no undo is offered", async (t) => {
    const model = await createModel("missing", { learner: { type: "ftrl" } });
    await model.learn(clickLog(30));
    const prepare = (page) => alter(page, "**/missing/history*", (real) => {
      const minutes = real.minutes.map((it) => ({ ...it, withheld: 1200 }));
      return { ...real, minutes, anomalies: [{ ...minutes[0], kind: "clicks-missing", usual: real.minutes[0], ongoing: false }] };
    });
    const { page, panel, button, sees, legend } = await open(t, model.url, { prepare });
    await sees(/Anomaly: clicks were missing from .* dropped 1,200 impressions/);
    await legend("Examples", "Dropped impressions").filter({ hasText: /1,?200/ }).waitFor();
    await page.getByText("Anomalies and actions").click();
    await sees("no undo is needed", panel("History"));
    assert.equal(await button("Fill in undo").count(), 0);
  });

  test("a part that cannot be read is not called healthy", async (t) => {
    const model = await createModel("older");
    const prepare = (page) => page.route("**/older/segments", (route) => route.fulfill({ status: 404, json: { detail: "no such route" } }));
    const { page, sees } = await open(t, model.url, { prepare });
    await sees("The segments could not be refreshed. No such route.");
    await sees("auto · learning");
    assert.ok(await page.getByText("Nothing is flagged").isHidden());
  });
});
