// Building the page. Text only ever goes in as text nodes, so nothing that a user wrote can become markup.

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child != null));
  return node;
}

export const paragraph = (...children) => element("p", {}, ...children);

export const hint = (...children) => element("p", { className: "hint" }, ...children);

export const notice = (...children) => element("p", { className: "notice" }, ...children);

export const failure = (text) => element("p", { className: "error" }, text);

/** A name or value that came from users. It is isolated, so that right-to-left text cannot reorder its sentence. */
export const named = (text) => element("bdi", { className: "named" }, text);

export const section = (title, ...children) => element("section", { tabIndex: -1 }, element("h2", {}, title), ...children);

export const details = (summary, ...children) => element("details", {}, element("summary", {}, summary), ...children);

export const labelled = (text, control) => element("label", {}, text, control);

export const inline = (...children) => element("div", { className: "inline" }, ...children);

export const input = (name, properties) => element("input", { name, autocomplete: "off", ...properties });

/** Each choice is a value, or a value and its text. */
export const select = (name, choices) => element("select", { name }, choices.map((choice) => {
  const [value, text = value] = [choice].flat();
  return element("option", { value }, text);
}));

export const plainButton = (text, onclick, className = "") => element("button", { type: "button", className, onclick }, text);

export const submit = (text) => element("button", { className: "primary" }, text);

export function table(headings, rows, isFlagged = () => false) {
  const cells = (tag, row) => row.map((cell) => element(tag, {}, cell));
  const body = element("tbody", {}, rows.map((row, i) => element("tr", { className: isFlagged(i) ? "flagged" : "" }, cells("td", row))));
  const head = element("thead", {}, element("tr", {}, cells("th", headings)));
  return element("table", { className: "rows" }, head, body);
}

/** Holds a table that may be too wide. It outlives the tables in it, and so keeps its scroll position. */
export const scroller = (...children) => element("div", { className: "scroll" }, ...children);

/** A list of figures. Each has a title, and a function that gives its content from a model. */
export function figureList(figures) {
  const values = Object.keys(figures).map(() => element("dd"));
  const node = element("dl", { className: "figures" },
    Object.keys(figures).map((title, i) => element("div", {}, element("dt", {}, title), values[i])));
  const show = (model) => Object.values(figures).forEach((value, i) => values[i].replaceChildren(...[value(model)].flat()));
  return { node, show };
}

/** Shows a node with some text, or hides it if there is none. A screen reader announces each write, so only changes are. */
export function setText(node, text) {
  if (node.textContent !== (text || "")) node.textContent = text || "";
  node.hidden = !text;
}

/** Rebuilds a node only when its key changes, so that keyboard focus in it survives the polling. */
export function rebuild(node, key, build) {
  if (node.dataset.key !== key) {
    node.dataset.key = key;
    node.replaceChildren(...[build()].flat());
  }
}

export function reveal(node) {
  node.scrollIntoView({ block: "center" });
  node.focus({ preventScroll: true });
}
