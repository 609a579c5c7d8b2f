// The console's pages from end to end, in a real Chromium.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { alter, createModel, open, sharedService, TOGETHER } from "./console-support.mjs";
import { clickLog, regretless } from "./support.mjs";

describe("the pages", TOGETHER, () => {
  test("a model's whole life, with a key, at phone width", async (t) => {
    const service = regretless("serve", "--regretless.auth.keys.admin=sesame");
    const { page, panel, press, confirm, sees, shows, shoot, drop, fitsWidth, hasNoMarkup } = await open(t, await service.address(), { width: 375 });

    await press("Cancel", page.locator("#key"));
    await sees("needs a valid key");
    await page.waitForResponse((response) => response.status() === 401);
    await page.waitForTimeout(300);
    assert.ok(await page.locator("#key").isHidden(), "a poll has prompted again");
    await press("Enter key");
    for (const [prompt, key] of [["Enter a key", "wrong"], ["was refused", "sesame"]]) {
      await sees(prompt);
      await page.keyboard.type(`${key}\n`);
    }
    await sees("no models yet");
    await shoot("empty");
    await panel("Create a model").getByLabel("Name").fill("shop");
    await page.getByLabel("Other settings").fill('{"memroy": 1}');
    await panel("Create a model").getByLabel("Name").press("Enter");
    await sees("the nearest is 'memory'");
    await page.getByLabel("Other settings").fill("");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await shows("Examples", 0);
    const target = await panel("Train from files").boundingBox();
    assert.ok(target.y > 0 && target.y + target.height < 667, "the drop target is off a phone's first screen");
    await page.getByText("What the terms mean").click();
    await sees("divided by that of always predicting the average click rate");

    await page.getByText("New challenger").click();
    await panel("Challengers").getByLabel("Name").fill("other");
    await panel("Challengers").getByLabel("Start").selectOption("empty");
    await panel("Challengers").locator("[name=learner]").selectOption("ftrl");
    await press("Add challenger");
    await sees("No examples yet");
    await drop({ "bad.csv": "click,a\n<img src=x>,1" });
    await sees("line 2: field 'click': '<img src=x>' is not a label");
    await drop({ "<i>log.csv": clickLog(3000) });
    await press("Learn");
    await sees("Learned 3,000 rows of <i>log.csv");

    await page.getByLabel("Features, as JSON").fill('{"site": "sport", "<b>hour</b>": 3}');
    await press("Predict");
    await sees("<b>hour</b>", panel("Try a prediction").locator("table"));
    await hasNoMarkup();

    await press("Take a snapshot");
    await sees("version 3,001");
    await drop({ "more.csv": clickLog(500) });
    await press("Learn");
    await shows("Examples", "3,500");
    await page.getByLabel("After version").fill("3001");
    await page.getByLabel("Through version").fill("3101");
    await press("Dry run");
    await sees("100 events would go");
    await shoot("phone");
    await fitsWidth();
    await press("Undo them");
    await confirm("Undo");
    await shows("Examples", "3,400");
    await press("Roll back", page.getByRole("row", { name: "version 3,001" }));
    await confirm("Roll back");
    await shows("Examples", "3,000");
    await press("Force promotion");
    await confirm("Force promotion");
    await press("Freeze");
    await confirm("Freeze");
    await sees("ftrl · frozen");
    await press("Unfreeze");
    await confirm("Unfreeze");
    await sees("ftrl · learning");
    await press("Freeze");
    await confirm("Freeze");
    await sees("ftrl · frozen");
    await press("Catch up");
    await confirm("Catch up");
    await sees("ftrl · learning");

    await press("Delete");
    await page.keyboard.press("Escape");
    await page.reload();
    await shows("Examples", "3,000");
    await press("Delete");
    await confirm("Delete");
    await sees("no models yet");
    await service.stop();
    await sees("cannot be reached");
  });

  test("a tried prediction is near the true click rate, which is a half", async (t) => {
    const model = await createModel("tried");
    await model.learn(clickLog(3000));
    const { page, press } = await open(t, model.url);
    await page.getByLabel("Features, as JSON").fill('{"site": "sport", "<b>hour</b>": 3}');
    await press("Predict");
    assert.match(await page.getByText("Click probability").textContent(), /Click probability: [45]\d\.\d%/);
  });

  test("a fault in a feed shows with its reason, until the fall is accepted", async (t) => {
    const model = await createModel("feeds", { clickWindow: "200ms", maxClickWait: "1h" });
    const { page, panel, button, press, confirm, sees, shows, shoot, fitsWidth } = await open(t, await sharedService(), { width: 375 });

    await page.getByRole("row", { name: "feeds" }).getByRole("cell", { name: "no", exact: true }).waitFor();
    await page.getByRole("link", { name: "feeds" }).click();
    await sees("Not warm yet");
    await sees("No faults", panel("Feeds"));
    assert.ok(await button("Accept the fall").isHidden());
    await model.learn(clickLog(3000));
    await page.getByText("Not warm yet").waitFor({ state: "hidden" });

    await model.send("POST", "/impressions", { events: Array.from({ length: 1200 }, (_, i) => ({ id: `i${i}`, features: { site: "sport" } })) });
    await sees("auto · clicks-stopped");
    await sees(/clicks-stopped: no click has come where about \d+ were expected/);
    await sees("no clicks are coming", panel("Feeds"));
    await shows("Held impressions", "1,200");
    await shoot("feeds");
    await fitsWidth();

    await press("Accept the fall");
    await page.keyboard.press("Escape");
    await page.reload();
    await shows("Held impressions", "1,200");
    await press("Accept the fall");
    await confirm("Accept");
    await sees("auto · learning");
    await shows("Examples", "4,200");
    await shows("Held impressions", "0");
    await button("Accept the fall").waitFor({ state: "hidden" });
  });

  test("a sorted file earns a warning, and interactions show by name, as text", async (t) => {
    const settings = { learner: { type: "ftrl" } };
    const model = await createModel("sorted", settings);
    await model.send("PUT", "/challengers/other", settings);
    const { page, panel, press, sees, shows, shoot, fitsWidth, hasNoMarkup } = await open(t, model.url, { width: 375 });
    const train = (text) => page.getByLabel("Files", { exact: true }).setInputFiles({ name: "log.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

    await shows("Examples", 0);
    await train(`click,site\n${"0,news\n".repeat(300)}${"1,news\n".repeat(30)}`);
    await sees("sorted or grouped by label", panel("Train from files"));
    await press("Learn");
    await page.getByText("sorted or grouped by label").nth(1).waitFor();
    await train("site,taps,views\nnews,7,1000\n");
    await sees("no column has the label's name");
    await page.getByLabel("Or a column of click counts").fill("taps");
    await page.getByLabel("With a column of impression counts").fill("views");
    await press("Check again");
    await press("Learn");
    await shows("Examples", "1,330");
    assert.ok(await page.getByRole("heading", { name: "Interactions" }).isHidden());

    const interactions = {
      crosses: [{ fields: ["<b>user</b>", "item"], foundAt: 3200, gain: 0.0481 }],
      factors: { active: true, rank: 8, features: 10, fields: ["item", "w".repeat(64)], gain: 0.0062 },
      recency: { active: true, tracks: [{ fields: ["item"], foundAt: 900, gain: 0.0031 }], histories: 90, gain: 0.0031 },
    };
    await alter(page, "**/v1/models/sorted", (view) => ({ ...view, interactions, challengers: view.challengers.map((it) => ({ ...it, interactions })) }));
    await panel("Interactions").getByRole("row", { name: "<b>user</b> × item 0.0481 3,200" }).waitFor();
    await panel("Interactions").getByRole("row", { name: "Recency of item 0.00310 900" }).waitFor();
    await sees("Found: <b>user</b> × item; Factors over item", panel("Challengers"));
    await shoot("interactions");
    await hasNoMarkup();
    await fitsWidth();
  });

  test("a notice shows while the format level is below what the pod supports", async (t) => {
    const { page, sees } = await open(t, await sharedService(), { width: 375 });
    // A standalone service raises its level by itself, so the real answer is lowered on its way.
    await alter(page, "**/v1/format", (format) => ({ ...format, level: 1 }));
    await sees(/at level 1, and this pod supports \d+\. .* PUT \/v1\/format/);
    await page.unrouteAll({ behavior: "wait" });
    await page.getByText("The stored format is at level 1").waitFor({ state: "detached" });
    assert.ok(await page.locator("#format").isHidden());
  });

  test("creating a model whose name exists says so, whatever its settings", async (t) => {
    await createModel("taken");
    const { page, panel, press, sees } = await open(t, await sharedService());
    for (const settings of ['{"memory": "16MiB"}', "{}"]) {
      await page.reload();
      await panel("Create a model").getByLabel("Name").fill("taken");
      await page.getByLabel("Other settings").fill(settings);
      await press("Create");
      await sees("A model named taken exists already");
      assert.equal(new URL(page.url()).hash, "");
    }
  });
});

test("the demo's charts and segments fill, and the API page lists the routes", async (t) => {
  const { page, panel, sees, legend, shoot } = await open(t, await regretless("demo").address());
  await sees("ads-ons");
  await shoot("list");
  await page.waitForTimeout(Number(process.env.WATCH_SECONDS ?? 0) * 1000);
  await page.getByRole("link", { name: "ads", exact: true }).click();
  const series = {
    "Click rate": "Observed", "Predicted over observed": "Top tenth", "Log loss": "Model",
    "Log loss now": "Model", "Window regret": "At least",
    Calibration: "Observed", Traffic: "Predictions", "Prediction latency": "p50", "Click join": "Pending", Followers: "Followers",
  };
  for (const [title, label] of Object.entries(series)) await legend(title, label).filter({ hasText: /\d/ }).waitFor();
  await panel("Segments").getByRole("row", { name: "sport" }).waitFor();
  await sees("Crosses: site × product", panel("Challengers"));
  await shoot("model");
  await shoot("console", { clip: { x: 0, y: 0, width: 1200, height: 1052 } });
  await page.getByRole("link", { name: "API" }).click();
  await sees("Score one example");
  await shoot("api");
});
