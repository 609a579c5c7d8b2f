// A model's settings, freezing it and deleting it.
import { call } from "./api.js";
import { confirmed } from "./dialogs.js";
import { element, paragraph, rebuild, section } from "./dom.js";
import { outcome } from "./outcome.js";

export function controlPanel(name, changed) {
  const { node, button } = outcome();
  const settings = element("pre");

  // Two buttons and not one that toggles, whose meaning another tab could change under the pointer.
  const switcher = (verb, consequence, done, route = verb.toLowerCase(), body = undefined) => button(verb, async () => {
    if (await confirmed(`${verb} ${name}?`, verb, [consequence])) {
      await call("POST", `${name}/${route}`, body);
      await changed();
      return paragraph(done);
    }
  }, "serving-only");

  const remove = button("Delete", async () => {
    if (await confirmed(`Delete ${name}?`, "Delete", ["Its log, history, challengers and snapshots go with it, and cannot be brought back."])) {
      await call("DELETE", name);
      location.hash = "";
    }
  }, "danger");

  function update({ model }) {
    const text = Object.entries(model.settings).map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join("\n");
    rebuild(settings, text, () => text);
  }

  const freeze = switcher("Freeze", "What comes meanwhile is scored, and not learned.", "It was frozen.");
  const unfreeze = switcher("Unfreeze", "It learns again from all that comes, good or bad.", "It was unfrozen.");
  const catchUp = switcher("Catch up", "It is unfrozen, and also learns what came while it was frozen, as far back as undo reaches.",
    "It is no longer frozen.", "unfreeze", { learn: true });
  return { node: section("Settings and control", settings, freeze, unfreeze, catchUp, remove, node), update };
}
