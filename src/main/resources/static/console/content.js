// A file's content: whether it is text that the page can cut into parts, and that text.

const READ_BYTES = 1 << 16;
const HEAD_BYTES = 512;
const GZIP = /^1f8b/;
/** Zip, bzip2, xz, zstd, Parquet, gzip within gzip, PDF, old Office files, JPEG and PNG. Others show by their control characters. */
const BINARY = /^(504b0[35]|425a683.31415926|fd377a585a00|28b52ffd|504152311|1f8b|255044462d3|d0cf11e0|ffd8ff|89504e47)/;
const MOST_CONTROLS = 2;
const BYTE_ORDER_MARKS = [["efbbbf", "UTF-8"], ["fffe", "UTF-16LE"], ["feff", "UTF-16BE"]];

/** The browser and the service both know each by this name. */
export const ENCODINGS = [
  ["UTF-8"],
  ["windows-1252", "Western European"],
  ["ISO-8859-15", "Western European"],
  ["windows-1250", "Central European"],
  ["windows-1251", "Cyrillic"],
  ["windows-31j", "Japanese, Shift JIS"],
  ["GB18030", "Simplified Chinese"],
  ["Big5", "Traditional Chinese"],
  ["windows-949", "Korean"],
  ["UTF-16LE"],
  ["UTF-16BE"],
].map(([name, use]) => [name, use ? `${name} (${use})` : name]);

const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

export const bytesOf = (blob) => blob.arrayBuffer().then(
  (buffer) => new Uint8Array(buffer),
  () => Promise.reject(new Error("It cannot be read. It may have changed since it was chosen.")));

/** A file's bytes in pieces, unzipped if it is gzip. */
async function* unpacked(file, onRead) {
  const gzipped = GZIP.test(hex(await bytesOf(file.slice(0, 2))));
  let read = 0;
  const bytes = new ReadableStream({
    async pull(stream) {
      if (read >= file.size) return stream.close();
      stream.enqueue(await bytesOf(file.slice(read, (read += READ_BYTES))));
      onRead(Math.min(read, file.size));
    },
  });
  const reader = (gzipped ? bytes.pipeThrough(new DecompressionStream("gzip")) : bytes).getReader();
  const unreadable = (error) => Promise.reject(gzipped
    ? Object.assign(new Error("It cannot be unzipped here: it is damaged, or is several gzip files joined. Unzip it first."), { packed: true })
    : error);
  for (let next; !(next = await reader.read().catch(unreadable)).done;) yield next.value;
}

async function* decoded(first, rest, encoding) {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = (bytes) => {
    try {
      return decoder.decode(bytes, { stream: Boolean(bytes) });
    } catch {
      throw Object.assign(new Error(`It is not ${encoding} text.`), { need: "encoding" });
    }
  };
  yield decode(first);
  for await (const bytes of rest) yield decode(bytes);
  yield decode();
}

/**
 * Resolves to a file's text in pieces, or to null if it is binary. A byte-order mark overrules `encoding`. `onRead` is
 * told how many bytes have been read.
 */
export async function openText(file, encoding, onRead) {
  const bytes = unpacked(file, onRead);
  const { value: first = new Uint8Array() } = await bytes.next();
  const head = first.subarray(0, HEAD_BYTES);
  const start = hex(head);
  const named = BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark))?.[1] ?? encoding;
  const controls = named.startsWith("UTF-16") ? [] : head.filter((byte) => byte < 0x09 || (byte > 0x0d && byte < 0x1b));
  return BINARY.test(start) || controls.length > MOST_CONTROLS ? null : decoded(first, bytes, named);
}
