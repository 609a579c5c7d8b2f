// What the page says follows from the model's present state. CONSOLE_ADDRESS runs these against a service that is there.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { alter, createModel, lines, open, sharedService, TOGETHER } from "./console-support.mjs";
import { clickLog, eventually, regretless } from "./support.mjs";

/** An anomaly needs minutes of traffic, so the history is given one. HistoryTest holds the service to its part. */
function withAnomaly(state) {
  const period = { from: new Date(Date.now() - 135_000).toISOString(), to: new Date(Date.now() - 52_000).toISOString() };
  const anomaly = { ...period, afterVersion: 100, throughVersion: 600, clickRate: 0.3, usual: { clickRate: 0.05 }, kind: "clicks-up", undoneShare: 0 };
  return (page) => alter(page, /models\/.*\/history/, (history) => ({ ...history, anomalies: [{ ...anomaly, ...state }] }));
}

describe("the truth", TOGETHER, () => {
  test("an anomaly stays while it is partly undone, and goes once it is undone or accepted", async (t) => {
    const state = { undoneShare: 0.1 };
    const { page, press, sees } = await open(t, (await createModel("partly")).url, { prepare: withAnomaly(state) });
    await sees("has been partly undone (10% of its events)", page.locator("#findings"));
    await press("Fill in undo");
    assert.equal(await page.getByLabel("Through version").inputValue(), "600");
    Object.assign(state, { undoneShare: 1, undone: true });
    await sees("Nothing is flagged");
    Object.assign(state, { undoneShare: 0, undone: false, kind: "clicks-down", ongoing: true });
    await sees("has not been seen to end", page.locator("#findings"));
    state.accepted = true;
    await sees("Nothing is flagged");
    await page.getByText("Anomalies and actions").click();
    await sees("has been accepted as real");
    assert.equal(await page.getByRole("button", { name: "Fill in undo" }).count(), 0);
  });

  test("nothing that was meant for a model reaches another of its name", async (t) => {
    const model = await createModel("reborn");
    await model.learn(clickLog(500));
    await model.send("POST", "/snapshots");
    const { page, panel, button, press, sees, drop } = await open(t, model.url);
    await sees("version 500", panel("Snapshots"));
    await drop({ "old.csv": clickLog(10) });
    await sees("old.csv has 10 rows");
    await page.getByLabel("After version").fill("0");
    await page.getByLabel("Through version").fill("100");
    await press("Dry run");
    await press("Undo them");
    await model.send("DELETE");
    await (await createModel("reborn")).learn(clickLog(200));
    // The question is withdrawn at the next poll. An answer that comes sooner must do nothing either.
    await page.evaluate("document.querySelector('#confirm[open] .danger')?.click()");
    await page.locator("#confirm").waitFor({ state: "hidden" });
    await button("Undo them").waitFor({ state: "detached" });
    await page.getByText("old.csv").waitFor({ state: "detached" });
    await page.getByText("version 500").waitFor({ state: "detached" });
    await eventually(async () => (await model.read()).version === 200, () => "the new model has been changed");
  });

  test("a flagged segment can be accepted, the question says what is learned, and the answer goes with the next action", async (t) => {
    const model = await createModel("accepted", { segments: ["site"] });
    const rows = (broken) => `click,site\n${lines(8000, (i) => `${+(i % 7 === 0 && !(broken && i % 4 === 0))},s${i % 4}\n`)}`;
    await model.learn(rows(false));
    await model.learn(rows(true));
    await model.send("POST", "/freeze");
    const { page, press, confirm, dialog, sees } = await open(t, model.url);
    await sees("its click rate fell");
    await press("Accept");
    await sees("The model is frozen, so nothing is learned", dialog);
    await confirm("Accept");
    await page.getByText("its click rate fell").waitFor({ state: "detached" });
    await page.locator("[aria-busy=true]").waitFor({ state: "detached" });
    await model.send("POST", "/unfreeze");
    await sees(/· learning$/);
    await page.getByText("Accepted at").waitFor({ state: "detached" });
  });

  test("the charts have a gap where the service gave no answer", async (t) => {
    const model = await createModel("gap");
    await model.learn(clickLog(100));
    const { page, sees } = await open(t, model.url);
    const join = page.getByRole("img", { name: "Click join" });
    await sees("clicks joined");
    await page.route("**/v1/**", (route) => route.abort());
    await page.waitForTimeout(8000);
    await page.unrouteAll();
    await page.locator("#trouble").waitFor({ state: "hidden" });
    await page.waitForTimeout(2500);
    const box = await join.locator(".u-over").boundingBox();
    const legends = [];
    await join.scrollIntoViewIfNeeded();
    for (let x = 1; x < box.width - 1; x += 5) {
      await join.locator(".u-over").hover({ position: { x, y: 20 } });
      legends.push(await join.locator(".u-value").last().textContent());
    }
    assert.match(legends.join(""), /0–+0/);
    assert.doesNotMatch(await page.locator("main").textContent(), /undefined/);
  });

  test("forms take what the page writes, ask about unknown fields, and start from the model's own", async (t) => {
    const model = await createModel("forms");
    await model.learn(`click,shop,colour\n${lines(500, (i) => `${i % 2},s${i % 3},c${i % 5}\n`)}`);
    const { page, panel, press, confirm, dialog, sees } = await open(t, model.url);
    await sees("colour", panel("Fields"));
    assert.equal(await page.getByLabel("Features, as JSON").inputValue(), '{"colour":"","shop":""}');
    await page.getByLabel("Cross", { exact: true }).fill("shop x color");
    await press("Add cross");
    await sees("has had color. Check the spelling.", dialog);
    await confirm("Add cross");
    await sees("shop × color");

    await page.goto(await sharedService());
    await panel("Create a model").getByLabel("Name").fill("small");
    await page.getByLabel("Memory").fill("3MiB");
    await press("Create");
    await sees('memory: "3MiB"');
  });

  test("a key's role is named, what it may not do is disabled, and it can be dropped", async (t) => {
    const address = await regretless("serve", "--regretless.auth.keys.admin=a", "--regretless.auth.keys.predict=p").address();
    await fetch(`${address}/v1/models/m`, { method: "PUT", body: "{}", headers: { Authorization: "Bearer a" } });
    const { page, button, press, sees } = await open(t, `${address}/#m`);
    await page.getByRole("textbox", { name: "Key" }).fill("p");
    await press("Use this key");
    await sees("Role: predict");
    await button("Predict").waitFor();
    for (const name of ["Freeze", "Delete", "Dry run", "Choose files", "Add cross"]) assert.ok(await button(name).isDisabled(), name);
    assert.ok(await button("Predict").isEnabled());
    await press("Drop key");
    await sees("This service needs a key.");
  });

  test("a follower's address shows its models and how stale they are", async (t) => {
    await createModel("copied");
    const { page } = await open(t, await regretless("serve", "--follow", await sharedService()).address());
    await page.getByRole("row", { name: /^copied following 0 [\d.]+ s ago/ }).waitFor();
  });
});
