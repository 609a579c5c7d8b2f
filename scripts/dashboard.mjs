// Prints the Grafana dashboard. scripts/generate writes it to helm/files/dashboard.json.
import { VizLegendOptionsBuilder, VizTooltipOptionsBuilder } from "@grafana/grafana-foundation-sdk/common";
import { DashboardBuilder, DatasourceVariableBuilder, QueryVariableBuilder, RowBuilder } from "@grafana/grafana-foundation-sdk/dashboard";
import { DataqueryBuilder } from "@grafana/grafana-foundation-sdk/prometheus";
import { PanelBuilder } from "@grafana/grafana-foundation-sdk/timeseries";

const datasource = { type: "prometheus", uid: "${datasource}" };
// Outside Kubernetes there is no label "namespace", which the value for "All" matches too.
const namespace = 'namespace=~"$namespace"';
const release = `${namespace}, job="$job"`;
const series = (name, more = "") => `regretless_${name}{${release}, model="$model"${more && `, ${more}`}}`;
const rate = (name, more) => `rate(${series(name, more)}[$__rate_interval])`;

// Every replica learns every example, so what is learned takes the max over replicas. Requests take the sum.
const learned = (name) => `max(${rate(`${name}_total`)})`;
const [examples, clicks] = [learned("examples"), learned("clicks")];
const share = `(${clicks} / ${examples})`;
const constantLoss = `(-${share} * ln(${share}) - (1 - ${share}) * ln(1 - ${share}))`;
const loss = `${learned("log_loss")} / ${examples}`;
const byBin = (name) => `max by (bin) (${rate(`calibration_${name}_total`)})`;
const regret = (comparators) => ({ "{{comparator}}": `max by (comparator) (${series("regret", `comparator=~"${comparators}"`)})` });
const latency = (operation) => Object.fromEntries([50, 99, 99.9].map((percent) => [`p${percent} {{operation}}`,
  `histogram_quantile(${percent}/100, sum by (le, operation) (${rate("request_seconds_bucket", `operation=~"${operation}"`)}))`]));
const byValue = (name, more) => ({ "{{field}} {{value}}": `max by (field, value) (${series(name, more)})` });
const byTopic = (query) => `max by (topic) (${query})`;
const byArm = (name) => `max by (arm) (${series(`arm_${name}`)})`;
const delays = (within) => `max by (within) (${rate("click_delay_total", `within=~"${within}"`)})`;

