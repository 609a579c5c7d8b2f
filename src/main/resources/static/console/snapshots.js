// Taking, downloading and rolling back to snapshots.
import { call, download } from "./api.js";
import { confirmed } from "./dialogs.js";
import { element, hint, notice, paragraph, rebuild, scroller, section, table } from "./dom.js";
import { outcome } from "./outcome.js";
import { actionText } from "./periods.js";
import { latestAction } from "./readings.js";
import { count, counted, sentence, time } from "./text.js";

/** Listing asks the snapshot store, so it is done on only one poll in this many, and after each action. */
const POLLS_A_LISTING = 10;
const NAMED_ACTIONS = 8;
const KEEPING = "Only the newest few that were taken by hand, or before an action that replaced the learner, are kept (three by default), "
  + "and the limit on their size can end that sooner. Download one to keep it for good.";

const keeping = ({ keptUntil }) => (keptUntil ? `Kept until ${time(keptUntil)}` : "May be pruned at any time");

async function losses(name, { version, createdAt }) {
  const [model, history] = await Promise.all([call("GET", name), call("GET", `${name}/history?from=${createdAt}`).catch(() => null)]);
  const actions = (history?.actions ?? []).filter((it) => it.version > version);
  const newer = model.version - version;
  const left = actions.length - NAMED_ACTIONS;
  return [
    `All that it has learned since ${time(createdAt)} is lost${newer > 0 ? `: the last ${counted(newer, "version")}, up to ${count(model.version)}` : ""}.`,
    "Its learner, challengers, kinds and crosses go back too. Pending impressions and the feeds' settings stay.",
    actions.length && `Done since then: ${actions.slice(-NAMED_ACTIONS).map(actionText).join("; ")}${left > 0 ? `; and ${left} earlier` : ""}.`,
    actions.some((it) => it.action === "undo") && "Events from before the snapshot that were undone after it come back.",
    "Undo cannot reach back past a rollback. A snapshot of the present state is taken first.",
  ];
}

export function snapshotsPanel(name, changed) {
  const { node, button } = outcome();
  const list = scroller();
  let polls = 0;
  let seenAction;

  async function save({ id }) {
    const path = `${name}/snapshots/${id}`;
    let withRows = true;
    // The rows of pending impressions come from the log, which may be what is damaged.
    const file = await download(path).catch((error) => {
      withRows = false;
      return download(`${path}?rows=false`).catch(() => Promise.reject(error));
    });
    const href = URL.createObjectURL(file);
    element("a", { href, download: `${name}-${id}.snapshot` }).click();
    URL.revokeObjectURL(href);
    return withRows ? null : notice("It could be read only without its pending impressions, which a restored model will drop.");
  }

  async function rollBack(snapshot) {
    if (await confirmed(`Roll ${name} back to version ${count(snapshot.version)}?`, "Roll back", await losses(name, snapshot))) {
      await call("POST", `${name}/rollback`, { snapshot: snapshot.id }).finally(show);
      await changed();
      return paragraph(`Rolled back to the state of version ${count(snapshot.version)}.`);
    }
  }

  const row = (it) => [
    [paragraph(`${time(it.createdAt)}, version ${count(it.version)}`), hint(keeping(it))],
    element("div", {}, button("Download", () => save(it)), button("Roll back", () => rollBack(it), "danger serving-only")),
  ];

  async function show() {
    try {
      const kept = (await call("GET", `${name}/snapshots`)).reverse();
      rebuild(list, JSON.stringify(kept), () => kept.length ? table(["Taken", "Actions"], kept.map(row)) : hint("None yet."));
    } catch (error) {
      rebuild(list, error.message, () => hint(`They cannot be listed. ${sentence(error.message)}`));
    }
  }

  async function take() {
    const snapshot = await call("POST", `${name}/snapshots`);
    await show();
    return paragraph(`Took a snapshot of version ${count(snapshot.version)}. ${keeping(snapshot)}.`);
  }

  function update({ history }) {
    if (latestAction(history) !== seenAction) polls = 0;
    seenAction = latestAction(history);
    if (polls++ % POLLS_A_LISTING === 0) show();
  }

  return { node: section("Snapshots", hint(KEEPING), list, button("Take a snapshot", take, "serving-only"), node), update };
}
