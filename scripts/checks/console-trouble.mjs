// The console says when its figures are not live, and why.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { alter, modelAt, open } from "./console-support.mjs";
import { clickLog, freePort, regretless, start, work } from "./support.mjs";

test("a deleted model, a service that hangs or stops, and a failed model each show, and the failed one can be restored", async (t) => {
  const data = mkdtempSync(join(work, "data"));
  const port = await freePort();
  const serve = () => start("bin/regretless", ["serve", "--port", `${port}`, "--data-dir", data]);
  const service = serve();
  const address = await service.address();
  const [model, gone] = ["shop", "gone"].map((name) => modelAt(address, name));
  for (const it of [model, gone]) await it.send("PUT", "", { memory: "16MiB" });
  await model.learn(clickLog(200));
  await model.send("POST", "/snapshots");
  for (let i = 0; i < 3; i++) await model.learn(clickLog(100));
  await model.send("POST", "/snapshots");
  const { page, panel, button, press, confirm, sees, shows, shoot } = await open(t, gone.url);
  const badge = (text) => page.locator(".badge", { hasText: text }).waitFor();

  await badge("learning");
  await gone.send("DELETE");
  await sees("Model gone has been deleted.");
  await badge("deleted");
  assert.ok(await button("Freeze").isHidden());

  await page.goto(model.url);
  await shows("Examples", 500);
  const held = [];
  // The page's own time-out would take 15 seconds.
  await page.evaluate("globalThis.realTimeout = AbortSignal.timeout; void (AbortSignal.timeout = (millis) => realTimeout.call(AbortSignal, millis / 10))");
  await page.route("**/v1/**", (route) => held.push(route));
  await sees(/The service does not answer\. The last figures are from \d{4}-.* UTC, \d+ s ago/);
  await badge("status unknown");
  await shoot("stale", { fullPage: false });
  await page.evaluate("void (AbortSignal.timeout = realTimeout)");
  await Promise.all(held.map((route) => route.continue()));
  await page.unrouteAll();
  await badge("learning");
  assert.ok(await page.locator("#trouble").isHidden());

  await service.stop();
  await sees(/cannot be reached\. The last figures are from/);
  await badge("status unknown");

  // The newer snapshot and the log that could stand in for it are both damaged.
  const files = (kind) => {
    const directory = join(data, kind, readdirSync(join(data, kind)).find((name) => name.startsWith("shop.")));
    return readdirSync(directory).map((name) => join(directory, name));
  };
  for (const file of [...files("snapshots").filter((it) => /\/\d+-500-[^/]*$/.test(it)), ...files("logs")]) {
    const bytes = readFileSync(file);
    if (bytes.length > 1000) writeFileSync(file, bytes.fill(7, bytes.length >> 1, (bytes.length >> 1) + 50));
  }
  await serve().address();
  await badge("failed");
  await sees("cannot be served, because");
  await page.reload();
  await sees("download a sound snapshot below");
  await shoot("failed");
  const [download] = await Promise.all([page.waitForEvent("download"), press("Download", page.getByRole("row", { name: "version 200" }))]);
  await press("Delete");
  await confirm("Delete");
  await panel("Restore a model").getByLabel("Name").fill("shop");
  await page.getByLabel("Downloaded snapshot").setInputFiles(await download.path());
  await press("Restore");
  await shows("Examples", 200);
  await badge("learning");
});

test("a source shows its fault, its gaps and its bad messages as text, and a stale pod says so", async (t) => {
  const service = regretless("serve", `--regretless.connections.idle.bootstrap-servers=127.0.0.1:${await freePort()}`);
  t.after(() => service.stop());
  const model = modelAt(await service.address(), "topics");
  await model.send("PUT", "", { memory: "16MiB", sources: [{ connection: "idle", topic: "clicks", feed: "clicks", from: "earliest" }] });
  const { page, panel, button, press, confirm, sees, shoot, hasNoMarkup, fitsWidth } = await open(t, model.url);
  await sees("The brokers of the topic clicks do not answer", panel("Sources"));
  await page.locator(".badge", { hasText: "source-unreachable" }).waitFor();
  assert.ok(await button("Go on without them").isHidden());

  const stopped = {
    status: "stopped", reason: "most messages are bad", lag: 1200, skipped: 34, gaps: 1, lastGapAt: "2030-01-02T03:04:05Z",
    badMessages: ["partition 1, offset 7: '<b>x</b>' is not a label"],
  };
  await alter(page, "**/v1/models/topics", (view) => ({ ...view, stalenessSeconds: 42, sources: [{ ...view.sources[0], ...stopped }] }));
  await sees("were gone before they were read, last at 2030-01-02");
  await sees("last known to be current 42 s ago");
  await panel("Sources").getByRole("row", { name: /stopped 1,200 .* 34/ }).waitFor();
  await page.getByText("The latest bad messages of clicks").click();
  await sees("offset 7: '<b>x</b>' is not a label");
  await hasNoMarkup();
  await fitsWidth();
  await shoot("sources");
  await press("Go on without them");
  await confirm("Go on");
  await sees("Accepted at");
  assert.equal((await model.read("/history")).actions.at(-1).action, "accept-feeds");
});
