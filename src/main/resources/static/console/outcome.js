// Running what a user asks for, and showing how it went.
import { element, failure, plainButton } from "./dom.js";

/** A place for the result of a panel's actions. The panel is busy while one runs, and its error shows if it fails. */
export function outcome() {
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
    }
  }
  const button = (text, work, className) => plainButton(text, () => run(work), className);
  const form = (work, ...children) =>
    element("form", {
      onsubmit(event) {
        event.preventDefault();
        run(() => work(event.target.elements));
      },
    }, ...children);
  return { node, button, form };
}
