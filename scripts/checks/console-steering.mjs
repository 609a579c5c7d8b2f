// Changing a model from the console does what its dialogs said, and no more.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { alter, createModel, open, TOGETHER } from "./console-support.mjs";
import { clickLog, eventually } from "./support.mjs";

async function openUndo(t, name, options) {
  const model = await createModel(name);
  await model.learn(clickLog(1000));
  const view = await open(t, model.url, options);
  async function dryRun(start, end) {
    await view.page.getByLabel("After version").fill(start);
    await view.page.getByLabel("Through version").fill(end);
    await view.press("Dry run");
  }
  return { ...view, model, dryRun };
}

// One at a time, since a service refuses an undo while another is under way.
describe("undo", () => {
  test("a range that is edited after or during its dry run must be previewed anew", async (t) => {
    const { page, button, press, confirm, sees, model, dryRun } = await openUndo(t, "edited");
    await dryRun("0", "900");
    await sees("900 events would go");
    await page.getByLabel("Through version").fill("800");
    assert.equal(await button("Undo them").count(), 0);

    await page.route("**/undo", (route) => page.getByLabel("Through version").fill("100").then(() => route.continue()), { times: 1 });
    await Promise.all([page.waitForResponse("**/undo"), press("Dry run")]);
    await page.locator("[aria-busy=true]").waitFor({ state: "detached" });
    assert.equal(await button("Undo them").count(), 0);

    await press("Dry run");
    await sees("100 events would go");
    await sees(/mean prediction would go from [\d.]+% to [\d.]+%/);
    await press("Undo them");
    await press("Cancel");
    await press("Undo them");
    await confirm("Undo");
    await sees("Took out 100 events");
    assert.equal((await model.read()).examples, 900);
  });

  test("an undo that ends in the future takes out only what was previewed", async (t) => {
    const { press, confirm, sees, model, dryRun } = await openUndo(t, "future");
    await dryRun("2020-01-01 00:00", "2999-01-01 00:00");
    await sees("1,000 events would go");
    await model.learn(clickLog(70));
    await press("Undo them");
    await confirm("Undo");
    await sees("Took out 1,000 events");
    assert.equal((await model.read()).examples, 70);
  });

  test("undo takes times and versions as the page shows them, and explains what it cannot take", async (t) => {
    const { page, panel, press, sees, model, dryRun } = await openUndo(t, "pasted", { timezoneId: "Asia/Kolkata" });
    await dryRun("1200", "2030-01-31 14:00");
    await sees("One box has a version and the other a time");
    await dryRun("2030-02-30 14:00", "2030-03-31 14:00");
    await sees("'2030-02-30 14:00' is neither a version");
    await dryRun("900", "1,000");
    await sees("100 events would go");

    await page.waitForTimeout(1000);
    await press("Take a snapshot");
    const [time] = (await panel("Snapshots").getByRole("cell", { name: "version 1,000" }).textContent()).match(/^[^,]+/);
    assert.match(time, / \+05:30$/);
    await model.learn(clickLog(30));
    await dryRun(time, "2999-01-01T00:00:00Z");
    await sees("30 events would go");
    await sees(`Read as from ${time} to 2999-01-01 05:30:00 +05:30`);
  });
});

