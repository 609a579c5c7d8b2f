// What the console's tests share: a real Chromium, and a model of the service's. Screenshots go to target/screenshots.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { atEnd, regretless, run } from "./support.mjs";

// These services live for seconds, which is too short for the optimising compiler to pay.
process.env.JAVA_OPTS ??= "-XX:TieredStopAtLevel=1";

let browser;
let shared;

function launch() {
  const executablePath = process.env.CHROMIUM ?? run("sh", ["-c", "command -v chromium"]).trim();
  const launched = chromium.launch({ executablePath, args: ["--disable-quic", "--disable-sync", "--disable-gpu"] });
  atEnd(async () => (await launched).close());
  return launched;
}

/** Opens a page, and fails the test on what must never happen: a script error, a breach of the policy, a request elsewhere. */
export async function open(t, address, { width = 1200, timezoneId = "UTC", prepare } = {}) {
  const page = await (await (browser ??= launch())).newPage({ viewport: { width, height: 800 }, locale: "en-GB", timezoneId });
  const faults = [];
  const { origin } = new URL(address);
  page.setDefaultTimeout(1000 * Number(process.env.PATIENCE_SECONDS ?? 60));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(origin) || faults.push(request.url()));
  t.after(async () => {
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await page.close();
    assert.deepEqual(faults, []);
  });
  await prepare?.(page);
  const response = await page.goto(address);
  assert.match(response.headers()["content-security-policy"], /^default-src 'none'; script-src 'self'/);

  const panel = (title) => page.locator("section", { has: page.getByRole("heading", { name: title, exact: true, level: 2 }) });
  const button = (name, scope = page) => scope.getByRole("button", { name, exact: true });
  // A busy panel ignores its buttons, and a poll can show an action's effect before that action has ended.
  const press = (name, scope) => button(name, scope).first().and(page.locator("button:not([aria-busy=true] *)")).click();
  const dialog = page.locator("#confirm");
  return {
    page, panel, button, press, dialog,
    confirm: (name) => press(name, dialog),
    sees: (text, scope = page) => scope.getByText(text).filter({ visible: true }).first().waitFor(),
    shows: (title, value) => page.locator(".figures div", { hasText: new RegExp(`^${title}${value}(recent|$)`) }).waitFor(),
    /** What a chart's legend gives for a series, which is its latest value. */
    legend: (title, series) => page.getByRole("img", { name: title, exact: true }).locator(".u-series", { hasText: series }).locator(".u-value"),
    shoot: (name, options) => page.screenshot({ path: `target/screenshots/${name}.png`, fullPage: true, ...options }),
    fitsWidth: async () => assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "the page scrolls sideways"),
    hasNoMarkup: async () => assert.equal(await page.locator("body b, body i, body img").count(), 0),
    /** Drops files, given as their contents by name. */
    async drop(files) {
      const contents = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]);
      const dataTransfer = await page.evaluateHandle((all) => {
        const transfer = new globalThis.DataTransfer();
        for (const [name, content] of all) {
          const text = atob(content);
          transfer.items.add(new File([new Uint8Array(text.length).map((_, i) => text.charCodeAt(i))], name));
        }
        return transfer;
      }, contents);
      await panel("Train from files").dispatchEvent("drop", { dataTransfer });
    },
  };
}

/** Calls about one model. A body that is text is sent as CSV. */
export function modelAt(address, name) {
  async function send(method, path = "", body = undefined) {
    const csv = typeof body === "string";
    const response = await fetch(new URL(`v1/models/${name}${path}`, address),
      { method, body: csv ? body : JSON.stringify(body), headers: { "Content-Type": csv ? "text/csv" : "application/json" } });
    const text = await response.text();
    assert.ok(response.ok, text);
    return text && JSON.parse(text);
  }
  return { url: new URL(`#${name}`, address).href, send, read: (path) => send("GET", path), learn: (rows) => send("POST", "/update", rows) };
}

/** The address of a service that the tests share. */
export const sharedService = () => (shared ??= process.env.CONSOLE_ADDRESS ?? regretless("serve").address());

export async function createModel(name, settings = {}) {
  const model = modelAt(await sharedService(), name);
  await model.send("PUT", "", { memory: "16MiB", ...settings });
  return model;
}

export const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("");

/** Opens the page of a new model. */
export async function openModel(t, name, prepare) {
  const model = await createModel(name, { learner: { type: "ftrl" } });
  const view = await open(t, model.url, { prepare });
  await view.shows("Examples", 0);
  const entry = (file) => view.page.getByRole("group", { name: file }).last();
  return { ...view, model, entry, examples: async () => (await model.read()).examples };
}

/** Changes the service's real answers to GET on their way to the page. */
export const alter = (page, pattern, change) => page.route(pattern, async (route) =>
  (route.request().method() === "GET" ? route.fulfill({ json: change(await (await route.fetch()).json()) }) : route.fallback()));

/** Repeatable random numbers from 0 to 1. */
export const random = (seed) => () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;

/** The tests of a suite mostly wait for polls, so a few run at once. */
export const TOGETHER = { concurrency: 3 };
