// Drives the console in a real Chromium. Screenshots go to target/screenshots.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { clickLog, regretless, run } from "./support.mjs";

let browser;

before(async () => {
  const executablePath = process.env.CHROMIUM ?? run("sh", ["-c", "command -v chromium"]).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-quic", "--disable-sync"] });
});
after(() => browser.close());

/** A page that records what must never happen: a script error, a breach of the policy, a request elsewhere. */
async function open(address, width) {
  const page = await browser.newPage({ viewport: { width, height: 800 }, locale: "en-GB" });
  const faults = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(address) || faults.push(request.url()));
  const response = await page.goto(address);
  assert.match(response.headers()["content-security-policy"], /^default-src 'none'; script-src 'self'/);
  const panel = (title) => page.locator("section", { has: page.getByRole("heading", { name: title, exact: true }) });
  const press = (name, scope = page) => scope.getByRole("button", { name, exact: true }).first().click();
  const confirm = (name) => press(name, page.locator("#confirm"));
  const sees = (text, scope = page) => scope.getByText(text).first().waitFor();
  const shoot = (name, options) => page.screenshot({ path: `target/screenshots/${name}.png`, fullPage: true, ...options });
  return { page, faults, panel, press, confirm, sees, shoot };
}

test("a model's whole life, with a key, at phone width", async () => {
  const service = regretless("serve", "--regretless.auth.keys.admin=sesame");
  const { page, faults, panel, press, confirm, sees, shoot } = await open(await service.address(), 375);
  const examples = (count) => page.locator(".figures div", { hasText: new RegExp(`^Examples${count}$`) }).waitFor();

  for (const [prompt, key] of [["needs a key", "wrong"], ["was refused", "sesame"]]) {
    await sees(prompt);
    await page.keyboard.type(`${key}\n`);
  }
  await sees("no models yet");
  await shoot("empty");
  await page.getByLabel("Name").focus();
  await page.keyboard.type("shop");
  await page.getByLabel("Other settings").fill('{"memroy": 1}');
  await page.getByLabel("Name").press("Enter");
  await sees("the nearest is 'memory'");
  await page.getByLabel("Other settings").fill("");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await examples(0);

  await panel("Challengers").getByLabel("Name").fill("other");
  await panel("Challengers").getByLabel("Learner").selectOption("ftrl");
  await press("Add challenger");
  await sees("No examples yet");
  async function drop(text) {
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], "<i>log.csv"));
      return transfer;
    }, text);
    await panel("Train from a file").dispatchEvent("drop", { dataTransfer });
  }
  await drop("click,a\n<img src=x>,1");
  await sees("line 2: field 'click': '<img src=x>' is not a label");
  await drop(clickLog(3000));
  await sees("Learned 3,000 rows of <i>log.csv");

  await page.getByLabel("Features, as JSON").fill('{"site": "sport", "<b>hour</b>": 3}');
  await press("Predict");
  await sees(/Click probability: [45]\d\.\d%/);
  await sees("<b>hour</b>", panel("Try a prediction").locator("table"));
  assert.equal(await page.locator("main b, main i, main img").count(), 0);

  await press("Take a snapshot");
  await sees("version 3,001");
  await drop(clickLog(500));
  await examples("3,500");
  await page.getByLabel("After version").fill("3001");
  await page.getByLabel("Through version").fill("3101");
  await press("Dry run");
  await sees("100 events would go");
  await shoot("phone");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await press("Undo them");
  await confirm("Undo");
  await examples("3,400");
  await press("Roll back");
  await confirm("Roll back");
  await examples("3,000");
  await press("Promote");
  await confirm("Promote");
  await press("Freeze");
  await confirm("Freeze");
  await sees("ftrl · frozen");
  await press("Unfreeze");
  await sees("ftrl · learning");

  await press("Delete");
  await page.keyboard.press("Escape");
  await page.reload();
  await examples("3,000");
  await press("Delete");
  await confirm("Delete");
  await sees("no models yet");
  await service.stop();
  await sees("cannot be reached");
  assert.deepEqual(faults, []);
});

