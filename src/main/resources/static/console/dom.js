// Building the page. Text only ever goes in as text nodes, so nothing that a user wrote can become markup.

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child != null));
  return node;
}

export const hint = (text) => element("p", { className: "hint" }, text);

export const section = (title, ...children) => element("section", {}, element("h2", {}, title), ...children);

export const labelled = (text, control) => element("label", {}, text, control);

export const select = (name, choices) =>
  element("select", { name }, choices.map((choice) => element("option", {}, choice)));

export function table(headings, rows) {
  const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  const body = element("tbody", {}, rows.map((cells) => row("td", cells)));
  const head = element("thead", {}, row("th", headings));
  return element("div", { className: "scroll" }, element("table", { className: "rows" }, head, body));
}

export const count = (number) => number?.toLocaleString("en") ?? "–";

export const figure = (number, digits = 4) => number?.toPrecision(digits) ?? "–";

/** A list of figures. Each has a title, and a function that gives its text from a model. */
export function figureList(figures) {
  const node = element("dl", { className: "figures" });
  const show = (model) => node.replaceChildren(...Object.entries(figures).map(([title, value]) =>
    element("div", {}, element("dt", {}, title), element("dd", {}, value(model)))));
  return { node, show };
}

/** A place for the result of a user's action, which says so while one runs and shows its error if it fails. */
export function outcome() {
  const node = element("div", { role: "status" });
  async function run(work) {
    const panel = node.parentElement;
    if (panel.ariaBusy === "true") return;
    panel.ariaBusy = "true";
    try {
      node.replaceChildren(...[(await work()) ?? []].flat());
    } catch (error) {
      node.replaceChildren(element("p", { className: "error" }, error.message));
    } finally {
      panel.ariaBusy = "false";
    }
  }
  const button = (text, work, className = "") =>
    element("button", { type: "button", className, onclick: () => run(work) }, text);
  const form = (work, ...children) =>
    element("form", {
      onsubmit(event) {
        event.preventDefault();
        run(() => work(event.target.elements));
      },
    }, ...children);
  return { node, run, button, form };
}

export const submit = (text) => element("button", { className: "primary" }, text);

/** Shows a dialog, and resolves to whether it was accepted. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

export function confirmed(question, verb) {
  const dialog = document.getElementById("confirm");
  dialog.querySelector("p").textContent = question;
  dialog.querySelector(".danger").textContent = verb;
  return ask(dialog);
}

/** Rebuilds a node only when its key changes, so that keyboard focus in it survives the polling. */
export function rebuild(node, key, build) {
  if (node.dataset.key !== key) {
    node.dataset.key = key;
    node.replaceChildren(build());
  }
}
