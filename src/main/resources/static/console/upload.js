// Sending one file to a model in parts, so that each row is learned once however often it is tried.
import { call } from "./api.js";
import { bytesOf } from "./content.js";
import { halves, lineAfter, openParts } from "./parts.js";
import { lineBreaks } from "./rows.js";

/** The service's default limit on a body. */
export const USUAL_BODY_BYTES = 32 << 20;
const KEPT_ERRORS = 10;
const MULTIPLIERS = [0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f, 0x9e3779b1];

/** A 128-bit hash. It need not resist an attacker, and crypto.subtle is missing on plain HTTP. */
function digest(text) {
  return MULTIPLIERS.map((multiplier) => {
    let hash = text.length;
    for (let i = 0; i < text.length; i++) {
      hash = Math.imul(hash ^ text.charCodeAt(i), multiplier);
      hash ^= hash >>> 15;
    }
    return (hash >>> 0).toString(16).padStart(8, "0");
  }).join("");
}

/** A file that is likely to be refused for its size is not read to its end. Its date stands in for the rest. */
async function fingerprint(file) {
  const rest = file.size > USUAL_BODY_BYTES ? [file.size, file.lastModified] : [];
  // This encoding has a character for each byte.
  return rest.join() + new TextDecoder("windows-1252").decode(await bytesOf(file.slice(0, USUAL_BODY_BYTES)));
}

/** Thrown before anything is sent, when only the user can say how to go on. */
const undecided = (need) => Object.assign(new Error(need), { need });

/**
 * `options` are the query's parameters that say how to read rows. `run` sends what is left, and after a failure it may
 * be called again, with another encoding too. `totals` has the sums of the receipts so far.
 */
export function upload(model, file, options, onProgress) {
  const totals = { learned: 0, scored: 0, repeated: 0, skipped: 0, unlabelled: 0, parts: 0, bytes: 0, errors: [], warnings: new Set() };
  const state = { totals, layout: null, unreadable: false, run };
  const pending = [];
  let parts;
  let encoding;
  let fromLine = 0;

  /** The service counts lines from the top of a part. */
  const inFile = (message, part) => message.replace(/^(bad CSV after )?line (\d+)/, (_, prefix = "", line) => {
    const row = line - lineBreaks(state.layout.head);
    return `${prefix}line ${row > 0 ? part.line + row - 1 : line}`;
  });

  async function send(part, skipInvalid, frozen) {
    const { head, whole } = state.layout;
    const type = whole ? `${state.layout.type}; charset=${encoding}` : state.layout.type;
    const body = whole ? file : head + part.rows.join("");
    const query = new URLSearchParams({ ...options, skipInvalid, warnings: totals.parts === 0 });
    // The line tells equal parts of one file apart. Skipping is left out, since it does not change the rows that are taken.
    const key = digest(JSON.stringify([options, type, part.line, frozen]) + (whole ? await fingerprint(file) : body));
    const receipt = await call("POST", `${model}/update?${query}`, body, { headers: { "Content-Type": type, "Idempotency-Key": key } });
    totals[frozen ? "scored" : "learned"] += receipt.accepted;
    totals.repeated += receipt.duplicates;
    totals.skipped += receipt.skipped ?? 0;
    totals.unlabelled += receipt.unlabelled ?? 0;
    totals.parts++;
    totals.errors = [...totals.errors, ...(receipt.errors ?? []).map((it) => inFile(it, part))].slice(0, KEPT_ERRORS);
    totals.orderWarning = receipt.warning ?? totals.orderWarning;
    receipt.warnings?.forEach((warning) => totals.warnings.add(warning));
  }

  async function nextPart() {
    try {
      const onRead = (bytes) => (totals.bytes = bytes);
      if (!parts) ({ layout: state.layout, parts } = await openParts(file, options, { encoding, fromLine, onRead }));
      if (!pending.length) pending.push((await parts.next()).value);
      return pending[0];
    } catch (error) {
      state.unreadable = true;
      throw error;
    }
  }

  async function run({ skipInvalid = false, whileFrozen = false, encoding: chosen = "UTF-8" }) {
    if (chosen !== encoding || state.unreadable) {
      [encoding, parts, state.unreadable] = [chosen, null, false];
      pending.length = 0;
    }
    for (let part; (part = await nextPart());) {
      if (!state.layout.labelled) throw undecided("label");
      const { frozen } = await call("GET", model);
      if (frozen && !whileFrozen) throw undecided("unfreeze");
      try {
        await send(part, skipInvalid, frozen);
        fromLine = lineAfter(pending.shift());
        onProgress();
      } catch (error) {
        // The service's limits may be lower than its defaults, and crosses count towards them.
        if (error.status === 413 && part.rows.length > 1) pending.splice(0, 1, ...halves(part, state.layout));
        else throw Object.assign(error, { message: inFile(error.message, part) });
      }
    }
  }

  return state;
}
