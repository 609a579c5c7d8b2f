// Training from files that are dropped or chosen. They are sent one after another.
import { ENCODINGS } from "./content.js";
import { details, element, hint, input, labelled, plainButton, select } from "./dom.js";
import { listed } from "./text.js";
import { transfer } from "./transfer.js";

const OPTIONS = {
  label: "Label column",
  clicks: "Or a column of click counts",
  impressions: "With a column of impression counts",
  id: "Id column, to learn each id once",
  weight: "Weight column",
  time: "Time column, which is no feature unless it has a kind",
  ignore: "Columns to ignore, between commas",
};

/** Each model's list of files. It outlives the page, so that an upload goes on and is still shown on a return. */
const lists = new Map();
let queue = Promise.resolve();
let unfinished = 0;

addEventListener("beforeunload", (event) => unfinished > 0 && event.preventDefault());

export function trainPanel(name, changed) {
  if (!lists.has(name)) lists.set(name, element("div", { role: "status", ariaAtomic: "false" }));
  const list = lists.get(name);
  const options = element("form", { className: "options", onsubmit: (event) => event.preventDefault() },
    Object.entries(OPTIONS).map(([key, text]) => labelled(text, input(key))),
    labelled("First row", select("header", [["", "Is the header"], ["false", "Is data, with the label first"]])),
    labelled("Encoding", select("encoding", [["", "UTF-8"], ...ENCODINGS.slice(1)])));

  function enqueue(send) {
    unfinished++;
    queue = queue.then(send).finally(() => {
      unfinished--;
      changed();
    });
  }

  function train(files) {
    const given = [...new FormData(options)].map(([key, value]) => [key, key === "ignore" ? listed(value).join() : value.trim()]);
    list.append(...[...files].map((file) => transfer(name, file, Object.fromEntries(given.filter(([, value]) => value)), enqueue)));
  }

  const chooser = input("files", { type: "file", multiple: true, hidden: true, ariaLabel: "Files" });
  chooser.onchange = () => {
    train(chooser.files);
    chooser.value = "";
  };
  const node = element("section", { className: "drop" },
    element("div", { className: "toolbar" },
      element("h2", {}, "Train from files"),
      hint("Drop CSV, Parquet, JSON Lines, Vowpal Wabbit or LIBSVM files here."),
      plainButton("Choose files", () => chooser.click()), chooser,
      details("Options", options)),
    list);
  node.ondragover = node.ondragleave = node.ondrop = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    node.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") train(event.dataTransfer.files);
  };
  return { node };
}
