// The notice that shows while the deployment writes an older format than this pod supports.
import { call } from "./api.js";
import { setText } from "./dom.js";

const notice = document.getElementById("format");

export async function refreshFormatNotice() {
  // During an upgrade an older pod may answer, which has no such route. The notice then stays as it is.
  const format = await call("GET", "/v1/format").catch(() => null);
  if (!format) return;
  const text = format.level < format.supported
    ? `The stored format is at level ${format.level}, and this pod supports ${format.supported}. `
      + "Once every pod runs this release, raise it with PUT /v1/format. That cannot be reversed."
    : "";
  setText(notice, text);
}
