// Reading a file of any size as parts that each fit a request. Only one part is in memory at a time.
import { layoutOf, rowEnd } from "./layout.js";

/** Well under the service's default limits, and as many rows as its check of the columns looks at. */
const PART_ROWS = 20_000;
const PART_CHARS = 4_000_000;
const SAMPLE_CHARS = 1 << 20;
const READ_BYTES = 1 << 16;
const MAX_ROW_CHARS = 1 << 24;

export const lineBreaks = (text) => text.match(/\r\n?|\n/g)?.length ?? 0;

/** A file's text in pieces, unzipped and without its byte-order mark. `onRead` is told how many bytes have been read. */
async function* pieces(file, onRead) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const gzipped = first === 0x1f && second === 0x8b;
  const encoding = first === 0xff && second === 0xfe ? "utf-16le" : first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = (bytes) => {
    try {
      return decoder.decode(bytes, { stream: Boolean(bytes) });
    } catch {
      throw new Error("It is not UTF-8 text. Save it as CSV in UTF-8.");
    }
  };
  let read = 0;
  const bytes = new ReadableStream({
    async pull(stream) {
      if (read >= file.size) return stream.close();
      stream.enqueue(new Uint8Array(await file.slice(read, (read += READ_BYTES)).arrayBuffer()));
      onRead(Math.min(read, file.size));
    },
  });
  const reader = (gzipped ? bytes.pipeThrough(new DecompressionStream("gzip")) : bytes).getReader();
  const unreadable = () => Promise.reject(new Error(gzipped
    ? "It cannot be unzipped here: it is damaged, or is several gzip files joined. Unzip it first."
    : "It cannot be read. It may have changed since it was chosen."));
  for (let next; !(next = await reader.read().catch(unreadable)).done;) yield decode(next.value);
  yield decode();
}

async function* split(start, rest, { head, separator }) {
  let text = start.slice(head.length);
  let part = { line: 1 + lineBreaks(head), rows: [] };
  let chars = 0;
  for (let ended = false; !ended;) {
    let at = 0;
    for (let end; (end = rowEnd(text, at, separator)) > 0; at = end) {
      part.rows.push(text.slice(at, end));
      chars += end - at;
      if (part.rows.length >= PART_ROWS || chars >= PART_CHARS) {
        const line = part.line + lineBreaks(part.rows.join(""));
        yield part;
        [part, chars] = [{ line, rows: [] }, 0];
      }
    }
    text = text.slice(at);
    if (text.length > MAX_ROW_CHARS) throw new Error(`The row on line ${part.line + lineBreaks(part.rows.join(""))} does not end. A quote may be left open.`);
    const next = await rest.next();
    text += next.value ?? "";
    ended = next.done;
  }
  if (text) part.rows.push(text);
  if (part.rows.some((row) => row.trim())) yield part;
}

/** Resolves to a file's layout, and its parts. Each part has whole `rows`, and the `line` of the file on which they start. */
export async function openParts(file, options, onRead) {
  const text = pieces(file, onRead);
  let start = "";
  for (let next; start.length < SAMPLE_CHARS && !(next = await text.next()).done;) start += next.value;
  const layout = layoutOf(file.name, start.slice(0, SAMPLE_CHARS), options);
  return { layout, parts: split(start, text, layout) };
}

export function halves({ line, rows }) {
  const first = rows.slice(0, rows.length >> 1);
  return [{ line, rows: first }, { line: line + lineBreaks(first.join("")), rows: rows.slice(first.length) }];
}