/** Rows of panels. A panel is its title, its unit, and its queries by their legend. */
const ROWS = {
  Traffic: [
    ["Predictions and examples", "ops", { predictions: `sum(${rate("predictions_total")})`, examples, clicks }],
    ["Prediction latency", "s", latency("predict|infer")],
    ["Write latency", "s", latency("update|impressions|clicks")],
    ["Requests", "reqps", { "{{operation}}": `sum by (operation) (${rate("request_seconds_count")})` }],
    ["Errors", "reqps", {
      "{{reason}}": `sum by (reason) (${rate("rejected_total")})`, "undefined logits": `sum(${rate("undefined_logits_total")})`,
    }],
    ["Replicas", "short", { serving: `sum(${series("serving")})`, frozen: `sum(${series("frozen")})`, warm: `sum(${series("warm")})`,
      "{{fault}}": `sum by (fault) (${series("model_fault")})` }],
  ],
  Accuracy: [
    ["Log loss, in nats", "none", { model: loss, "constant rate": constantLoss }],
    ["Normalised entropy (under 1 beats the constant rate)", "none", { model: `${loss} / ${constantLoss}` }],
    ["Labels grouped (while 1, these figures mislead)", "none", { grouped: `max(${series("labels_grouped")})` }],
    ["Calibration (predicted over observed)", "none",
      { all: `${learned("predicted_clicks")} / ${clicks}`, "top tenth": `max(${series("top_calibration")})` }],
    ["Calibration by bin", "none", { "up to {{bin}}": `${byBin("predicted_clicks")} / (${byBin("clicks")} > 0)` }],
    ["Challengers: log loss less the serving learner's", "none",
      { "{{challenger}} {{estimate}}": `max by (challenger, estimate) (${series("challenger_difference")})` }],
    ["Interactions in use", "short", { "found crosses": `max(${series("found_crosses")})`,
      "factors (1 if active)": `max(${series("factors_active")})`, "tracks of recency": `max(${series("recency_tracks")})` }],
    ["Gain of interactions, in nats an example", "none", { "{{kind}}": `max by (kind) (${series("interaction_gain")})` }],
    ["Regret to the best constant rate", "short", regret("constant")],
    ["Window regret, with its interval", "short", regret("window_.*")],
    ["The regret window", "short", { examples: `max(${series("regret_window_examples")})`, radius: `max(${series("regret_window_radius")})` }],
    ["Lifetime regret (dense learners)", "short", regret("lifetime_.*|bound")],
  ],
  "Live test": [
    ["Earnings for each unit, less those of serving", "none", { "{{arm}} {{estimate}}": `max by (arm, estimate) (${series("arm_difference")})` }],
    ["Click rate by arm", "percentunit", { "{{arm}}": `${byArm("clicks")} / ${byArm("impressions")}` }],
    ["Shares, and split faults (1 while one holds)", "none", { "{{arm}}": byArm("share"), "{{arm}} fault": byArm("split_fault") }],
  ],
  "When and where": [
    ["Unusual minutes (1 while recent and not undone)", "none", { "{{kind}}": `max by (kind) (${series("anomaly_start_seconds")}) > bool 0` }],
    ["Segments: surprise, in nats", "none", byValue("segment_surprise")],
    ["Segments: recent click rate", "percentunit", byValue("segment_click_rate", 'of="recent"')],
    ["Flagged fields", "none", {
      all: `max(${series("fields_flagged")})`, "{{field}} {{status}}": `max by (field, status) (${series("field_fault")})`,
    }],
  ],
  "Click join": [
    ["Feed faults (1 while one holds)", "none", { "{{fault}}": `max by (fault) (${series("feed_fault")})` }],
    ["Impressions", "short", {
      pending: `max(${series("impressions_pending")})`, "held past their window": `max(${series("impressions_held")})`,
      "clicks missing": `max(${series("clicks_missing")})`,
    }],
    ["Clicks", "ops", {
      joined: learned("clicks_joined"), late: learned("clicks_late"), orphan: learned("clicks_orphan"),
      "impressions dropped": learned("impressions_withheld"), "repeated impressions": learned("impressions_repeated"),
      "non-clicks left out of the sample": learned("impressions_downsampled"),
    }],
    ["Share of clicks by delay", "percentunit", { "within {{within}} s": `${delays("10|60|300|600|3600")} / scalar(${delays(".Inf")})` }],
    ["Lag of the click feed", "s", { lag: `max(${series("clicks_lag_seconds")})` }],
    ["Share of clicks after the window, which is corrected for", "percentunit", { late: `max(${series("clicks_late_share")})` }],
    ["Followed for late clicks or conversions", "short", { impressions: `max(${series("impressions_followed")})` }],
    ["Part of the horizon that is not measured yet", "s", { unseen: `max(${series("delay_unseen_seconds")})` }],
    ["Conversions and clicks that teach nothing", "ops", {
      "after the horizon": learned("clicks_expired"), repeated: learned("clicks_repeated"), "missed from the parent": learned("impressions_missed"),
    }],
    ["Times ahead of the clock", "ops", { events: learned("future_times") }],
  ],
  Sources: [
    ["Source faults (1 while one holds)", "none", { "{{topic}} {{fault}}": `max by (topic, fault) (${series("source_fault")})` }],
    ["Messages", "ops", { "{{topic}}": byTopic(rate("source_messages_total")), "{{topic}} skipped": byTopic(rate("source_skipped_total")) }],
    ["Unread messages", "short", { "{{topic}}": byTopic(series("source_lag_messages")) }],
    ["Age of the oldest waiting message", "s", { "{{topic}}": byTopic(series("source_lag_seconds")) }],
    ["Messages that were deleted unread", "short", { "{{topic}}": byTopic(series("source_missed_total")) }],
  ],
  Followers: [
    ["Staleness", "s", {
      "{{instance}}": series("follower_staleness_seconds"),
      "oldest list of models": `max(regretless_follower_staleness_seconds{${release}, model=""})`,
    }],
    ["Weights sent", "Bps", { "{{instance}}": `sum by (instance) (${rate("weights_sent_bytes_total")})` }],
    ["Followers, libraries included", "short", { "polls under way": `sum(${series("followers")})` }],
    ["Predictions by followers", "ops", { "{{instance}}": rate("predictions_total", 'tier="follower"') }],
    ["Full copies and failed polls", "ops", {
      "copies sent": `sum(${rate("weights_copies_total")})`, "copies loaded": `sum(${rate("follower_copies_total")})`,
      "failed polls": `sum(${rate("follower_failures_total")})`,
    }],
    ["Memory of a copy", "bytes", { largest: `max(${series("follower_memory_bytes")})` }],
    ["Fields that the model has never learned", "short", { "{{instance}}": series("follower_unknown_fields") }],
  ],
  Storage: [
    ["Memory", "bytes", { used: `max(${series("memory_bytes")})`, "cap on tables": `max(${series("memory_cap_bytes")})` }],
    ["Features", "short", { held: `max(${series("features")})`, "evicted a second": learned("evictions") }],
    ["Heap", "bytes", { "{{instance}}": `sum by (instance) (jvm_memory_used_bytes{${release}, area="heap"})` }],
    ["Lag, in log records", "short", { "{{instance}}": series("log_lag_events") }],
    ["Time since known to be current", "s", { "{{instance}}": series("staleness_seconds") }],
    ["Cut off from Kafka (1 while unready for that)", "none", { "{{instance}}": `regretless_cut_off{${release}}` }],
    ["Cores that learning takes", "none", { "{{instance}}": rate("learning_cpu_seconds_total") }],
    ["Snapshot age", "s", { age: `min(${series("snapshot_age_seconds")})` }],
    ["Undos, rollbacks and uploads", "short", { "so far": `max(${series("restores")})` }],
    ["Format level", "none", {
      deployment: `max(regretless_format_level{${release}})`, "{{instance}} supports": `regretless_format_supported_level{${release}}`,
    }],
  ],
};

