// Where a file's text may be cut, so that the service reads the parts as it would read the whole. See its QuoteRepair.

/** The service looks this far for the end of a quote, so this much text must follow a row before it is judged. */
export const LOOKAHEAD_CHARS = 1 << 20;
/** In TSV, quotes that are this many whole rows apart are not taken to be one cell's. */
const STRAY_LINES = 1000;
const BREAK = /\r\n?|\n/g;

export const lineBreaks = (text) => text.match(BREAK)?.length ?? 0;

function lineEnd(text, at) {
  BREAK.lastIndex = at;
  return BREAK.test(text) ? BREAK.lastIndex : text.length;
}

/**
 * Reads the row at `at` with the quotes of RFC 4180, or with Spark's `backslashes` too. The `end` includes the line break.
 * A row with text after a closing quote ends with that line, and it has no `width`. Nor has one that is `unclosed`.
 */
export function scan(text, at, separator, backslashes = false) {
  const endsCell = (i) => i >= text.length || text[i] === separator || text[i] === "\n" || text[i] === "\r";
  const skipBlanks = (i) => {
    while (text[i] <= " " && !endsCell(i)) i++;
    return i;
  };
  for (let i = at, width = 1; ; i++, width++) {
    i = skipBlanks(i);
    if (text[i] === '"') {
      for (i++; text[i] !== '"' || text[i + 1] === '"'; i++) {
        if (i >= text.length) return { end: text.length, unclosed: true };
        if (text[i] === '"' || (backslashes && text[i] === "\\")) i++;
      }
      i = skipBlanks(i + 1);
      if (!endsCell(i)) return { end: lineEnd(text, i) };
    }
    while (!endsCell(i)) i++;
    if (text[i] !== separator) return { end: lineEnd(text, i), width };
  }
}

/** Where a row ends, and how far the text must `reach` for the service to find the same. */
function row(text, at, { separator, width }) {
  const end = lineEnd(text, at);
  if (!separator || !text.slice(at, end).includes('"')) return { end };
  const standard = scan(text, at, separator);
  const fits = standard.width === width;
  if (fits && standard.end === end) return { end };
  const escaped = scan(text, at, separator, true);
  if (escaped.width === width && (!fits || escaped.end < standard.end)) return escaped;

  const isRow = (line) => line.split(separator).length === width;
  if (!isRow(text.slice(at, end))) return standard;
  // The quote may be plain text. Outside TSV the service refuses one that never closes, so the next must be in its part.
  if (separator !== "\t") return fits || standard.unclosed ? standard : { end, reach: standard.end };
  if (!fits) return { end, reach: standard.end > end && !isRow(text.slice(end, lineEnd(text, end))) ? standard.end : end };
  const lines = text.slice(at, standard.end).split(BREAK).filter(Boolean);
  return lines.length > STRAY_LINES && lines.every(isRow) ? { end } : standard;
}

/**
 * The first place after `at` where the text may be cut. It is the end of a row, or of several whose quotes leave a doubt.
 * The end of the text is a place only if the file ends there.
 */
export function nextCut(text, at, layout) {
  let end = at;
  for (let reach = at + 1; end < reach && end - at < LOOKAHEAD_CHARS;) {
    const next = row(text, end, layout);
    [end, reach] = [next.end, Math.max(reach, next.reach ?? 0)];
  }
  return end;
}
