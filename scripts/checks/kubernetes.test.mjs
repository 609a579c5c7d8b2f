// A real kube-apiserver judges the chart and k8s/. It has no nodes, so no pod runs.
import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { parse, parseAllDocuments, stringify } from "yaml";
import { eventually, freePort, run, start, work } from "./support.mjs";

const env = { ...process.env, KUBECONFIG: join(work, "kubeconfig") };
const kubectl = (args, input) => run("kubectl", ["--warnings-as-errors", `--cache-dir=${work}`, ...args], { env, input });
const helm = (...args) => run("helm", args, { env });
const values = (...pairs) => pairs.flatMap((pair) => ["--set", pair]);
const CLUSTER = values("mode=cluster", "replicaCount=3", "kafka.bootstrapServers=kafka:9092", "s3.bucket=b", "s3.existingSecret=s3");
const EXTRAS = values("ingress.host=ctr.example", "serviceMonitor.labels.release=p",
  ...["ingress", "networkPolicy", "serviceMonitor", "prometheusRule", "dashboard"].map((part) => `${part}.enabled=true`));

/** The operator's own definitions are not at hand, so these accept any content. */
const definition = (kind) => JSON.stringify({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `${kind.toLowerCase()}s.monitoring.coreos.com` },
  spec: {
    group: "monitoring.coreos.com",
    scope: "Namespaced",
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } } }],
  },
});

before(async () => {
  const [etcd, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const port = await freePort();
  writeFileSync(join(work, "accounts.key"), generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs1", format: "pem" }));
  writeFileSync(join(work, "tokens.csv"), "check,check,1,system:masters\n");
  writeFileSync(env.KUBECONFIG, JSON.stringify({
    "current-context": "local",
    contexts: [{ name: "local", context: { cluster: "local", user: "local", namespace: "strict" } }],
    clusters: [{ name: "local", cluster: { server: `https://127.0.0.1:${port}`, "certificate-authority": "certs/apiserver.crt" } }],
    users: [{ name: "local", user: { token: "check" } }],
  }), { mode: 0o600 });
  start("etcd", [`--listen-client-urls=${etcd}`, `--advertise-client-urls=${etcd}`, `--listen-peer-urls=${peer}`], { cwd: work });
  const server = start("kube-apiserver", [
    `--etcd-servers=${etcd}`, `--secure-port=${port}`, "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
    "--endpoint-reconciler-type=none", "--cert-dir=certs", "--token-auth-file=tokens.csv", "--service-cluster-ip-range=10.96.0.0/24",
    "--service-account-issuer=local", "--service-account-key-file=accounts.key", "--service-account-signing-key-file=accounts.key",
  ], { cwd: work });
  await eventually(() => kubectl(["get", "--raw", "/readyz"]), () => server.output);
  kubectl(["create", "namespace", "strict"]);
  kubectl(["label", "namespace", "strict", ...["enforce", "warn"].map((mode) => `pod-security.kubernetes.io/${mode}=restricted`)]);
  ["ServiceMonitor", "PrometheusRule"].forEach((kind) => kubectl(["apply", "-f", "-"], definition(kind)));
  await eventually(() => kubectl(["get", "servicemonitors,prometheusrules", "-o", "json"]));
});

/** The level is enforced on pods, and there is no controller here to make one. */
function admitPod(workload, change = () => {}) {
  const { spec } = JSON.parse(kubectl(["get", workload, "-o", "json"]));
  const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "trial" }, spec: spec.template.spec };
  pod.spec.volumes.push({ name: "data", persistentVolumeClaim: { claimName: "data" } });
  change(pod.spec);
  kubectl(["create", "--dry-run=server", "-f", "-"], JSON.stringify(pod));
}

for (const [mode, kind, settings] of [["standalone", "statefulset", []], ["cluster", "deployment", CLUSTER]]) {
  test(`${mode} mode installs under the restricted level, and an upgrade keeps its keys`, () => {
    helm("lint", "--strict", "helm", ...settings, ...EXTRAS);
    kubectl(["apply", "--dry-run=server", "--validate=strict", "-f", "-"], helm("template", mode, "helm", ...settings, ...EXTRAS));
    helm("install", mode, "helm", ...settings, ...EXTRAS);
    admitPod(`${kind}/${mode}-regretless`);
    const keys = () => kubectl(["get", "secret", `${mode}-regretless-keys`, "-o", "jsonpath={.data}"]);
    const first = keys();
    // No Job can finish here, so the hook has a test of its own.
    helm("upgrade", mode, "helm", ...settings, ...values("formatHook.enabled=false"));
    assert.equal(keys(), first);
  });
}

const matches = (selector, labels) => Object.entries(selector).every(([key, value]) => labels[key] === value);

