// The key for the service, which is kept for this tab alone.
import { ask } from "./dialogs.js";

const change = document.getElementById("change-key");
const drop = document.getElementById("drop-key");
const dialog = document.getElementById("key");
const input = dialog.querySelector("input");
let asking = null;
let declined = false;

export const currentKey = () => sessionStorage.bearer;

/** Whether the last prompt was cancelled. Polls do not prompt again after that. */
export const isKeyDeclined = () => declined;

function showButton() {
  change.hidden = !currentKey() && !declined;
  drop.hidden = !currentKey();
  change.textContent = currentKey() ? "Change key" : "Enter key";
}

/** Resolves to whether a key was given. Calls that are refused together share one prompt. */
export function askForKey(reason) {
  if (!asking) {
    dialog.querySelector("p").textContent = reason;
    asking = ask(dialog).then((accepted) => {
      if (accepted) sessionStorage.bearer = input.value.trim();
      input.value = "";
      declined = !accepted;
      asking = null;
      showButton();
      return accepted;
    });
  }
  return asking;
}

drop.onclick = () => {
  delete sessionStorage.bearer;
  // What the key has shown goes with it.
  location.reload();
};
change.onclick = () => askForKey("Enter a key for this service.");
showButton();
