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
const property = (key, value, under = "properties") => values(`${under}.${key.replaceAll(".", "\\.")}=${value}`);
const read = (name) => JSON.parse(kubectl(["get", name, "-o", "json"]));
const objects = (manifests) => parseAllDocuments(manifests).map((it) => it.toJS());
const FOLLOWERS = values("followers.enabled=true");
const CLUSTER = values("mode=cluster", "replicaCount=3", "kafka.bootstrapServers=kafka:9092", "s3.bucket=b", "s3.existingSecret=s3",
  "connections.events.bootstrapServers=events:9092", "connections.events.secretProperties.token.name=login", "connections.events.secretProperties.token.key=token");
const EXTRAS = values("ingress.host=ctr.example", "serviceMonitor.labels.release=p",
  ...["followers", "ingress", "networkPolicy", "serviceMonitor", "prometheusRule", "dashboard"].map((part) => `${part}.enabled=true`));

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
  const { spec } = read(workload);
  const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "trial" }, spec: spec.template.spec };
  for (const { metadata: { name } } of spec.volumeClaimTemplates ?? []) pod.spec.volumes.push({ name, persistentVolumeClaim: { claimName: name } });
  change(pod.spec);
  kubectl(["create", "--dry-run=server", "-f", "-"], JSON.stringify(pod));
}

for (const [mode, kind, settings] of [["standalone", "statefulset", []], ["cluster", "deployment", CLUSTER]]) {
  test(`${mode} mode installs with followers under the restricted level, and an upgrade keeps its keys`, () => {
    helm("lint", "--strict", "helm", ...settings, ...EXTRAS);
    kubectl(["apply", "--dry-run=server", "--validate=strict", "-f", "-"], helm("template", mode, "helm", ...settings, ...EXTRAS));
    helm("install", mode, "helm", ...settings, ...EXTRAS);
    admitPod(`${kind}/${mode}-regretless`);
    admitPod(`deployment/${mode}-regretless-follower`);
    const keys = () => kubectl(["get", "secret", `${mode}-regretless-keys`, "-o", "jsonpath={.data}"]);
    const first = keys();
    // No Job can finish here, so the hook has a test of its own.
    helm("upgrade", mode, "helm", ...settings, ...values("formatHook.enabled=false"));
    assert.equal(keys(), first);
  });
}

const matches = (selector, labels) => Object.entries(selector).every(([key, value]) => labels[key] === value);

const selects = ({ matchLabels = {}, matchExpressions = [] }, labels) =>
  matches(matchLabels, labels) && matchExpressions.every(({ key, values: allowed }) => allowed.includes(labels[key]));

/** The first release's chart has no follow key, and no values for the hook or followers. --reuse-values does not add them. */
function olderChart() {
  const older = join(work, "older-chart");
  cpSync("helm", older, { recursive: true });
  const defaults = parse(readFileSync("helm/values.yaml", "utf8"));
  writeFileSync(join(older, "values.yaml"), stringify({ ...defaults, formatHook: undefined, followers: undefined }));
  writeFileSync(join(older, "templates/access.yaml"), readFileSync("helm/templates/access.yaml", "utf8")
    .replace(' "follow" "admin" "metrics"', ' "admin"'));
  return older;
}

test("an upgrade of a cluster waits for the hook, which may reach the pods and is not taken for one", async () => {
  const job = "job/hooked-regretless-format";
  const policy = values("networkPolicy.enabled=true", "networkPolicy.clients[0].podSelector.matchLabels.app=bidder");
  helm("install", "hooked", olderChart(), ...CLUSTER, ...policy, "--timeout=10s");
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
  const tls = property("server.ssl.certificate", "/tls/tls.crt");
  assert.ok(hasHook(...CLUSTER) && hasHook(...CLUSTER, ...tls, ...property("server.ssl.enabled", false)));
  assert.ok(!hasHook());
  assert.ok(!hasHook(...CLUSTER, ...tls));
  assert.ok(!hasHook(...CLUSTER, ...values("formatHook.enabled=false")));
});

test("followers can be added to an older release, which keeps its keys and gains two", () => {
  helm("install", "older", olderChart());
  const first = read("secret/older-regretless-keys").data;
  helm("upgrade", "older", "helm", "--reuse-values", ...FOLLOWERS);
  const { follow, metrics, ...kept } = read("secret/older-regretless-keys").data;
  assert.deepEqual(kept, first);
  assert.deepEqual([atob(follow).length, atob(metrics).length], [40, 40]);
  const withoutKeys = (manifests) => objects(manifests).filter((it) => it.kind !== "Secret");
  assert.deepEqual(withoutKeys(helm("get", "manifest", "older")), withoutKeys(helm("template", "older", "helm", ...FOLLOWERS)),
    "the defaults in the templates are those of values.yaml");
});

