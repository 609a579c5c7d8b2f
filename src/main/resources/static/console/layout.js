// The shape of a file of rows. The service decides how to read it, and these rules follow its Format and CsvLayout.

const SEPARATORS = [",", ";", "\t", "|"];
const LABEL_NAMES = ["click", "clicked", "label", "target", "is_click", "y"];
const SAMPLE_ROWS = 12;
const TABLE = "text/csv";
const BY_EXTENSION = [
  [/\.(csv|tsv|tab|psv)(\.gz)?$/i, TABLE],
  [/\.(jsonl|ndjson)(\.gz)?$/i, "application/x-ndjson"],
  [/\.vw(\.gz)?$/i, "text/x-vw"],
  [/\.(libsvm|svm|libffm|ffm)(\.gz)?$/i, "text/x-libsvm"],
];
const BY_FIRST_LINE = [
  [/^\{/, "application/x-ndjson"],
  [/^(([-+.\d\seE]*\s)?('\S*\s*)?\||[-+.\d]+\s[^|,;\t]*\|)/, "text/x-vw"],
  [/^[-+.\d]+\s+(qid|\d+):[-+.\d]/, "text/x-libsvm"],
];

/**
 * Where the row that starts at `at` ends, its line break included, or -1 if more text is needed to tell. With a
 * separator, a cell that begins with a quote may hold line breaks. A quote inside a cell is plain text.
 */
export function rowEnd(text, at, separator) {
  let mayQuote = Boolean(separator);
  for (let i = at; i < text.length; i++) {
    const char = text[i];
    if (char === "\n") return i + 1;
    if (char === "\r") return i + 1 === text.length ? -1 : i + (text[i + 1] === "\n" ? 2 : 1);
    if (char === '"' && mayQuote) {
      // A doubled quote closes the cell and opens it again.
      i = text.indexOf('"', i + 1);
      if (i < 0) return -1;
    } else {
      mayQuote = char === separator || (mayQuote && (char === " " || char === "\t"));
    }
  }
  return -1;
}

function cells(row, separator) {
  const cell = new RegExp(`[${separator}](?: *"((?:[^"]|"")*)"[^${separator}]*|([^${separator}]*))`, "g");
  return [...(separator + row).matchAll(cell)].map(([, quoted, plain]) => (quoted?.replaceAll('""', '"') ?? plain).trim());
}

function firstRows(sample, separator) {
  const rows = [];
  for (let at = 0, end; rows.length < SAMPLE_ROWS && (end = rowEnd(sample, at, separator)) > 0; at = end) {
    if (sample.slice(at, end).trim()) rows.push({ separator, end, columns: cells(sample.slice(at, end), separator) });
  }
  return rows;
}

function mediaType(fileName, sample) {
  const line = sample.slice(0, 1000).split(/[\r\n]/).map((it) => it.trim()).find((it) => it && !it.startsWith("#")) ?? "";
  return (BY_EXTENSION.find(([pattern]) => pattern.test(fileName)) ?? BY_FIRST_LINE.find(([pattern]) => pattern.test(line)))?.[1] ?? TABLE;
}

/**
 * A file's media type and, for a table, its separator, its columns, whether those say what to learn, and its head: the
 * header with any title above it. The header is the widest row that names the label or the counts, or else the widest.
 */
export function layoutOf(fileName, sample, { label, clicks, impressions, header }) {
  const type = mediaType(fileName, sample);
  if (type !== TABLE) return { type, head: "", labelled: true };
  const rows = SEPARATORS.flatMap((separator) => firstRows(`${sample}\n`, separator).slice(0, header === "false" ? 1 : SAMPLE_ROWS));
  const width = (row) => row.columns.filter(Boolean).length;
  const widest = (some) => some.reduce((best, row) => (!best || width(row) > width(best) ? row : best), null);
  if (header === "false") return { type, head: "", labelled: true, separator: widest(rows)?.separator ?? "," };

  const among = (row, names) => row.columns.filter((column) => names.some((name) => name.toLowerCase() === column.toLowerCase())).length;
  const labelNames = label ? [label] : LABEL_NAMES;
  const firstNaming = (names, least) =>
    widest(SEPARATORS.map((separator) => {
      const naming = rows.filter((row) => row.separator === separator && among(row, names) >= least);
      return naming.find((row) => width(row) > 1) ?? naming[0];
    }).filter(Boolean));
  const byLabel = clicks || impressions ? null : firstNaming(labelNames, 1);
  const byCounts = label ? null : firstNaming([clicks ?? "clicks", impressions ?? "impressions"], 2);
  const { separator = ",", end = 0, columns = [] } = byLabel ?? byCounts ?? widest(rows) ?? {};
  const labelled = byLabel ? among(byLabel, labelNames) === 1 : Boolean(byCounts);
  return { type, separator, columns, labelled, head: sample.slice(0, end) };
}
