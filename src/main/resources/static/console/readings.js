// What each poll reads about a model. In a cluster, each request may reach another replica.
import { call, serviceNow } from "./api.js";

/** An older version is a replica's lag. Once every answer for this long has had one, the service has gone back to older data. */
const LAG_MILLIS = 6000;
/** Each replica samples only its own predictions, so what one has flagged is held while the others answer. */
const HELD_MILLIS = 30_000;
const WHOLE_HISTORY_MILLIS = 60_000;
const TAIL_MILLIS = 300_000;

export const latestAction = (history) => history?.actions.at(-1)?.version ?? 0;

function modelReader(name) {
  let newest;
  let behindSince;
  return async () => {
    const model = await call("GET", name);
    behindSince = model.version < newest?.version && model.id === newest.id ? behindSince ?? Date.now() : undefined;
    if (!behindSince || Date.now() - behindSince > LAG_MILLIS) [newest, behindSince] = [model, undefined];
    return newest;
  };
}

/** The whole history is about a megabyte, so most polls read only its last minutes. */
function historyReader(name) {
  let kept;
  let wholeAt = 0;
  let version = 0;
  return async (model) => {
    const wentBack = model.version < version;
    version = model.version;
    if (!wentBack && Date.now() - wholeAt < WHOLE_HISTORY_MILLIS) {
      const from = serviceNow() - TAIL_MILLIS;
      const tail = await call("GET", `${name}/history?from=${new Date(from).toISOString()}`);
      // An undo or a rollback changes older minutes too.
      if (latestAction(tail) <= latestAction(kept)) {
        const isOlder = (it) => (it.to ? Date.parse(it.to) <= from : Date.parse(it.time) < from);
        const joined = (list) => [...kept[list].filter(isOlder), ...tail[list].filter((it) => !isOlder(it))];
        kept = { ...kept, minutes: joined("minutes"), hours: joined("hours"), anomalies: joined("anomalies") };
        return kept;
      }
    }
    kept = await call("GET", `${name}/history`);
    wholeAt = Date.now();
    return kept;
  };
}

function fieldsReader(name) {
  let answers = [];
  let settings;
  return async (model) => {
    const answer = await call("GET", `${name}/fields`);
    // A change of settings may be the cure for a flag.
    const present = JSON.stringify([model.settings, model.challengers.map((it) => it.settings)]);
    answers = [{ ...answer, at: Date.now() }, ...answers.filter(({ at }) => present === settings && Date.now() - at < HELD_MILLIS)];
    settings = present;
    const sampled = answers.find((it) => it.askedRows > 0) ?? answer;
    const flagged = answers.flatMap((it) => it.fields).filter((field) => field.status !== "ok");
    const byName = new Map();
    for (const field of [...flagged, ...sampled.fields]) byName.set(field.name, byName.get(field.name) ?? field);
    return { ...sampled, fields: [...byName.values()] };
  };
}

/**
 * Returns a function that reads the model, its traffic, history, segments and fields. It fails if the model cannot be
 * read. Any other part that fails keeps its last value, if it has one, and is named in `unread` with the reason.
 */
export function readings(name) {
  const readModel = modelReader(name);
  const readers = {
    traffic: () => call("GET", `${name}/traffic`),
    history: historyReader(name),
    segments: () => call("GET", `${name}/segments`),
    fields: fieldsReader(name),
  };
  const last = {};
  return async () => {
    const model = await readModel();
    const unread = {};
    await Promise.all(Object.entries(readers).map(([part, read]) =>
      read(model).then((answer) => (last[part] = answer), (error) => (unread[part] = error.message))));
    return { ...last, model, unread };
  };
}
