// The modal dialogs.
import { element } from "./dom.js";

const confirmation = document.getElementById("confirm");

/** Shows a dialog, and resolves to whether it was accepted. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

/** Asks before an action. Each consequence is a sentence, and one that is not truthy is left out. */
export async function confirmed(question, verb, consequences = []) {
  // One answer must never confirm two questions.
  if (confirmation.open) throw new Error("Another question was open, so nothing was done.");
  confirmation.querySelector("p").textContent = question;
  confirmation.querySelector("ul").replaceChildren(...consequences.filter(Boolean).map((text) => element("li", {}, text)));
  confirmation.querySelector(".danger").textContent = verb;
  return ask(confirmation);
}

/** A question belongs to the page that asked it. */
export const withdrawQuestion = () => confirmation.close("no");