const variable = (name, query) => new QueryVariableBuilder(name).datasource(datasource).query(query).refresh(2).sort(1);
const dashboard = new DashboardBuilder("Regretless").uid("regretless").refresh("10s").tooltip(1).time({ from: "now-30m", to: "now" })
  .withVariable(new DatasourceVariableBuilder("datasource").type("prometheus"))
  .withVariable(variable("namespace", "label_values(regretless_serving, namespace)")
    .includeAll(true).allValue(".*").current({ text: "All", value: "$__all" }))
  .withVariable(variable("job", `label_values(regretless_serving{${namespace}}, job)`).label("release (job)"))
  .withVariable(variable("model", `label_values(regretless_serving{${release}}, model)`));

let id = 0;
for (const [row, panels] of Object.entries(ROWS)) {
  dashboard.withRow(new RowBuilder(row).id(++id));
  for (const [title, unit, queries] of panels) {
    const panel = new PanelBuilder().id(++id).title(title).unit(unit).datasource(datasource).span(8).height(8)
      // The SDK's own default hides the legend, though Grafana's shows it.
      .legend(new VizLegendOptionsBuilder().showLegend(true).displayMode("list").placement("bottom"))
      .tooltip(new VizTooltipOptionsBuilder().mode("multi").sort("desc"));
    Object.entries(queries).forEach(([legend, query], i) =>
      panel.withTarget(new DataqueryBuilder().refId(String.fromCharCode(65 + i)).expr(query).legendFormat(legend)));
    dashboard.withPanel(panel);
  }
}
console.log(JSON.stringify(dashboard.build(), null, 1));