describe("steering", TOGETHER, () => {
  test("Freeze freezes, even if another tab has just done so", async (t) => {
    const model = await createModel("tabs");
    const { press, confirm, sees, page } = await open(t, model.url);
    await press("Freeze");
    await model.send("POST", "/freeze");
    await sees("auto · frozen");
    await Promise.all([page.waitForResponse(/freeze$/), confirm("Freeze")]);
    assert.equal((await model.read()).frozen, true);
    await sees("It was frozen");
    await press("Freeze");
    await Promise.all([page.waitForResponse(/freeze$/), confirm("Freeze")]);
    assert.equal((await model.read()).frozen, true);
  });

  test("a snapshot says how long it stays, and a rollback what it loses", async (t) => {
    const model = await createModel("kept");
    await model.learn(clickLog(100));
    const pruned = { id: "0", version: 0, createdAt: "2020-01-01T00:00:00Z", keptUntil: null };
    const { page, press, dialog, sees } = await open(t, model.url, { prepare: (it) => alter(it, "**/kept/snapshots", (real) => [pruned, ...real]) });
    await press("Take a snapshot");
    await sees("Took a snapshot");
    const [{ keptUntil }] = await model.read("/snapshots");
    await sees(`Kept until ${keptUntil.slice(0, 19).replace("T", " ")} UTC`, page.getByRole("row", { name: "version 100" }));
    await sees("May be pruned at any time", page.getByRole("row", { name: "2020-01-01" }));

    await model.learn(clickLog(40));
    await model.send("PUT", "/challengers/late", {});
    await press("Roll back");
    await sees(/is lost: the last 41 versions, up to 141/, dialog);
    await sees("Done since then: Challenger added: late.", dialog);
    await page.goto(model.url.replace("#kept", "#"));
    await dialog.waitFor({ state: "hidden" });
    assert.equal((await model.read()).examples, 140);
  });

  test("kinds, crosses and segments change on a live model, and keep what another tab has set", async (t) => {
    const model = await createModel("kinds");
    const { page, panel, press, confirm, sees, hasNoMarkup } = await open(t, model.url);
    const features = panel("Kinds and crosses");
    const settings = async () => (await model.read()).settings;
    await features.getByLabel("Field").fill("<b>hour</b>");
    await features.getByLabel("Kind").selectOption("ignore");
    await press("Change", features);
    await confirm("Change");
    await sees("<b>hour</b>: ignore");
    await hasNoMarkup();
    assert.equal((await settings()).features.fields["<b>hour</b>"], "ignore");
    await press("Reset");
    await confirm("Change");
    await page.getByText("<b>hour</b>: ignore").waitFor({ state: "detached" });

    await features.getByLabel("Cross").fill("site * ad");
    await model.send("PATCH", "", { features: { crosses: [["a", "b"]] }, segments: ["site", "ad"] });
    await press("Add cross");
    await sees("site × ad", features);
    await press("Remove", features);
    await model.send("PATCH", "", { features: { crosses: [...(await settings()).features.crosses, ["c", "d"]] } });
    await confirm("Remove");
    await page.getByText("a × b", { exact: true }).waitFor({ state: "detached" });
    await press("Stop watching");
    await confirm("Stop watching");
    await eventually(async () => (await settings()).segments.join() === "ad", () => "site is still watched", 20);
    assert.deepEqual((await settings()).features, {
      fields: { "*": "auto" }, crosses: [["site", "ad"], ["c", "d"]], intercept: true,
      nulls: ["\\N", "NULL", "null", "NaN", "nan", "N/A", "#N/A"], normalize: true,
    });
  });

  test("the newer kinds and the values that mean absent can be set, and a challenger's refused rows show", async (t) => {
    const model = await createModel("nulls", { learner: { type: "ftrl" }, features: { fields: { price: "numeric" } } });
    const stored = async () => (await model.read()).settings.features.nulls;
    const defaults = await stored();
    await model.send("PUT", "/challengers/strict", { fields: { site: "vector" } });
    await model.learn(clickLog(30));
    const prepare = (page) => alter(page, "**/models/nulls", (view) => ({ ...view, challengers: view.challengers.map((it) => ({ ...it, verdict: "better" })) }));
    const { panel, button, press, confirm, sees } = await open(t, model.url, { prepare });
    await sees("Its kinds or crosses would have refused 30 rows");
    assert.ok(await button("Promote").isDisabled());

    const features = panel("Kinds and crosses");
    assert.deepEqual(await features.getByLabel("Kind").locator("option").allTextContents(),
      ["auto", "category", "numeric", "scaled", "list", "vector", "time", "ignore"]);
    await features.getByLabel("Field").fill("price");
    await features.getByLabel("Kind").selectOption("scaled");
    await press("Change", features);
    await confirm("Change");
    await features.locator(".error", { hasText: "challenger" }).waitFor();

    const box = features.getByLabel("Values that mean absent");
    assert.equal(await box.inputValue(), defaults.join("\n"));
    await box.fill("NA\n n, a \n");
    await press("Save values");
    await confirm("Change");
    await sees("were saved");
    assert.deepEqual((await stored()).toSorted(), ["NA", "n, a"]);
    await press("Use the defaults");
    await confirm("Change");
    await eventually(async () => (await box.inputValue()) === defaults.join("\n"), () => "the defaults are not back", 20);
    assert.deepEqual(await stored(), defaults);
  });

  test("a copied challenger shows its crosses and kinds, and is promoted only if better or forced", async (t) => {
    const model = await createModel("contest", { features: { crosses: [["site", "ad"]] } });
    await model.learn(clickLog(3000));
    const { page, panel, button, press, dialog, confirm, sees, hasNoMarkup } = await open(t, model.url);
    await page.getByText("New challenger").click();
    await panel("Challengers").getByLabel("Name").fill("copied");
    await page.getByLabel("Crosses to add").fill("site*<b>hour</b>");
    await page.getByLabel("Kinds to change").fill("price=scaled");
    await press("Add challenger");
    await confirm("Add challenger");
    await sees("copied (auto, a copy)");
    await sees("Crosses: site × ad, site × <b>hour</b>. Kinds: price=scaled.");
    await hasNoMarkup();
    await press("Add challenger");
    await sees("A challenger named copied exists already");
    assert.ok(await button("Promote").isDisabled());

    // The page believes a verdict that the service no longer holds.
    await alter(page, "**/models/contest", (view) => ({ ...view, challengers: view.challengers.map((it) => ({ ...it, verdict: "better" })) }));
    await press("Promote");
    await sees("The serving auto learner is dropped, with what it has learned. The model has had 3,000 examples.", dialog);
    await confirm("Promote");
    await sees("is undecided, not better");
    await page.unrouteAll({ behavior: "wait" });

    await press("Force promotion");
    await sees("Its verdict is undecided, so predictions may get worse", dialog);
    await confirm("Force promotion");
    await sees("copied now serves");
    await sees("price: scaled", panel("Kinds and crosses"));
    await sees("Kept until", panel("Snapshots"));
  });

  test("a challenger is given a share, and promoted once its arm earns more", async (t) => {
    const model = await createModel("arms");
    await model.send("PUT", "/challengers/new", {});
    const { page, panel, button, press, confirm, sees } = await open(t, model.url);
    await page.getByLabel("Units to serve").fill("50");
    await press("Set share");
    await confirm("Set share");
    await panel("Challengers").getByRole("row", { name: "new 50% 0 0 0 – undecided" }).waitFor();
    assert.ok(await button("Promote").isDisabled());

    const events = [];
    for (let user = 0; user < 400; user++) {
      const { arm } = await model.send("POST", "/predict", { features: {}, unit: `u${user}` });
      events.push({ features: {}, label: arm === "new" || user % 9 === 0, arm, unit: `u${user}` });
    }
    await model.send("POST", "/update", { events });
    await panel("Challengers").getByRole("row", { name: /^new 50% .* better$/ }).waitFor();
    await press("Promote");
    await sees("The verdict on its earnings is better.");
    await confirm("Promote");
    await sees("new now serves");
  });
});
