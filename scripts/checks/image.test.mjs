// With no Docker engine: follows the Dockerfile's steps in plain directories, and runs its entry point with the
// arguments and environment that the chart and Compose would give it. Only addresses and paths are changed.
import assert from "node:assert/strict";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { parseAllDocuments } from "yaml";
import { composeUp } from "./compose.mjs";
import { buildImage, java } from "./dockerfile.mjs";
import { atEnd, eventually, freePort, run, start, work } from "./support.mjs";

const cluster = (command, ...more) => run("scripts/cluster", [join(work, "cluster"), command, ...more]);

const LOGIN = 'org.apache.kafka.common.security.plain.PlainLoginModule required username="regretless" password="local";';

let image;
before(() => void (image = buildImage()));
atEnd(() => {
  cluster("down");
  assert.throws(() => run("pgrep", ["-f", join(work, "cluster")]), { status: 1 }, "the broker or S3 is still running");
});

async function container(args, environment) {
  const ports = { 8080: await freePort(), 8081: await freePort() };
  const data = mkdtempSync(join(work, "data"));
  const local = (text) => text.replace("0.0.0.0", "127.0.0.1").replace(/\/data$/, data).replace(/808[01]$/, (port) => ports[port]);
  const env = Object.entries({ SERVER_PORT: "8080", ...image.env, ...environment }).map(([name, value]) => [name, local(value)]);
  const [program, ...options] = image.entryPoint;
  const service = start(program, [...options, ...args.map(local)], { cwd: image.cwd, env: { ...java, ...Object.fromEntries(env) } });
  return { address: await service.address(), management: `http://127.0.0.1:${ports[8081]}`, service };
}

function render(values) {
  const manifests = parseAllDocuments(run("helm", ["template", "helm", ...values.flatMap((pair) => ["--set", pair])])).map((it) => it.toJS());
  const secrets = { ...manifests.find((it) => it.kind === "Secret").data, accessKey: btoa("local"), secretKey: btoa("local"), jaas: btoa(LOGIN) };
  return { manifests, secrets };
}

/** Starts the container of the workload with that name, and asks its probes. `change` may alter its arguments. */
async function pod({ manifests, secrets }, workload, change = (text) => text) {
  const spec = manifests.find((it) => it.spec?.template && it.metadata.name === workload).spec.template.spec.containers[0];
  const env = spec.env.map(({ name, value, valueFrom }) => [name, value ?? atob(secrets[valueFrom.secretKeyRef.key])]);
  const started = await container(spec.args.map(change), Object.fromEntries(env));
  for (const probe of [spec.startupProbe, spec.livenessProbe, spec.readinessProbe]) {
    assert.equal((await fetch(started.management + probe.httpGet.path)).status, 200);
  }
  return started;
}

async function servesAsThePodWould(...values) {
  const { manifests, secrets } = render([...values, "serviceMonitor.enabled=true"]);
  const { address, management, service } = await pod({ manifests, secrets }, "release-name-regretless");
  const call = (role, method, path, body) =>
    fetch(`${address}/v1/models/m${path}`, { method, body, headers: { Authorization: `Bearer ${atob(secrets[role])}` } });
  assert.equal((await call("update", "PUT", "", "{}")).status, 403);
  assert.equal((await call("admin", "PUT", "", "{}")).status, 201);
  assert.equal((await call("update", "POST", "/update", '{"features": {"a": "b"}, "label": 1}')).status, 200);
  assert.ok((await (await call("predict", "POST", "/predict", '{"features": {"a": "b"}}')).json()).probability > 0.01);
  assert.equal((await call("admin", "POST", "/snapshots")).status, 200);
  const { credentials } = manifests.find((it) => it.kind === "ServiceMonitor").spec.endpoints[0].authorization;
  const scrape = (headers) => fetch(`${management}/actuator/prometheus`, { headers });
  assert.equal((await scrape({})).status, 401);
  const scraped = await scrape({ Authorization: `Bearer ${atob(secrets[credentials.key])}` });
  assert.match(await scraped.text(), /regretless_predictions_total\{model="m"\} 1/);
  if (values.includes("mode=cluster")) {
    assert.equal((await call("admin", "PATCH", "", '{"sources": [{"connection": "ad-events", "topic": "none"}]}')).status, 200);
    const status = async () => (await (await call("predict", "GET", "")).json()).status;
    await eventually(async () => (await status()) === "source-missing-topic", () => "the brokers to take the connection's login");
  }
  const hook = manifests.find((it) => it.kind === "Job");
  assert.equal(Boolean(hook), values.includes("mode=cluster"));
  if (hook) runHook(hook.spec.template.spec.containers[0], new URL(address).port, secrets);
  await service.stop();
}

/** A hosts file stands for the headless Service, and the admin entry has two keys, as it does during a rotation. */
function runHook({ args, env: [{ name, valueFrom }] }, port, secrets) {
  const hosts = join(work, "hosts");
  writeFileSync(hosts, "127.0.0.1 release-name-regretless-pods\n");
  const [program, ...options] = image.entryPoint;
  const local = args.map((text) => text.replace(/:8080$/, `:${port}`));
  const env = { ...java, [name]: `${atob(secrets[valueFrom.secretKeyRef.key])},next\n` };
  const output = run(program, [`-Djdk.net.hosts.file=${hosts}`, "-XX:MaxRAM=256m", ...options, ...local], { cwd: image.cwd, env, timeout: 60_000 });
  assert.match(output, /is at format level \d/);
}