test("followers are selected apart from the service, may reach it, and are scraped in its job", () => {
  const release = "a".repeat(53);
  const rendered = helm("template", release, "helm", ...CLUSTER, ...EXTRAS, ...values("networkPolicy.clients[0].podSelector.matchLabels.app=bidder"));
  kubectl(["apply", "--dry-run=server", "--validate=strict", "-f", "-"], rendered);
  const all = objects(rendered);
  const tierOf = (it) => (it.metadata.name.includes("-follower") ? "followers" : "service");
  const each = (tier, kind) => all.filter((it) => it.kind === kind && tierOf(it) === tier);
  const one = (tier, kind) => each(tier, kind)[0] ?? assert.fail(`no ${kind} for the ${tier}`);
  const labels = (tier) => one(tier, "Deployment").spec.template.metadata.labels;
  const admits = (tier, port, peer) => one(tier, "NetworkPolicy").spec.ingress
    .some((rule) => rule.ports[0].port === port && rule.from.some((it) => selects(it.podSelector ?? {}, peer)));

  for (const [tier, other] of [["service", "followers"], ["followers", "service"]]) {
    for (const { kind, spec } of [...each(tier, "Service"), ...["Deployment", "PodDisruptionBudget", "NetworkPolicy"].map((it) => one(tier, it))]) {
      const selector = kind === "Service" ? spec.selector : (spec.selector ?? spec.podSelector).matchLabels;
      assert.deepEqual([matches(selector, labels(tier)), matches(selector, labels(other))], [true, false], `${kind} of the ${tier}`);
    }
    assert.equal(one(tier, "HorizontalPodAutoscaler").spec.scaleTargetRef.name, one(tier, "Deployment").metadata.name);
    assert.ok(admits(tier, "http", { app: "bidder" }) && !admits(tier, "http", { app: "other" }) && admits(tier, "management", {}), tier);

    const { selector, jobLabel, endpoints: [{ port, relabelings }] } = one(tier, "ServiceMonitor").spec;
    const scraped = all.filter((it) => it.kind === "Service" && matches(selector.matchLabels, it.metadata.labels) && it.spec.ports[0].name === port);
    assert.deepEqual(scraped.map((it) => [tierOf(it), it.metadata.labels[jobLabel]]), [[tier, release]]);
    assert.deepEqual(relabelings?.map((it) => [it.targetLabel, it.replacement]), tier === "followers" ? [["tier", "follower"]] : undefined);
  }
  assert.ok(admits("service", "http", labels("followers")));
  assert.equal(one("service", "Ingress").metadata.annotations["nginx.ingress.kubernetes.io/proxy-body-size"], "0");
  assert.deepEqual(["service", "followers"].map((tier) => admits(tier, "http", { "app.kubernetes.io/name": "ingress-nginx" })), [true, false]);
  assert.ok(one("service", "PrometheusRule").spec.groups[0].rules.find((it) => it.alert === "RegretlessNotScraped").expr.includes(`job="${release}"`));
});

test("the autoscaler's target leaves room for learning, unless the pod could not reach it", () => {
  const targets = (...settings) => objects(helm("template", "helm", ...CLUSTER, ...FOLLOWERS, ...values(...settings)))
    .filter((it) => it.kind === "HorizontalPodAutoscaler").map(({ spec: { metrics: [{ resource, type }] } }) => Object.values(resource?.target ?? [type]).at(-1));
  assert.deepEqual(targets(), ["1700m", 70]);
  assert.deepEqual(targets("autoscaling.learningCpu=250m", "resources.requests.cpu=1.5"), ["1300m", 70]);
  assert.deepEqual(targets("resources.limits.cpu=1500m"), [70, 70]);
  assert.deepEqual(targets("autoscaling.metrics[0].type=Pods"), ["Pods", 70]);
});

test("the only replica can be evicted while it is not ready", () => {
  const { metadata: { labels }, spec } = read("deployment/cluster-regretless").spec.template;
  kubectl(["create", "-f", "-"], JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name: "unready", labels }, spec }));
  // These stand in for the kubelet and the budget's controller.
  const report = (name, status) => kubectl(["patch", name, "--subresource=status", "--type=merge", "-p", JSON.stringify({ status })]);
  report("pod/unready", { phase: "Running", conditions: [{ type: "Ready", status: "False" }] });
  report("pdb/cluster-regretless", { observedGeneration: read("pdb/cluster-regretless").metadata.generation, expectedPods: 1, desiredHealthy: 0, currentHealthy: 0, disruptionsAllowed: 0 });
  kubectl(["create", "--raw", "/api/v1/namespaces/strict/pods/unready/eviction", "-f", "-"], JSON.stringify({ apiVersion: "policy/v1", kind: "Eviction", metadata: { name: "unready" } }));
  assert.throws(() => read("pod/unready"), /NotFound/);
});

