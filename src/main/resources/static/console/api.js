// Calls to the service.
import { askForKey, currentKey, isKeyDeclined } from "./key.js";
import { inPageWords } from "./text.js";

const READ_MILLIS = 15_000;
/** An undo replays up to hours of log before it answers. */
const WRITE_MILLIS = 600_000;
/** The Date header has whole seconds and takes time to arrive, so a smaller difference means nothing. */
const LEAST_SKEW_MILLIS = 5000;

let skewMillis = 0;
/** By name, the id of the model that was shown last. */
const shownIds = new Map();

export const noteShown = ({ name, id }) => shownIds.set(name, id);

/** A model may have been deleted and created again since a button was drawn. What was meant for the old must not reach it. */
export async function requireShown(name, id = shownIds.get(name)) {
  if (id && ((await call("GET", name)).id ?? id) !== id) throw new Error(`${name} has been created anew, so nothing was done.`);
}

/** The time by the service's clock, which dates the history. The browser's may be wrong. */
export const serviceNow = () => Date.now() + skewMillis;

function unanswered(method, cause) {
  const reason = cause.name === "TimeoutError" ? "The service does not answer." : "The service cannot be reached.";
  return new Error(method === "GET" ? reason : `${reason} The request may or may not have been carried out.`);
}

/**
 * The status and the answer of a call. A path that does not begin with a slash is under /v1/models. A body that is not
 * text or a blob is sent as JSON. A refusal is thrown, with its status.
 */
export async function request(method, path, body, options = {}) {
  const { headers = {}, millis = method === "GET" ? READ_MILLIS : WRITE_MILLIS } = options;
  if (method !== "GET" && location.hash) await requireShown(path.split(/[/?]/)[0]);
  const key = currentKey();
  const raw = body === undefined || typeof body === "string" || body instanceof Blob;
  const fail = (cause) => Promise.reject(unanswered(method, cause));
  const response = await fetch(path.startsWith("/") ? path.slice(1) : `v1/models/${path}`, {
    method,
    headers: { "Content-Type": "application/json", ...headers, ...(key && { Authorization: `Bearer ${key}` }) },
    body: raw ? body : JSON.stringify(body),
    signal: AbortSignal.timeout(millis),
  }).catch(fail);
  const { status } = response;
  if (status === 401) {
    const mayAsk = method !== "GET" || !isKeyDeclined();
    if (key !== currentKey() || (mayAsk && (await askForKey(key ? "That key was refused." : "This service needs a key.")))) {
      return request(method, path, body, options);
    }
    throw Object.assign(new Error("The service needs a valid key. Enter one at the top of the page."), { status });
  }
  if (!response.ok) {
    const { detail } = await response.json().catch(() => ({}));
    throw Object.assign(new Error(detail ? inPageWords(detail) : `The service answered HTTP ${status}.`), { status });
  }
  const skew = Date.parse(response.headers.get("Date")) - Date.now();
  skewMillis = Math.abs(skew) > LEAST_SKEW_MILLIS ? skew : 0;
  if (status === 204) return { status, answer: null };
  const json = response.headers.get("Content-Type")?.includes("json");
  return { status, answer: await (json ? response.json() : response.blob()).catch(fail) };
}

export const call = async (...args) => (await request(...args)).answer;

export const download = (path) => call("GET", path, undefined, { millis: WRITE_MILLIS });

/**
 * Changes settings from their present values, which another tab may have changed since the last poll. `patchFor` may
 * throw, to change nothing.
 */
export const reconfigure = async (name, patchFor) => call("PATCH", name, patchFor((await call("GET", name)).settings));
