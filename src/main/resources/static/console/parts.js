// Reading a file of any size as parts that each fit a request. Only one part is in memory at a time.
import { openText } from "./content.js";
import { layoutOf } from "./layout.js";
import { lineBreaks, LOOKAHEAD_CHARS, nextCut } from "./rows.js";

/** Well under the service's default limits, and as many rows as its check of the columns looks at. */
const PART_ROWS = 20_000;
const PART_CHARS = 4_000_000;
/** A part may grow by this factor while it waits for a row with which the next may start. */
const OVERRUN = 1.25;
const SAMPLE_CHARS = 1 << 20;
const MAX_ROW_CHARS = 1 << 24;
const WHOLE = { type: "application/octet-stream", head: "", labelled: true, whole: true };

export const lineAfter = ({ line, rows }) => line + lineBreaks(rows.join(""));

async function* split(start, rest, layout, fromLine) {
  let text = start.slice(layout.head.length);
  let part = { line: 1 + lineBreaks(layout.head), rows: [] };
  let chars = 0;
  for (let ended = false; !ended;) {
    for (const wanted = text.length + LOOKAHEAD_CHARS; !ended && text.length < wanted;) {
      const next = await rest.next();
      text += next.value ?? "";
      ended = next.done;
    }
    let at = 0;
    for (let end; at < text.length - (ended ? 0 : LOOKAHEAD_CHARS); at = end) {
      end = nextCut(text, at, layout);
      if (end === text.length && !ended) break;
      const row = text.slice(at, end);
      const fullness = Math.max(part.rows.length / PART_ROWS, chars / PART_CHARS);
      if (fullness >= OVERRUN || (fullness >= 1 && layout.mayStart(row))) {
        yield part;
        [part, chars] = [{ line: lineAfter(part), rows: [] }, 0];
      }
      if (part.line < fromLine) {
        part.line += lineBreaks(row);
      } else {
        part.rows.push(row);
        chars += row.length;
      }
    }
    text = text.slice(at);
    if (text.length > MAX_ROW_CHARS) throw new Error(`The row on line ${lineAfter(part)} does not end. A quote may be left open.`);
  }
  if (part.rows.some((row) => row.trim())) yield part;
}

/**
 * Resolves to a file's layout, and its parts from `fromLine` on. Each part has whole `rows`, and the `line` of the file on
 * which they start. A file that only the service can unpack or name has a layout that is `whole`, and one part with no rows.
 */
export async function openParts(file, options, { encoding, fromLine, onRead }) {
  try {
    const text = await openText(file, encoding, onRead);
    if (text) {
      let start = "";
      for (let next; start.length < SAMPLE_CHARS && !(next = await text.next()).done;) start += next.value;
      const layout = layoutOf(file.name, start.slice(0, SAMPLE_CHARS), options);
      return { layout, parts: split(start, text, layout, fromLine) };
    }
  } catch (error) {
    if (!error.packed) throw error;
  }
  return { layout: WHOLE, parts: [{ line: 1, rows: [] }].values() };
}

export function halves({ line, rows }, { mayStart }) {
  const middle = rows.length >> 1;
  const cut = Math.max(middle, rows.findIndex((row, i) => i >= middle && mayStart(row)));
  const first = { line, rows: rows.slice(0, cut) };
  return [first, { line: lineAfter(first), rows: rows.slice(cut) }];
}
