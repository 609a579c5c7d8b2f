// Shows the page that the address names, and keeps it up to date.
import { refreshFormatNotice } from "./format.js";
import { listPage } from "./list.js";
import { modelPage } from "./model.js";

const POLL_MILLIS = 2000;
const main = document.querySelector("main");
const trouble = document.getElementById("trouble");
let page;
let timer;

async function refresh() {
  const shown = page;
  const error = await shown.refresh().then(() => null, (failure) => failure);
  if (!error) await refreshFormatNotice();
  if (shown === page) {
    trouble.hidden = !error;
    trouble.textContent = error?.message ?? "";
    clearTimeout(timer);
    timer = setTimeout(refresh, POLL_MILLIS);
  }
}

function show() {
  const name = location.hash.slice(1);
  page?.close?.();
  page = /^[a-z0-9_-]+$/.test(name) ? modelPage(name, refresh) : listPage();
  document.title = `${page.title} – Regretless`;
  main.replaceChildren(...page.nodes);
  main.focus({ preventScroll: true });
  refresh();
}

addEventListener("hashchange", show);
show();