const followerPod = (...settings) => objects(helm("template", "ctr", "helm", ...FOLLOWERS, ...settings))
  .find((it) => it.kind === "Deployment" && it.metadata.name === "ctr-regretless-follower").spec.template.spec;

test("followers take the service's settings, but for its storage and what they set themselves", () => {
  const shared = [...CLUSTER, ...property("regretless.limits.candidates", 9), ...property("regretless.snapshots.keep", 4),
    ...values("service.port=80", "nodeSelector.pool=ctr", "affinity.nodeAffinity.a=b", "affinity.podAntiAffinity.a=b")];
  const taken = followerPod(...shared);
  const { args, env } = taken.containers[0];
  assert.deepEqual(args.filter((it) => /^--(follow|regretless)/.test(it)), ["--follow=http://ctr-regretless.strict.svc:80",
    "--regretless.data-dir=/data", "--regretless.drain=5s", "--regretless.limits.candidates=9"]);
  assert.deepEqual(env.filter((it) => it.name.includes("S3")), []);
  assert.deepEqual([taken.nodeSelector, Object.keys(taken.affinity)], [{ pool: "ctr" }, ["nodeAffinity"]]);

  const own = followerPod(...shared, ...property("regretless.limits.candidates", 7, "followers.properties"),
    ...values("followers.url=https://ctr.example", "followers.nodeSelector.zone=edge", "followers.dataVolume.emptyDir.medium=Memory"));
  assert.deepEqual(own.containers[0].args.filter((it) => /^--follow|limits/.test(it)), ["--follow=https://ctr.example", "--regretless.limits.candidates=7"]);
  assert.deepEqual([own.nodeSelector, own.volumes.at(-1)], [{ zone: "edge" }, { name: "data", emptyDir: { medium: "Memory" } }]);
});

test("a Secret of one's own must have a follow key, unless followers get one elsewhere or need none", () => {
  kubectl(["create", "secret", "generic", "own", "--from-literal=admin=a"]);
  const own = ["--dry-run=server", ...values("auth.existingSecret=own")];
  const presented = (...settings) => followerPod(...own, ...settings).containers[0].env
    .filter((it) => it.name === "REGRETLESS_KEY").map((it) => it.value ?? it.valueFrom.secretKeyRef);
  assert.throws(() => presented(), /Add the entry follow to the Secret own/);
  assert.deepEqual(presented(...values("followers.extraEnv[0].name=REGRETLESS_KEY", "followers.extraEnv[0].value=k")), ["k"]);
  assert.deepEqual(presented(...property("regretless.auth.required", false)), [{ name: "own", key: "follow", optional: true }]);
  kubectl(["patch", "secret", "own", "-p", '{"stringData": {"follow": "f"}}']);
  assert.deepEqual(presented(), [{ name: "own", key: "follow", optional: false }]);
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
  assert.throws(() => helm("template", "helm", ...values("followers.autoscaling.minReplicas=2")), /minReplicas/);
  const kinds = parseAllDocuments(helm("template", "helm", ...CLUSTER)).map((it) => it.get("kind"));
  assert.ok(kinds.includes("HorizontalPodAutoscaler") && kinds.includes("PodDisruptionBudget") && !kinds.includes("StatefulSet"));
});

test("a connection's secret reaches the service's pods alone", () => {
  const pods = objects(helm("template", "helm", ...CLUSTER, ...FOLLOWERS)).filter((it) => it.kind === "Deployment");
  assert.deepEqual(pods.map((it) => [it.metadata.name, /events|login/.test(JSON.stringify(it))]).sort(),
    [["release-name-regretless", true], ["release-name-regretless-follower", false]]);
  assert.throws(() => helm("template", "helm", ...values("connections.events.brokers=b")), /bootstrapServers/);
});

test("Compose accepts its file, which publishes on loopback alone", () => {
  const { services } = parse(run("docker-compose", ["--profile", "cluster", "config"]));
  assert.ok(services.kafka && services.grafana);
  assert.deepEqual([...new Set(Object.values(services).flatMap((it) => it.ports ?? []).map((port) => port.host_ip))], ["127.0.0.1"]);
});