test("a fault in a feed shows with its reason, until the fall is accepted", async () => {
  const address = await regretless("serve").address();
  const { page, faults, panel, press, confirm, sees, shoot } = await open(address, 375);
  const shows = (title, value) => page.locator(".figures div", { hasText: new RegExp(`^${title}${value}$`) }).waitFor();
  async function send(method, path, body, type = "application/json") {
    const response = await fetch(new URL(`v1/models/${path}`, address), { method, body, headers: { "Content-Type": type } });
    assert.ok(response.ok, await response.text());
  }
  const accept = page.getByRole("button", { name: "Accept the fall" });

  await send("PUT", "shop", JSON.stringify({ clickWindow: "200ms", maxClickWait: "1h" }));
  await page.getByRole("cell", { name: "no", exact: true }).waitFor();
  await page.getByRole("link", { name: "shop" }).click();
  await sees("Not warm yet");
  await sees("No faults", panel("Feeds"));
  assert.ok(await accept.isHidden());
  await send("POST", "shop/update", clickLog(3000), "text/csv");
  await page.getByText("Not warm yet").waitFor({ state: "hidden" });

  const events = Array.from({ length: 1200 }, (_, i) => ({ id: `i${i}`, features: { site: "sport" } }));
  await send("POST", "shop/impressions", JSON.stringify({ events }));
  await sees("auto · clicks-stopped");
  await sees(/clicks-stopped: no click has come where about \d+ were expected/);
  await sees("no clicks are coming", panel("Feeds"));
  await shows("Held impressions", "1,200");
  await shoot("feeds");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

  await press("Accept the fall");
  await page.keyboard.press("Escape");
  await page.reload();
  await shows("Held impressions", "1,200");
  await press("Accept the fall");
  await confirm("Accept");
  await sees("auto · learning");
  await shows("Examples", "4,200");
  await shows("Held impressions", "0");
  await accept.waitFor({ state: "hidden" });
  assert.deepEqual(faults, []);
});

test("a sorted file earns a warning, and interactions show by name, as text", async () => {
  const address = await regretless("serve").address();
  const { page, faults, panel, press, sees, shoot } = await open(address, 375);
  const settings = JSON.stringify({ learner: { type: "ftrl" } });
  await fetch(new URL("v1/models/shop", address), { method: "PUT", body: settings });
  await fetch(new URL("v1/models/shop/challengers/other", address), { method: "PUT", body: settings });
  await page.getByRole("link", { name: "shop" }).click();
  async function train(text) {
    await page.getByLabel("File", { exact: true }).setInputFiles({ name: "log.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
    await press("Train");
  }
  await train(`click,site\n${"0,news\n".repeat(300)}${"1,news\n".repeat(30)}`);
  await sees("sorted or grouped by label", panel("Train from a file"));
  await page.getByText("sorted or grouped by label").nth(1).waitFor();
  await page.getByLabel("Or a column of click counts").fill("taps");
  await page.getByLabel("With a column of impression counts").fill("views");
  await train("site,taps,views\nnews,7,1000\n");
  await sees("1,330");
  assert.ok(await page.getByRole("heading", { name: "Interactions" }).isHidden());

  const interactions = {
    crosses: [{ fields: ["<b>user</b>", "item"], foundAt: 3200, gain: 0.0481 }],
    factors: { active: true, rank: 8, features: 10, fields: ["item", "w".repeat(64)], gain: 0.0062 },
  };
  await page.route("**/v1/models/shop", async (route) => {
    const model = await (await route.fetch()).json();
    await route.fulfill({ json: { ...model, interactions, challengers: model.challengers.map((it) => ({ ...it, interactions })) } });
  });
  await panel("Interactions").getByRole("row", { name: "<b>user</b> x item 0.0481 3,200" }).waitFor();
  await sees("Found: <b>user</b> x item; Factors over item", panel("Challengers"));
  await shoot("interactions");
  assert.equal(await page.locator("main b").count(), 0);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await page.unrouteAll({ behavior: "wait" });
  assert.deepEqual(faults, []);
});

test("a notice shows while the format level is below what the pod supports", async () => {
  const { page, faults, sees } = await open(await regretless("serve").address(), 375);
  const notice = page.getByText("The stored format is at level 1");
  // A standalone service raises its level by itself, so the real answer is lowered on its way.
  await page.route("**/v1/format", async (route) => route.fulfill({ json: { ...(await (await route.fetch()).json()), level: 1 } }));
  await sees(/at level 1, and this pod supports \d+\. .* PUT \/v1\/format/);
  await page.unrouteAll({ behavior: "wait" });
  await notice.waitFor({ state: "detached" });
  assert.ok(await page.locator("#format").isHidden());
  assert.deepEqual(faults, []);
});

test("the demo's charts fill, and the API page lists the routes", async () => {
  const { page, faults, panel, sees, shoot } = await open(await regretless("demo").address(), 1200);
  await sees("ads-ons");
  await shoot("list");
  await page.getByRole("link", { name: "ads", exact: true }).click();
  await page.waitForTimeout(Number(process.env.WATCH_SECONDS ?? 0) * 1000);
  for (const title of ["Log loss", "Window regret", "Calibration", "Traffic", "Prediction latency", "Click join"]) {
    await panel(title).locator(".u-series:nth-child(2) .u-value", { hasText: /\d/ }).waitFor();
  }
  await shoot("model");
  await shoot("console", { clip: { x: 0, y: 0, width: 1200, height: 880 } });
  await page.getByRole("link", { name: "API" }).click();
  await sees("Score one example");
  await shoot("api");
  assert.deepEqual(faults, []);
});
