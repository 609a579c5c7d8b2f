// The command that sends a file which is too large for the page.

const quoted = (word) => (/^[\w.,:/@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** `options` are named as in a query, and each but `header` has a flag of its name. */
export function replayCommand(fileName, model, { header, ...options }) {
  const server = new URL(".", location.href).href.replace(/\/$/, "");
  const flags = Object.entries({ server, model, ...options }).filter(([, value]) => value).flatMap(([key, value]) => [`--${key}`, value]);
  return ["regretless", "replay", fileName.replace(/^[-@]/, "./$&"), ...flags, ...(header ? ["--no-header"] : [])].map(quoted).join(" ");
}
