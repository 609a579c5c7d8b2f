// What the check of a file shows: its first rows as they will be read, and the options that change that.
import { details, element, input, labelled, named, scroller, select, submit, table } from "./dom.js";
import { count, listed, time } from "./text.js";

const SHOWN_FIELDS = 40;
const COLUMNS = {
  label: "Label column",
  clicks: "Or a column of click counts",
  impressions: "With a column of impression counts",
  id: "Id column",
  weight: "Weight column",
  time: "Time column",
  timeFormat: "Time format, such as day-first or dd/MM/yyyy",
  ignore: "Columns to ignore, between commas",
};
const ENCODINGS = {
  "windows-1252": "Western European",
  "ISO-8859-15": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-31j": "Japanese, Shift JIS",
  GB18030: "Simplified Chinese",
  Big5: "Traditional Chinese",
  "windows-949": "Korean",
  "UTF-16LE": "with no byte-order mark",
};
const CHOICES = {
  header: ["First row", ["", "Is the header"], ["false", "Is data, with the label first"]],
  separator: ["Separator", ["", "As the file shows"], [",", "Comma"], [";", "Semicolon"], ["tab", "Tab"], ["|", "Pipe"], [" ", "Space"]],
  decimal: ["Decimal mark", ["", "As the file shows"], [".", "Point"], [",", "Comma"]],
  encoding: ["Encoding", ["", "UTF-8"], ...Object.entries(ENCODINGS).map(([name, use]) => [name, `${name} (${use})`])],
};

/** The service's advice names flags and query parameters, for which this page has boxes. */
export const withoutFlags = (text) => text
  .replace(/; (use|consider) ignore=.*$/s, "; name it under Options, in Columns to ignore")
  .replace(/; name one with --label.*?(?=\. The columns are)/s, "; name it under Options")
  .replace(/,? (with|as) --[\w-]+ .*$/s, " under Options")
  .replace(/\. If you know its encoding.*$/s, ". Choose its encoding under Options");

export function firstRowsTable(rows) {
  const fields = [...new Set(rows.flatMap((row) => Object.keys(row.features)))].slice(0, SHOWN_FIELDS);
  const own = {
    Clicks: (row) => (row.impressions === 1 ? String(row.clicks) : `${count(row.clicks)} of ${count(row.impressions)}`),
    ...(rows.some((row) => row.weight !== 1) && { Weight: (row) => String(row.weight) }),
    ...(rows.some((row) => row.time) && { Time: (row) => (row.time ? time(row.time) : "") }),
  };
  const valuesOf = (row, field) => (Object.hasOwn(row.features, field) ? row.features[field].join(", ") : "");
  return scroller(table([...Object.keys(own), ...fields.map(named)],
    rows.map((row) => [...Object.values(own).map((cell) => cell(row)), ...fields.map((field) => named(valuesOf(row, field)))])));
}

/** `onEdit` is told of each change, and `onCheck` gets the options that are not empty. */
export function optionsForm(options, open, onEdit, onCheck) {
  const boxes = [
    ...Object.entries(COLUMNS).map(([key, text]) => labelled(text, input(key, { value: options[key] ?? "" }))),
    ...Object.entries(CHOICES).map(([key, [text, ...choices]]) => labelled(text, Object.assign(select(key, choices), { value: options[key] ?? "" }))),
  ];
  function onsubmit(event) {
    event.preventDefault();
    const tidy = (key, value) => (key === "ignore" ? listed(value).join() : key in COLUMNS ? value.trim() : value);
    onCheck(Object.fromEntries([...new FormData(event.target)].map(([key, value]) => [key, tidy(key, value)]).filter(([, value]) => value)));
  }
  const form = element("form", { onsubmit, oninput: onEdit }, element("div", { className: "options" }, boxes), submit("Check again"));
  return Object.assign(details("Options", form), { open });
}
