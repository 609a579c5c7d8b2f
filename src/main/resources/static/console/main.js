// Shows the page that the address names, keeps it up to date, and says so when it cannot.
import { withdrawQuestion } from "./dialogs.js";
import { setText } from "./dom.js";
import { followerPage } from "./follower.js";
import { refreshFormatNotice } from "./format.js";
import { listPage } from "./list.js";
import { modelPage } from "./model.js";
import { followed, refreshRoles } from "./roles.js";
import { duration, sentence, time } from "./text.js";

const POLL_MILLIS = 2000;
/** A service that hangs gives no error, so a poll that has waited this long is reported before it times out. */
const OVERDUE_MILLIS = 5000;
const main = document.querySelector("main");
const trouble = document.getElementById("trouble");
const [reason, age] = trouble.children;
let shown;

function showTrouble() {
  const { page, error, askedAt, answeredAt } = shown;
  const overdue = askedAt && Date.now() - askedAt > OVERDUE_MILLIS && !document.getElementById("key").open;
  const problem = error ?? (overdue ? new Error("The service does not answer.") : null);
  trouble.hidden = !problem;
  main.classList.toggle("stale", Boolean(problem));
  setText(reason, problem && sentence(problem.message));
  setText(age, problem && answeredAt
    && ` The last figures are from ${time(answeredAt)}, ${duration(Math.round((Date.now() - answeredAt) / 1000))} ago.`);
  if (problem) page.showTrouble?.(problem);
}

async function poll(view) {
  if (view !== shown) return;
  clearTimeout(view.timer);
  view.askedAt = Date.now();
  // A page is for one set of roles and one model, and is built again for others.
  const isOutdated = async () => (await refreshRoles()) || view.page.refresh();
  view.error = await isOutdated().then((outdated) => (outdated && view === shown ? show() : null), (failure) => failure);
  view.askedAt = null;
  if (view !== shown) return;
  if (!view.error) {
    view.answeredAt = Date.now();
    if (!followed()) refreshFormatNotice();
  }
  showTrouble();
  view.timer = setTimeout(refresh, POLL_MILLIS);
}

/** Polls run one after another, so that an older answer never replaces a newer one. */
function refresh() {
  const view = shown;
  view.polls = view.polls.then(() => poll(view));
  return view.polls;
}

function show() {
  const name = location.hash.slice(1);
  withdrawQuestion();
  clearTimeout(shown?.timer);
  shown?.page.close?.();
  const page = followed() ? followerPage(followed()) : /^[a-z0-9_-]+$/.test(name) ? modelPage(name, refresh) : listPage();
  shown = { page, polls: Promise.resolve() };
  document.title = `${page.title} – Regretless`;
  main.replaceChildren(...page.nodes);
  main.focus({ preventScroll: true });
  showTrouble();
  refresh();
}

// A file that is dropped beside the target would replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files") || event.target.type === "file") return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "none";
  });
}
addEventListener("hashchange", show);
show();
setInterval(showTrouble, 1000);
