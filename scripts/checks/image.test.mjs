// With no Docker engine: follows the Dockerfile's steps in plain directories, and runs its entry point with the
// arguments and environment that the chart and Compose would give it. Only addresses and paths are changed.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { parse, parseAllDocuments } from "yaml";
import { buildImage, java } from "./dockerfile.mjs";
import { atEnd, eventually, freePort, run, start, work } from "./support.mjs";

const cluster = (command, ...more) => run("scripts/cluster", [join(work, "cluster"), command, ...more]);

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

async function servesAsThePodWould(...values) {
  const manifests = parseAllDocuments(run("helm", ["template", "helm", ...values.flatMap((pair) => ["--set", pair])])).map((it) => it.toJS());
  const spec = manifests.find((it) => it.spec?.template).spec.template.spec.containers[0];
  const secrets = { ...manifests.find((it) => it.kind === "Secret").data, accessKey: btoa("local"), secretKey: btoa("local") };
  const env = spec.env.map(({ name, valueFrom }) => [name, atob(secrets[valueFrom.secretKeyRef.key])]);
  const { address, management, service } = await container(spec.args, Object.fromEntries(env));
  for (const probe of [spec.startupProbe, spec.livenessProbe, spec.readinessProbe]) {
    assert.equal((await fetch(management + probe.httpGet.path)).status, 200);
  }
  const call = (role, method, path, body) =>
    fetch(`${address}/v1/models/m${path}`, { method, body, headers: { Authorization: `Bearer ${atob(secrets[role])}` } });
  assert.equal((await call("update", "PUT", "", "{}")).status, 403);
  assert.equal((await call("admin", "PUT", "", "{}")).status, 201);
  assert.equal((await call("update", "POST", "/update", '{"features": {"a": "b"}, "label": 1}')).status, 200);
  assert.ok((await (await call("predict", "POST", "/predict", '{"features": {"a": "b"}}')).json()).probability > 0.5);
  assert.equal((await call("admin", "POST", "/snapshots")).status, 200);
  assert.match(await (await fetch(`${management}/actuator/prometheus`)).text(), /regretless_predictions_total\{model="m"\} 1/);
  await service.stop();
}

test("the chart's standalone pod serves a prediction", () => servesAsThePodWould());

test("the chart's cluster pod serves a prediction", async () => {
  cluster("start", "kafka");
  cluster("start", "s3");
  await servesAsThePodWould("mode=cluster", "kafka.bootstrapServers=127.0.0.1:19092", "kafka.replicas=1",
    "s3.bucket=snapshots", "s3.endpoint=http://127.0.0.1:19333", "s3.existingSecret=s3");
});

test("Compose's demo runs, and its traffic reaches a replica", async () => {
  const { regretless, replica, traffic } = parse(readFileSync("docker-compose.yml", "utf8")).services;
  const learns = (address) => eventually(async () => (await (await fetch(`${address}/v1/models/ads-ons`)).json()).examples > 0);
  const demo = await container(regretless.command, regretless.environment);
  await learns(demo.address);
  await demo.service.stop();
  const { address } = await container(["serve"], {
    ...replica.environment, REGRETLESS_KAFKA_BOOTSTRAPSERVERS: "127.0.0.1:19092", REGRETLESS_S3_ENDPOINT: "http://127.0.0.1:19333",
  });
  await container(traffic.command.map((word) => word.replace("http://replica:8080", address)), {});
  await learns(address);
});

test("TLS comes from Spring's settings", async () => {
  const [key, certificate] = [join(work, "tls.key"), join(work, "tls.crt")];
  run("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=local", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]);
  const { address } = await container(["serve", `--server.ssl.certificate=${certificate}`, `--server.ssl.certificate-private-key=${key}`], {});
  assert.match(address, /^https:/);
  assert.equal(run("curl", ["-sf", "--cacert", certificate, `${address}/v1/models`]), "[]");
});
