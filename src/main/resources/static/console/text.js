// Numbers, times and crosses as the page writes them. What is written here can be pasted back into a form.

const UNITS = [["d", 86400], ["h", 3600], ["min", 60], ["s", 1]];
const TIME = /^(\d{4}-\d\d-\d\d)[T ]\s*(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)?\s*(Z|UTC|GMT)?\s*(?:([+-]\d\d):?(\d\d)?)?$/i;

export const count = (number) => number?.toLocaleString("en") ?? "–";

export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export const figure = (number, digits = 4) => number?.toPrecision(digits) ?? "–";

export const interval = ({ mean, lower, upper }) => `${figure(mean, 2)} (${figure(lower, 2)} to ${figure(upper, 2)})`;

export const percent = (share, digits = 3) => (share == null ? "–" : `${Number((100 * share).toPrecision(digits))}%`);

/** The service's messages begin in lower case and have no full stop. */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");

export function duration(seconds) {
  if (seconds == null) return "–";
  const [unit, size] = UNITS.find(([, length]) => seconds >= 2 * length) ?? UNITS.at(-1);
  return `${Number((seconds / size).toFixed(1))} ${unit}`;
}

/** A time in the browser's zone, such as 2030-01-31 14:00:00 +01:00. */
export function time(instant) {
  const date = new Date(instant);
  const ahead = -date.getTimezoneOffset() * 60_000;
  const zone = ahead ? (ahead > 0 ? "+" : "-") + new Date(Math.abs(ahead)).toISOString().slice(11, 16) : "UTC";
  return `${new Date(+date + ahead).toISOString().slice(0, 19).replace("T", " ")} ${zone}`;
}

/** The service's advice names routes, for which the page has controls. */
const ADVICE = [
  [/POST \/feeds\/accept/g, "press Accept"],
  [/: see GET \/history/g, ": see History"],
  [/To go ahead all the same, add \?force=true/g, "Change the senders first, or force the promotion of a challenger that has these settings"],
  [/ \(with \?rows=false if that fails\)/g, ""],
  [/POST \/undo with.*/gs, "undo any range"],
  [/Add \?negativeSampleRate=.*/gs, "Upload it through the API, with the share that the live feed sends"],
  [/\d{4}-\d\d-\d\dT\d\d:\d\d:[\d.]+Z/g, time],
];

/** A message of the service's, with the page's controls and the browser's time zone. */
export const inPageWords = (message) => ADVICE.reduce((text, [theirs, ours]) => text.replace(theirs, ours), message);

/** The epoch milliseconds of a time as the page or the API writes it, or null. With no zone it is the browser's. */
export function parseTime(text) {
  const [matched, day, hours, minutes, seconds = "00", fraction = "", utc, zoneHours, zoneMinutes = "00"] = text.match(TIME) ?? [];
  // Date.parse alone would move the 30th of February to March.
  if (!matched || new Date(day).toJSON()?.slice(0, 10) !== day) return null;
  const zone = zoneHours ? `${zoneHours}:${zoneMinutes}` : utc ? "Z" : "";
  const millis = Date.parse(`${day}T${hours.padStart(2, "0")}:${minutes}:${seconds}${fraction}${zone}`);
  return Number.isNaN(millis) ? null : millis;
}

/** A version, with or without its commas, or null. */
export const parseVersion = (text) => (/^(\d+|\d{1,3}(,\d{3})+)$/.test(text) ? Number(text.replaceAll(",", "")) : null);

export const listed = (text, separator = ",") => text.split(separator).map((it) => it.trim()).filter(Boolean);

export const cross = (fields) => fields.join(" × ");

export const parseCrosses = (text) => listed(text).map((it) => listed(it, /[*×]|\s+x\s+/));

/** The service compares field names without their case, unless they are one letter long. */
export const folded = (name) => (name.trim().length === 1 ? name.trim() : name.trim().toLowerCase());

export const sameCross = (a, b) => JSON.stringify(a.map(folded).sort()) === JSON.stringify(b.map(folded).sort());
