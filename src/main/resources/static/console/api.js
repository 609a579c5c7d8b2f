// Calls to the service, and the key for them, which is kept for this tab alone.
import { ask } from "./dom.js";

const change = document.getElementById("change-key");
change.hidden = !sessionStorage.bearer;
change.onclick = () => askForKey("Enter another key.");

let asking = null;

function askForKey(reason) {
  const dialog = document.getElementById("key");
  const input = dialog.querySelector("input");
  if (!asking) {
    dialog.querySelector("p").textContent = reason;
    asking = ask(dialog).then((accepted) => {
      if (accepted) sessionStorage.bearer = input.value.trim();
      input.value = "";
      change.hidden = false;
      asking = null;
      return accepted;
    });
  }
  return asking;
}

/**
 * The answer to a call. A path that does not begin with a slash is under /v1/models. A body that is not text or a file
 * is sent as JSON.
 */
export async function call(method, path, body, type = "application/json") {
  const key = sessionStorage.bearer;
  const headers = { "Content-Type": type, ...(key && { Authorization: `Bearer ${key}` }) };
  const raw = body === undefined || typeof body === "string" || body instanceof Blob;
  const url = path.startsWith("/") ? path.slice(1) : `v1/models/${path}`;
  const response = await fetch(url, { method, headers, body: raw ? body : JSON.stringify(body) })
    .catch(() => Promise.reject(new Error("The service cannot be reached.")));
  if (response.status === 401 && (await askForKey(key ? "That key was refused." : "This service needs a key."))) {
    return call(method, path, body, type);
  }
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw Object.assign(new Error(problem.detail ?? `HTTP ${response.status}`), { status: response.status });
  }
  if (response.status === 204) return null;
  return response.headers.get("Content-Type").includes("json") ? response.json() : response.blob();
}