test("an upgrade of a cluster waits for the hook, which may reach the pods and is not taken for one", async () => {
  const job = "job/hooked-regretless-format";
  const read = (name) => JSON.parse(kubectl(["get", name, "-o", "json"]));
  const policy = values("networkPolicy.enabled=true", "networkPolicy.clients[0].podSelector.matchLabels.app=bidder");
  // The first release's chart has no values for the hook, and --reuse-values does not add them.
  const older = join(work, "older-chart");
  cpSync("helm", older, { recursive: true });
  writeFileSync(join(older, "values.yaml"), stringify({ ...parse(readFileSync("helm/values.yaml", "utf8")), formatHook: undefined }));
  helm("install", "hooked", older, ...CLUSTER, ...policy, "--timeout=10s");
  assert.throws(() => read(job), /NotFound/);

  const upgrade = start("helm", ["upgrade", "hooked", "helm", "--reuse-values", "--timeout=60s"], { env });
  const { spec } = await eventually(() => read(job), () => upgrade.output, 60);
  admitPod(job);
  assert.ok(spec.activeDeadlineSeconds < 300, "it ends within Helm's default time-out");
  const { labels } = spec.template.metadata;
  const pods = read(`service/${new URL(spec.template.spec.containers[0].args.at(-1).replace("--server=", "")).hostname}`).spec;
  assert.deepEqual([pods.clusterIP, pods.publishNotReadyAddresses], ["None", true]);
  assert.ok(matches(pods.selector, read("deployment/hooked-regretless").spec.template.metadata.labels));
  assert.ok(!matches(pods.selector, labels));
  const admitted = read("networkpolicy/hooked-regretless").spec.ingress.filter((rule) => rule.ports[0].port === "http").flatMap((rule) => rule.from);
  assert.ok(admitted.some((peer) => matches(peer.podSelector.matchLabels, labels)));

  // This stands in for the Job controller.
  assert.match(helm("status", "hooked"), /pending-upgrade/);
  const now = new Date().toISOString();
  const conditions = ["SuccessCriteriaMet", "Complete"].map((type) => ({ type, status: "True" }));
  kubectl(["patch", job, "--subresource=status", "--type=merge", "-p", JSON.stringify({ status: { startTime: now, completionTime: now, succeeded: 1, conditions } })]);
  assert.equal((await upgrade.closed)[0], 0, upgrade.output);
});

test("there is no hook in standalone mode, with TLS, or when it is turned off", () => {
  const hasHook = (...settings) => parseAllDocuments(helm("template", "helm", ...settings)).some((it) => it.get("kind") === "Job");
  const property = (key, value) => values(`properties.${key.replaceAll(".", "\\.")}=${value}`);
  const tls = property("server.ssl.certificate", "/tls/tls.crt");
  assert.ok(hasHook(...CLUSTER) && hasHook(...CLUSTER, ...tls, ...property("server.ssl.enabled", false)));
  assert.ok(!hasHook());
  assert.ok(!hasHook(...CLUSTER, ...tls));
  assert.ok(!hasHook(...CLUSTER, ...values("formatHook.enabled=false")));
});

test("the temporary directory has space requested for it, and can be a volume of its own", () => {
  function pod(...settings) {
    const rendered = helm("template", "helm", ...settings);
    kubectl(["apply", "--dry-run=server", "--validate=strict", "-f", "-"], rendered);
    return parseAllDocuments(rendered).find((it) => it.get("kind") === "StatefulSet").toJS().spec.template.spec;
  }
  assert.ok(pod().containers[0].resources.requests["ephemeral-storage"]);
  assert.deepEqual(pod(...values("tmpVolume=null")).volumes, [{ name: "tmp", emptyDir: {} }]);
  assert.deepEqual(pod(...values("tmpVolume.persistentVolumeClaim.claimName=scratch")).volumes,
    [{ name: "tmp", persistentVolumeClaim: { claimName: "scratch" } }]);
});

test("k8s/ is accepted too, and the level does refuse a pod that runs as root", () => {
  kubectl(["apply", "--validate=strict", "-k", "k8s"]);
  admitPod("statefulset/regretless");
  assert.throws(() => admitPod("statefulset/regretless", (spec) => (spec.securityContext.runAsUser = 0)), /violates PodSecurity/);
});

test("the chart refuses what cannot work", () => {
  assert.throws(() => helm("template", "helm", ...values("replicaCount=2")), /Set mode=cluster/);
  assert.throws(() => helm("template", "helm", ...values("mode=cluster")), /kafka.bootstrapServers/);
  assert.throws(() => helm("template", "helm", ...values("replicas=2")), /replicas/);
  const kinds = parseAllDocuments(helm("template", "helm", ...CLUSTER)).map((it) => it.get("kind"));
  assert.ok(kinds.includes("HorizontalPodAutoscaler") && kinds.includes("PodDisruptionBudget") && !kinds.includes("StatefulSet"));
});

test("Compose accepts its file, which publishes on loopback alone", () => {
  const { services } = parse(run("docker-compose", ["--profile", "cluster", "config"]));
  assert.ok(services.kafka && services.grafana);
  assert.deepEqual([...new Set(Object.values(services).flatMap((it) => it.ports ?? []).map((port) => port.host_ip))], ["127.0.0.1"]);
});
