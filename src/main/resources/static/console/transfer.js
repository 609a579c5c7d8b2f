// One file's entry in the training panel: its progress, its counts, and the ways to go on when it stops.
import { replayCommand } from "./command.js";
import { ENCODINGS } from "./content.js";
import { element, failure, hint, inline, input, labelled, named, notice, paragraph, plainButton, select, submit } from "./dom.js";
import { count, counted, sentence } from "./text.js";
import { upload, USUAL_BODY_BYTES } from "./upload.js";

const AGAIN = "Trying again goes on from there. Dropping the file again within 15 minutes also learns no row twice.";
/** The service's refusals of an unpacked file that is in another encoding. */
const WRONG_ENCODING = /^(the input is not \S+ text|it is UTF-16)/;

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
export function transfer(model, file, { encoding, ...givenOptions }, enqueue) {
  const node = element("div", { className: "entry", role: "group", ariaLabel: file.name });
  const show = (...children) => node.replaceChildren(...children.flat().filter(Boolean));
  const dismiss = plainButton("Dismiss", () => node.remove(), "quiet");
  const choices = { encoding };
  let options;
  let sending;

  function showProgress() {
    const { bytes, learned, scored, repeated } = sending.totals;
    show(paragraph("Sending ", named(file.name), `: ${counted(learned + scored + repeated, "row")} so far.`),
      element("progress", { max: file.size || 1, value: bytes, ariaLabel: "Share of the file" }));
  }

  /** Where only the service has read the columns, its message lists them, and their names are typed. */
  function columnPicker({ columns }) {
    const names = columns?.filter(Boolean);
    const box = (name, none) => (names ? select(name, [["", none], ...names]) : input(name));
    const label = Object.assign(box("label", "Choose…"), { required: true });
    const id = box("id", "None");
    id.value = givenOptions.id && (!names || names.includes(givenOptions.id)) ? givenOptions.id : "";
    function onsubmit(event) {
      event.preventDefault();
      const { weight, time, ignore } = givenOptions;
      begin(Object.fromEntries(Object.entries({ label: label.value, id: id.value, weight, time, ignore }).filter(([, value]) => value)));
    }
    return element("form", { onsubmit }, inline(labelled("Column with the label", label), labelled("Column with ids", id), submit("Learn")));
  }

  function encodingPicker() {
    const box = Object.assign(select("encoding", [["", "Choose…"], ...ENCODINGS]), { required: true });
    function onsubmit(event) {
      event.preventDefault();
      proceed({ encoding: box.value });
    }
    return element("form", { onsubmit }, inline(labelled("Encoding of this file", box), submit("Learn")));
  }

  const replayAdvice = (reason) => [
    paragraph(`${reason} Send it with this command, which takes a file of any size:`),
    element("pre", {}, replayCommand(file.name, model, { ...options, encoding: choices.encoding })),
  ];

  function waysOn({ need, status, row, message }) {
    const { layout, totals, unreadable } = sending;
    const retry = (text, choice) => plainButton(text, () => proceed(choice));
    if (need === "label") {
      return [notice("Which column is the label? For counts of clicks, or a table with no header, see Options."), columnPicker(layout)];
    } else if (need === "unfreeze") {
      return [notice("The model is frozen, so it would score these rows and never learn them. Unfreeze it, and try again."),
        retry("Try again"), retry("Score without learning", { whileFrozen: true })];
    } else if (need === "encoding" || (layout?.whole && WRONG_ENCODING.test(message))) {
      return [failure(`It is not ${choices.encoding ?? "UTF-8"} text. Choose the encoding in which it was saved.`), encodingPicker()];
    } else if (unreadable) {
      return [failure(message)];
    } else if (status === 413) {
      return [failure(sentence(message)), ...replayAdvice("It is too large for one request, and this page cannot split it.")];
    } else if (status === 400) {
      const lacksColumn = message.includes("The columns are");
      const skippable = row && !choices.skipInvalid && !lacksColumn;
      return [failure(message), !totals.parts && (layout.columns || lacksColumn) && columnPicker(layout),
        skippable && retry("Skip bad rows", { skipInvalid: true })];
    }
    // A browser may lose the refusal of a body that it is still sending.
    const oversized = !status && layout.whole && file.size > USUAL_BODY_BYTES;
    return [failure(sentence(message)), hint(AGAIN), retry("Try again"), ...(oversized ? replayAdvice("It may be too large for one request.") : [])];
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

  function begin(chosen) {
    options = chosen;
    sending = upload(model, file, options, showProgress);
    proceed();
  }

  begin(givenOptions);
  return node;
}
