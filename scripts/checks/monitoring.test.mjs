// A real Prometheus scrapes the demo and a follower of it, and every query of the dashboard and the alerts is put to it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { eventually, freePort, regretless, run, start, work } from "./support.mjs";

const read = (path) => readFileSync(path, "utf8");
const alerts = parse(read("helm/files/alerts.yaml")).groups[0].rules;

test("every alert has a firing and a silent case, and a runbook entry", () => {
  run("promtool", ["test", "rules", "scripts/checks/alerts.test.yaml"]);
  assert.deepEqual(parse(read("scripts/checks/alerts.test.yaml")).tests.map((it) => it.name), alerts.map((it) => it.alert));
  alerts.forEach(({ alert }) => assert.ok(read("docs/runbook.md").includes(`## ${alert}\n`), alert));
  run("promtool", ["check", "config", "--syntax-only", "config/compose/prometheus.yml"]);
});

test("every panel shows its legend, and every query keeps to one namespace and release", () => {
  const { panels, templating } = JSON.parse(read("helm/files/dashboard.json"));
  assert.deepEqual(templating.list.map((it) => it.name), ["datasource", "namespace", "job", "model"]);
  for (const { title, options, targets } of panels.filter((it) => it.type !== "row")) {
    assert.ok(options.legend.showLegend, title);
    assert.ok(targets.every((it) => it.refId && it.legendFormat), title);
    const selectors = targets.flatMap((it) => it.expr.match(/(regretless|jvm)_\w+(\{.*?})?/g));
    selectors.forEach((it) => assert.ok(it.includes('{namespace=~"$namespace", job="$job"'), it));
  }
});

test("every query returns numbers from the demo and its follower", async () => {
  // A source has all its series even while nothing answers at its brokers' address.
  const demo = await regretless("demo", `--regretless.connections.idle.bootstrap-servers=127.0.0.1:${await freePort()}`).address();
  const sources = JSON.stringify({ sources: [{ connection: "idle", topic: "examples" }] });
  await eventually(async () => (await fetch(new URL("v1/models/ads", demo), { method: "PATCH", body: sources })).ok, () => "the demo's model");
  const follower = await regretless("serve", "--follow", demo).address();
  const address = `127.0.0.1:${await freePort()}`;
  const targets = [{ targets: [new URL(demo).host] }, { targets: [new URL(follower).host], labels: { tier: "follower" } }];
  const scrape = { job_name: "demo", metrics_path: "/actuator/prometheus", static_configs: targets };
  writeFileSync(join(work, "prometheus.yml"), JSON.stringify({ global: { scrape_interval: "1s" }, scrape_configs: [scrape] }));
  start("prometheus", ["--config.file=prometheus.yml", "--storage.tsdb.path=tsdb", `--web.listen-address=${address}`], { cwd: work });

  const panels = JSON.parse(read("helm/files/dashboard.json")).panels.flatMap((panel) => panel.targets ?? []);
  // With its thresholds taken away, an alert gives the figure that it watches.
  const queries = [...panels.map((it) => it.expr), ...alerts.map((it) => it.expr.replace(/(>|==) [\d.]+/g, ">= -Inf"))];
  assert.ok(queries.length > 40);
  async function hasNumbers(query, model) {
    const filled = query.replaceAll("$namespace", ".*").replaceAll("$job", "demo").replaceAll("$model", model).replaceAll("$__rate_interval", "30s");
    const answer = await (await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query: filled })}`)).json();
    return answer.data.result.some(({ value }) => Number.isFinite(Number(value[1])));
  }
  for (const query of queries) {
    await eventually(() => hasNumbers(query, query.includes("lifetime") ? "ads-ons" : "ads"), () => query, 90);
  }

  for (const target of [demo, follower]) {
    const own = (await (await fetch(`${target}/actuator/prometheus`)).text()).split("\n").filter((line) => line.includes("regretless_"));
    run("promtool", ["check", "metrics"], { input: `${own.join("\n")}\n` });
  }
});
