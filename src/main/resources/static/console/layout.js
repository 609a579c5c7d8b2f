// The shape of a file of rows. The service decides how to read it, and these rules follow its Format and CsvLayout.
import { scan } from "./rows.js";

const SEPARATORS = [",", ";", "\t", "|"];
const LABEL_NAMES = ["click", "clicked", "label", "target", "is_click", "y"];
const SAMPLE_ROWS = 12;
const TABLE = "text/csv";
const JSON_LINES = "application/x-ndjson";
const BY_EXTENSION = [
  [/\.(csv|tsv|tab|psv)(\.gz)?$/i, TABLE],
  [/\.(jsonl|ndjson)(\.gz)?$/i, JSON_LINES],
  [/\.vw(\.gz)?$/i, "text/x-vw"],
  [/\.(libsvm|svm|libffm|ffm)(\.gz)?$/i, "text/x-libsvm"],
];
const BY_FIRST_LINE = [
  [/^\{/, JSON_LINES],
  [/^(([-+.\d\seE]*\s)?('\S*\s*)?\||[-+.\d]+\s[^|,;\t]*\|)/, "text/x-vw"],
  [/^[-+.\d]+\s+(qid|\d+):[-+.\d]/, "text/x-libsvm"],
];

function cells(row, separator) {
  const cell = new RegExp(`[${separator}](?: *"((?:[^"]|"")*)"[^${separator}]*|([^${separator}]*))`, "g");
  return [...(separator + row).matchAll(cell)].map(([, quoted, plain]) => (quoted?.replaceAll('""', '"') ?? plain).trim());
}

function firstRows(sample, separator) {
  const rows = [];
  for (let at = 0, end; rows.length < SAMPLE_ROWS && at < sample.length; at = end) {
    ({ end } = scan(sample, at, separator));
    if (sample.slice(at, end).trim()) rows.push({ separator, end, columns: cells(sample.slice(at, end), separator) });
  }
  return rows;
}

function mediaType(fileName, sample) {
  const line = sample.slice(0, 1000).split(/[\r\n]/).map((it) => it.trim()).find((it) => it && !it.startsWith("#")) ?? "";
  return (BY_EXTENSION.find(([pattern]) => pattern.test(fileName)) ?? BY_FIRST_LINE.find(([pattern]) => pattern.test(line)))?.[1] ?? TABLE;
}

function keysOf(line) {
  try {
    return Object.keys(JSON.parse(line));
  } catch {
    return [];
  }
}

/** The service tells from a part's first line whether JSON Lines are flat, and which columns they must have. */
function hasKeysOf(firstLine) {
  const wanted = keysOf(firstLine);
  return (row) => {
    const keys = new Set(keysOf(row));
    return wanted.every((key) => keys.has(key));
  };
}

const anyRow = () => true;

/**
 * A file's media type and, for a table, its separator, its columns, whether those say what to learn, and its head: the
 * header with any title above it. The header is the widest row that names the label or the counts, or else the widest.
 * `mayStart` tells whether the service finds the same layout in a part that starts with a row.
 */
export function layoutOf(fileName, sample, { label, clicks, impressions, header }) {
  const type = mediaType(fileName, sample);
  if (type !== TABLE) return { type, head: "", labelled: true, mayStart: type === JSON_LINES ? hasKeysOf(sample.match(/\S.*/)?.[0]) : anyRow };
  // With no header the first row is data, which may have quotes that are escaped as Spark does.
  const start = header === "false" ? sample.replaceAll('\\"', "'") : sample;
  const rows = SEPARATORS.flatMap((separator) => firstRows(start, separator).slice(0, header === "false" ? 1 : SAMPLE_ROWS));
  const width = (row) => row.columns.filter(Boolean).length;
  const widest = (some) => some.reduce((best, row) => (!best || width(row) > width(best) ? row : best), null);
  if (header === "false") {
    const { separator = ",", columns = [] } = widest(rows) ?? {};
    return { type, head: "", labelled: true, separator, width: columns.length, mayStart: (row) => !row.includes('"') };
  }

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
  return { type, separator, columns, width: columns.length, labelled, head: sample.slice(0, end), mayStart: anyRow };
}