test("the chart's standalone pod serves a prediction", () => servesAsThePodWould());

test("the chart's cluster pod serves a prediction, logs in to a connection with its secret, and its hook reaches that pod", async () => {
  cluster("start", "kafka");
  cluster("start", "s3");
  await servesAsThePodWould("mode=cluster", "kafka.bootstrapServers=127.0.0.1:19092", "kafka.replicas=1",
    "s3.bucket=snapshots", "s3.endpoint=http://127.0.0.1:19333", "s3.existingSecret=s3",
    ...["bootstrapServers=127.0.0.1:19094", "properties.security\\.protocol=SASL_PLAINTEXT", "properties.sasl\\.mechanism=PLAIN",
      "secretProperties.sasl\\.jaas\\.config.name=login", "secretProperties.sasl\\.jaas\\.config.key=jaas"].map((it) => `connections.ad-events.${it}`));
});

test("Compose's services run together, each with its own arguments and environment", async (t) => {
  const { published, until, rerun, down } = await composeUp("cluster", image);
  t.after(down);
  const get = async (url) => (await fetch(url)).json();
  const learns = (address) => until(`${address} to learn`, async () => (await get(`${address}/v1/models/ads-ons`)).examples > 0);
  await learns(published(8080));
  await until("the follower to predict", async () =>
    (await fetch(`${published(8084)}/v1/models/ads/predict`, { method: "POST", body: '{"features": {"a": "b"}}' })).ok);
  const replicas = [8081, 8082, 8083].map(published);
  for (const replica of replicas) await learns(replica);
  await until("the replicas to join clicks from their topics", async () => {
    const { sources, join: { joined }, examples } = await get(`${replicas[2]}/v1/models/ads`);
    return sources.length === 2 && sources.every((it) => it.messages > 0 && it.skipped === 0) && joined > 0 && examples > 10_000;
  });

  const taken = await fetch(`${replicas[1]}/v1/models/ads/snapshots`, { method: "POST" });
  assert.equal(taken.status, 200, await taken.text());
  await until("another replica to find the snapshot in S3", async () => (await get(`${replicas[2]}/v1/models/ads/snapshots`)).length > 0);
  assert.equal(await rerun("bucket"), 0, "a second `up` finds the bucket there already");

  const prometheus = `${published(9090)}/api/v1`;
  await until("Prometheus to scrape the demo, its follower and every replica", async () => {
    const { data } = await get(`${prometheus}/query?query=regretless_predictions_total`);
    const scraped = (address) => data.result.find(({ metric }) => `http://${metric.instance}` === address)?.metric;
    const [demo, follower] = [8080, 8084].map(published).map(scraped);
    return demo && replicas.every(scraped) && follower?.job === demo.job && follower.tier === "follower";
  });
  assert.notEqual((await get(`${prometheus}/rules`)).data.groups.length, 0, "Prometheus has loaded the alerts");
});

test("TLS comes from Spring's settings, and the chart's follower follows such a service under its context path", async () => {
  const [key, certificate, trusted, hosts] = ["tls.key", "tls.crt", "trusted.p12", "follower-hosts"].map((name) => join(work, name));
  const host = "release-name-regretless.default.svc";
  run("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=local", "-addext", `subjectAltName=IP:127.0.0.1,DNS:${host}`, "-keyout", key, "-out", certificate]);
  run("keytool", ["-importcert", "-noprompt", "-file", certificate, "-keystore", trusted, "-storepass", "changeit"], { env: java });
  writeFileSync(hosts, `127.0.0.1 ${host}\n`);
  const properties = {
    "server.ssl.certificate": certificate, "server.ssl.certificate-private-key": key, "server.servlet.context-path": "/ctr",
    "regretless.snapshots.keep": 4,
  };
  const options = `"-Djavax.net.ssl.trustStore=${trusted}" -Djavax.net.ssl.trustStorePassword=changeit "-Djdk.net.hosts.file=${hosts}"`;
  const chart = render(["followers.enabled=true", "followers.extraEnv[0].name=JAVA_TOOL_OPTIONS", `followers.extraEnv[0].value=${options}`,
    ...Object.entries(properties).map(([name, value]) => `properties.${name.replaceAll(".", "\\.")}=${value}`)]);
  const call = ({ address }, role, method, path, body) => JSON.parse(run("curl", ["-sS", "--fail-with-body", "--cacert", certificate, "-X", method,
    "-H", `Authorization: Bearer ${atob(chart.secrets[role])}`, "--json", body, `${new URL(address).origin}/ctr/v1/models/m${path}`]));
  const predict = (server) => call(server, "predict", "POST", "/predict", '{"features": {"a": "b"}}').probability;

  const service = await pod(chart, "release-name-regretless");
  call(service, "admin", "PUT", "", '{"priorRate": 0.5}');
  call(service, "update", "POST", "/update", '{"features": {"a": "b"}, "label": 1}');
  const follower = await pod(chart, "release-name-regretless-follower", (text) => text.replace(":8080/", `:${new URL(service.address).port}/`));
  [service, follower].forEach(({ address }) => assert.match(address, /^https:/));
  assert.ok(predict(service) > 0.5);
  assert.equal(predict(follower), predict(service));
});
