// What the key may do. A page is built for one set of roles, and is built again when they change.
import { call } from "./api.js";
import { setText } from "./dom.js";

let known = { roles: ["admin"] };

export const may = (role) => role === "predict" || known.roles.includes("admin") || known.roles.includes(role);

/** The address that this process follows, if it is a follower. */
export const followed = () => known.follows;

/** Disables a button, or all controls of a form, unless the key has the role. */
export function needs(role, control) {
  for (const each of may(role) ? [] : control.elements ?? [control]) {
    Object.assign(each, { disabled: true, title: `This needs a key with the role ${role}.` });
  }
  return control;
}

/** Resolves to whether they have changed. During an upgrade an older pod may answer, which has no such route. */
export async function refreshRoles() {
  const before = JSON.stringify(known);
  known = await call("GET", "/v1/role").catch((error) => (error.status === 403 || error.status === 404 ? known : Promise.reject(error)));
  setText(document.getElementById("role"), sessionStorage.bearer && `Role: ${known.roles.join(", ")}`);
  return JSON.stringify(known) !== before;
}
