// The crosses, latent factors and recency that the serving learner has found by itself.
import { hint, rebuild, scroller, section, table } from "./dom.js";
import { count, cross, figure } from "./text.js";

/** Each term that is in use, with its gain and the example at which it was found. */
export function terms({ crosses, factors, recency }) {
  const row = (prefix) => ({ fields, gain, foundAt }) => [prefix + cross(fields), figure(gain, 3), count(foundAt)];
  const factorRows = factors.active ? [[`Factors over ${factors.fields.join(", ")}`, figure(factors.gain, 3), "–"]] : [];
  return [...crosses.map(row("")), ...factorRows, ...recency.tracks.map(row("Recency of "))];
}

export function interactionsPanel() {
  const body = scroller();
  const node = section("Interactions", body);

  function update({ model: { interactions } }) {
    node.hidden = !interactions;
    const rows = interactions ? terms(interactions) : [];
    rebuild(body, JSON.stringify(rows), () => rows.length
      ? [table(["Term", "Gain", "Found at"], rows), hint("A gain is the log loss that each recent example would add without the term.")]
      : hint("None: no cross, factor or recency has paid so far."));
  }

  return { node, update };
}
