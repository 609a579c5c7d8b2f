// Running what a user asks for, and showing how it went.
import { element, failure, plainButton } from "./dom.js";
import { needs } from "./roles.js";

/** What a result is about: the model and its latest action. */
let subject;
const shown = new Set();

/** Takes away the results of earlier actions once another has come, since they may no longer be true. */
export function setSubject(present) {
  if (present !== subject) {
    shown.forEach((node) => node.replaceChildren());
    shown.clear();
  }
  subject = present;
}

/**
 * A place for the result of a panel's actions, which need a role. The panel is busy while one runs, and its error shows
 * if it fails.
 */
export function outcome(role = "admin") {
  const node = element("div", { role: "status" });
  async function run(work) {
    const panel = node.parentElement;
    if (panel.ariaBusy === "true") return;
    panel.ariaBusy = "true";
    try {
      node.replaceChildren(...[(await work()) ?? []].flat().filter(Boolean));
    } catch (error) {
      node.replaceChildren(failure(error.message));
    } finally {
      panel.ariaBusy = "false";
      shown.add(node);
    }
  }
  const button = (text, work, className) => needs(role, plainButton(text, () => run(work), className));
  const form = (work, ...children) =>
    needs(role, element("form", {
      onsubmit(event) {
        event.preventDefault();
        run(() => work(event.target.elements));
      },
    }, ...children));
  return { node, button, form };
}
