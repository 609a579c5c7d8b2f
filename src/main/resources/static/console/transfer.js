// One file's entry in the training panel. It is checked, then learned once that is asked for, and can be taken back.
import { call, requireShown } from "./api.js";
import { confirmed } from "./dialogs.js";
import { element, failure, hint, named, notice, paragraph, plainButton } from "./dom.js";
import { firstRowsTable, optionsForm, withoutFlags } from "./preview.js";
import { needs } from "./roles.js";
import { count, counted, sentence, time } from "./text.js";
import { upload } from "./upload.js";

const AGAIN = "Trying again within 15 minutes learns no row twice.";

function summary(file, { accepted, duplicates, skipped, unlabelled, frozen }) {
  const rest = [
    frozen && `${count(accepted)} scored and not learned, since the model is frozen`,
    `${count(skipped)} skipped`,
    `${count(duplicates)} repeated${duplicates ? " (sent before, or with an id that was)" : ""}`,
    unlabelled && `${count(unlabelled)} with nothing to learn`,
  ];
  return paragraph(`Learned ${counted(frozen ? 0 : accepted, "row")} of `, named(file.name), `: ${rest.filter(Boolean).join(", ")}.`);
}

const remarks = ({ errors, warnings }) => [
  errors.length > 0 && element("ul", { className: "hint" }, errors.map((error) => element("li", {}, withoutFlags(error)))),
  ...warnings.map((warning) => notice(`Warning: ${withoutFlags(warning)}.`)),
];

/**
 * `shelf` is shared by a model's files. Its `enqueue` runs a function once the files before are done, and `learned` has
 * the digests of those that the model has.
 */
export function transfer(model, file, shelf) {
  const node = element("div", { className: "entry", role: "group", ariaLabel: file.name });
  const show = (...children) => node.replaceChildren(...children.flat().filter(Boolean));
  const dismiss = plainButton("Dismiss", () => node.remove(), "quiet");

  /** Resolves once the file has been sent. `onReport` gets each of the service's reports. */
  function send(options, onReport = () => {}) {
    show(paragraph(named(file.name), " is waiting."));
    return shelf.enqueue(async () => {
      await requireShown(model, shelf.id);
      const text = element("span", {}, "sending.");
      const bar = element("progress", { max: 1, value: 0, ariaLabel: "Share of the file" });
      const { done, stop } = upload(model, file, options, (sent, report) => {
        const learning = report?.stage === "learning";
        const taken = report?.accepted + report?.duplicates;
        if (report) {
          onReport(report);
          text.textContent = learning ? `learning, ${count(taken)} of ${counted(report.rows, "row")}.` : `checking, ${counted(report.rows, "row")} so far.`;
        }
        if (report && !learning) bar.removeAttribute("value");
        else bar.value = learning ? taken / (report.rows || 1) : sent;
      });
      show(paragraph(named(file.name), ": ", text), bar, plainButton("Stop", stop));
      return done;
    });
  }

  async function check(options) {
    try {
      showPreview(options, await send({ ...options, dryRun: true }));
    } catch (error) {
      show(paragraph("Nothing of ", named(file.name), " has been learned."), failure(sentence(withoutFlags(error.message))),
        optionsForm(options, error.status === 400, null, check), error.status !== 400 && plainButton("Try again", () => check(options)), dismiss);
    }
  }

  function showPreview(options, report) {
    const { rows, skipped, frozen, digest, firstRows } = report;
    const verb = frozen ? "Score without learning" : skipped ? "Learn, and skip the bad rows" : "Learn";
    const start = plainButton(verb, () => learn({ ...options, skipInvalid: skipped > 0, attempt: shelf.attempts.get(digest) }), "primary");
    start.hidden = !rows;
    show(paragraph(named(file.name), ` has ${counted(rows, "row")} to learn${skipped ? `, and ${counted(skipped, "bad row")}` : ""}. None has been learned yet.`),
      rows > 0 && firstRowsTable(firstRows), remarks(report),
      shelf.learned.has(digest) && notice("This file has been learned already. With other options it would count twice, so take that back first."),
      frozen && notice("The model is frozen, so it would score these rows and not learn them."),
      optionsForm(options, !rows, () => (start.disabled = true), check), start, dismiss);
  }

  /** `first` is the report of an earlier try, whose rows are taken back with these. */
  async function learn(options, first = null) {
    const retried = Boolean(first);
    let latest = first;
    const note = (report) => {
      if (report.stage === "checking") return;
      first ??= report;
      latest = report;
      shelf.learned.add(report.digest);
    };
    try {
      const report = await send(options, note);
      const repeated = report.duplicates > 0 && !report.accepted && !options.id;
      show(summary(file, report), remarks(report), (report.accepted > 0 || retried) && takeBackButton(retried ? first : report, options),
        repeated && plainButton("Learn it again", () => learn({ ...options, attempt: String(Date.now()) })), dismiss);
    } catch (error) {
      show(paragraph(named(file.name), latest ? ` has stopped before its end, after at least ${counted(latest.accepted, "row")}.` : " has stopped."),
        !error.stopped && failure(sentence(withoutFlags(error.message))), hint(AGAIN),
        plainButton("Try again", () => learn(options, first)), first && takeBackButton(first, options, true), dismiss);
    }
  }

  function takeBackButton({ upload: id, afterVersion, digest }, options, stopped = false) {
    const undo = async () => (await call("POST", `${model}/undo`, { upload: id, afterVersion })).events;
    const button = plainButton("Take it back", async () => {
      if (options.id && !(await confirmed(`Take back ${file.name}?`, "Take it back", ["Its ids stay remembered, so rows with those ids will not be learned again."]))) return;
      button.disabled = true;
      try {
        // A part may still have been on its way when the upload stopped.
        const events = await undo() + (stopped ? await undo() : 0);
        shelf.learned.delete(digest);
        shelf.attempts.set(digest, String(Date.now()));
        show(paragraph(`Took back ${counted(events, "row")} of `, named(file.name), ` at ${time(Date.now())}.`), dismiss);
      } catch (error) {
        button.after(failure(sentence(error.message)));
        button.disabled = false;
      }
      shelf.changed();
    }, "danger");
    return needs("admin", button);
  }

  check({});
  return node;
}
