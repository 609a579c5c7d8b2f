// Training from files that are dropped or chosen. They are sent one after another.
import { element, hint, input, plainButton } from "./dom.js";
import { may, needs } from "./roles.js";
import { transfer } from "./transfer.js";

/** Each model's files, by its id. They outlive the page, so that an upload goes on and is still shown on a return. */
const shelves = new Map();
let queue = Promise.resolve();
let unfinished = 0;

addEventListener("beforeunload", (event) => unfinished > 0 && event.preventDefault());

function newShelf(id, changed) {
  function enqueue(send) {
    unfinished++;
    const sent = queue.then(send).finally(() => {
      unfinished--;
      changed();
    });
    queue = sent.catch(() => {});
    return sent;
  }
  return { id, list: element("div", { role: "status", ariaAtomic: "false" }), learned: new Set(), attempts: new Map(), enqueue, changed };
}

export function trainPanel(name, changed) {
  let shelf;
  const train = (files) => shelf.list.append(...[...files].map((file) => transfer(name, file, shelf)));
  const chooser = input("files", { type: "file", multiple: true, hidden: true, ariaLabel: "Files" });
  chooser.onchange = () => {
    train(chooser.files);
    chooser.value = "";
  };
  const node = element("section", { className: "drop" },
    element("div", { className: "toolbar" },
      element("h2", {}, "Train from files"),
      hint("Drop CSV, Parquet, JSON, Vowpal Wabbit or LIBSVM files here. Each is checked before it is learned."),
      needs("update", plainButton("Choose files", () => chooser.click())), chooser));
  node.ondragover = node.ondragleave = node.ondrop = (event) => {
    if (!event.dataTransfer.types.includes("Files") || !may("update")) return;
    event.preventDefault();
    node.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") train(event.dataTransfer.files);
  };

  function update({ model: { id } }) {
    if (shelf) return;
    if (!shelves.has(id)) shelves.set(id, newShelf(id, changed));
    shelf = shelves.get(id);
    node.append(shelf.list);
  }

  return { node, update };
}
