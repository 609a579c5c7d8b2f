// The ways back: snapshots, rollback, undo, freezing and deletion.
import { call } from "./api.js";
import { confirmed, count, element, figure, hint, labelled, outcome, rebuild, section, submit, table } from "./dom.js";

/** Listing asks the snapshot store, so it is done on only one poll in this many. */
const POLLS_A_LISTING = 10;

export function snapshotsPanel(name, changed) {
  const { node, button } = outcome();
  const list = element("div");
  let polls = 0;

  async function download({ id }) {
    const href = URL.createObjectURL(await call("GET", `${name}/snapshots/${id}`));
    element("a", { href, download: `${name}-${id}.snapshot` }).click();
    URL.revokeObjectURL(href);
  }

  async function rollBack({ id, version }) {
    if (await confirmed(`Roll ${name} back to version ${count(version)}? All that it has learned since is dropped.`, "Roll back")) {
      await call("POST", `${name}/rollback`, { snapshot: id });
      await Promise.all([changed(), show()]);
      return element("p", {}, `Rolled back to the state of version ${count(version)}.`);
    }
  }

  const row = (it) => [
    `${new Date(it.createdAt).toLocaleString()}, version ${count(it.version)}`,
    element("div", {}, button("Download", () => download(it)), button("Roll back", () => rollBack(it), "danger")),
  ];

  async function show() {
    try {
      const kept = (await call("GET", `${name}/snapshots`)).reverse();
      rebuild(list, kept.map((it) => it.id).join(), () => kept.length ? table(["Taken", "Actions"], kept.map(row)) : hint("None yet."));
    } catch (error) {
      rebuild(list, error.message, () => hint(`They cannot be listed: ${error.message}`));
    }
  }

  const take = button("Take a snapshot", () => call("POST", `${name}/snapshots`).then(show));
  return { node: section("Snapshots", list, take, node), update: () => void (polls++ % POLLS_A_LISTING === 0 && show()) };
}

export function undoPanel(name, changed) {
  const { node, form, button } = outcome();

  async function undo(range, events) {
    if (await confirmed(`Rebuild ${name} without these ${count(events)} events? They cannot be brought back.`, "Undo")) {
      const done = await call("POST", `${name}/undo`, range);
      await changed();
      return element("p", {}, `Took out ${count(done.events)} events.`);
    }
  }

  async function dryRun({ start, end }) {
    const byVersion = [start, end].every((it) => /^\d+$/.test(it.value.trim()));
    const time = ({ value }) => new Date(value).toJSON() ?? value;
    const range = byVersion ? { afterVersion: +start.value, throughVersion: +end.value } : { from: time(start), to: time(end) };
    const { events, recent } = await call("POST", `${name}/undo`, { ...range, dryRun: true });
    const losses = `On ${count(recent.examples)} recent examples the log loss is ${figure(recent.with)} with them and ${figure(recent.without)} without.`;
    return events
      ? [element("p", {}, `${count(events)} events would go. ${losses}`), button("Undo them", () => undo(range, events), "danger")]
      : hint("There are no events in that range.");
  }

  const fields = form(dryRun,
    labelled("After version, or from time", element("input", { name: "start", required: true, placeholder: "1200, or 2030-01-31 14:00" })),
    labelled("Through version, or to time", element("input", { name: "end", required: true })),
    submit("Dry run"));
  return { node: section("Undo", hint("Forget a range of events, and keep all that came after."), fields, node) };
}

export function controlPanel(name, changed) {
  const { node, button } = outcome();
  const settings = element("pre");
  let frozen = false;

  const freeze = button("Freeze", async () => {
    if (frozen || (await confirmed(`Freeze ${name}? What comes meanwhile is scored, and never learned.`, "Freeze"))) {
      await call("POST", `${name}/${frozen ? "unfreeze" : "freeze"}`);
      await changed();
    }
  });

  const remove = button("Delete", async () => {
    if (await confirmed(`Delete ${name}, with its log and snapshots?`, "Delete")) {
      await call("DELETE", name);
      location.hash = "";
    }
  }, "danger");

  function update(model) {
    frozen = model.frozen;
    freeze.textContent = frozen ? "Unfreeze" : "Freeze";
    const text = Object.entries(model.settings).map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join("\n");
    rebuild(settings, text, () => text);
  }

  return { node: section("Settings and control", settings, freeze, remove, node), update };
}
