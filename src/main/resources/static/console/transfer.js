// One file's entry in the training panel: its progress, its counts, and the ways to go on when it stops.
import { element, failure, hint, inline, labelled, named, notice, paragraph, plainButton, select, submit } from "./dom.js";
import { count, counted, sentence } from "./text.js";
import { upload } from "./upload.js";

const AGAIN = "Trying again goes on from there. Dropping the file again within 15 minutes also learns no row twice.";

function summary(file, { learned, scored, repeated, skipped, unlabelled }) {
  const rest = [
    scored && `${count(scored)} scored and not learned, since the model is frozen`,
    `${count(skipped)} skipped`,
    `${count(repeated)} repeated${repeated ? " (sent before, or with an id that was)" : ""}`,
    unlabelled && `${count(unlabelled)} with nothing to learn`,
  ];
  return paragraph(`Learned ${counted(learned, "row")} of `, named(file.name), `: ${rest.filter(Boolean).join(", ")}.`);
}

/** The service's advice names a query parameter, for which this page has a box. */
const columnWarning = (text) => text.replace(/; (use|consider) ignore=.*$/s, "; name it under Options, in Columns to ignore");

const remarks = ({ errors, warnings, orderWarning }) => [
  errors.length ? element("ul", { className: "hint" }, errors.map((error) => element("li", {}, error))) : null,
  ...[...[...warnings].map(columnWarning), orderWarning].filter(Boolean).map((warning) => notice(`Warning: ${warning}.`)),
];

/** `enqueue` runs a function once the files before it are done. */
export function transfer(model, file, givenOptions, enqueue) {
  const node = element("div", { className: "entry", role: "group", ariaLabel: file.name });
  const show = (...children) => node.replaceChildren(...children.flat().filter(Boolean));
  const dismiss = plainButton("Dismiss", () => node.remove(), "quiet");
  const choices = {};
  let sending;

  function showProgress() {
    const { bytes, learned, scored, repeated } = sending.totals;
    show(paragraph("Sending ", named(file.name), `: ${counted(learned + scored + repeated, "row")} so far.`),
      element("progress", { max: file.size || 1, value: bytes, ariaLabel: "Share of the file" }));
  }

  function columnPicker({ columns }) {
    const names = columns.filter(Boolean);
    const label = Object.assign(select("label", [["", "Choose…"], ...names]), { required: true });
    const id = select("id", [["", "None"], ...names]);
    id.value = names.includes(givenOptions.id) ? givenOptions.id : "";
    function onsubmit(event) {
      event.preventDefault();
      const { weight, ignore } = givenOptions;
      begin(Object.fromEntries(Object.entries({ label: label.value, id: id.value, weight, ignore }).filter(([, value]) => value)));
    }
    return element("form", { onsubmit }, inline(labelled("Column with the label", label), labelled("Column with ids", id), submit("Learn")));
  }

  function waysOn({ need, status, row, message }) {
    const { layout, totals, unreadable } = sending;
    const retry = (text, choice) => plainButton(text, () => proceed(choice));
    if (need === "label") {
      return [notice("Which column is the label? For counts of clicks, or a table with no header, see Options."), columnPicker(layout)];
    } else if (need === "unfreeze") {
      return [notice("The model is frozen, so it would score these rows and never learn them. Unfreeze it, and try again."),
        retry("Try again"), retry("Score without learning", { whileFrozen: true })];
    } else if (unreadable) {
      return [failure(message)];
    } else if (status === 400 || status === 413) {
      const skippable = row && !choices.skipInvalid && !message.includes("The columns are");
      return [failure(message), !totals.parts && layout.columns && columnPicker(layout), skippable && retry("Skip bad rows", { skipInvalid: true })];
    }
    return [failure(sentence(message)), hint(AGAIN), retry("Try again")];
  }

  function proceed(choice) {
    Object.assign(choices, choice);
    show(paragraph(named(file.name), " is waiting."));
    enqueue(async () => {
      const { totals } = sending;
      showProgress();
      try {
        await sending.run(choices);
        show(totals.parts ? summary(file, totals) : notice(named(file.name), " has no rows."), remarks(totals), dismiss);
      } catch (error) {
        const stopped = totals.parts ? [summary(file, totals), paragraph("It stopped before its end.")] : paragraph(named(file.name), " has stopped at its start.");
        show(stopped, remarks(totals), waysOn(error), dismiss);
      }
    });
  }

  function begin(options) {
    sending = upload(model, file, options, showProgress);
    proceed();
  }

  begin(givenOptions);
  return node;
}
