// Sending one file as it is. The service reads it, and answers with a line for each step.
import { currentKey } from "./key.js";

/**
 * Starts to send a file. `onProgress` gets the share that has been sent, and the service's latest report if it has given
 * one. `done` resolves to the last report, and is rejected with `stopped` set after `stop`.
 */
export function upload(model, file, { encoding = "UTF-8", attempt = "", ...options }, onProgress) {
  const request = new XMLHttpRequest();
  let report = null;
  let read = 0;

  function takeLines() {
    const end = request.responseText.lastIndexOf("\n") + 1;
    const latest = request.responseText.slice(read, end).trim().split("\n").at(-1);
    read = end;
    report = latest && request.status === 200 ? JSON.parse(latest) : report;
    if (report && report.stage !== "failed") onProgress(1, report);
  }

  const done = new Promise((resolve, reject) => {
    const fail = (message, more) => reject(Object.assign(new Error(message), more));
    request.onabort = () => fail("It was stopped.", { stopped: true });
    request.onerror = () => fail("The connection was lost, or the file has changed since it was chosen.");
    request.onload = () => {
      takeLines();
      if (["checked", "learned"].includes(report?.stage)) return resolve(report);
      const problem = request.getResponseHeader("Content-Type")?.includes("problem") ? JSON.parse(request.responseText) : report;
      fail(problem?.detail ?? `The answer broke off, with HTTP ${request.status}.`, { status: request.status });
    };
  });
  request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / (total || 1), null);
  request.onprogress = takeLines;
  request.open("POST", `v1/models/${model}/files?${new URLSearchParams({ ...options, name: file.name })}`);
  request.setRequestHeader("Content-Type", `application/octet-stream; charset=${encoding}`);
  request.setRequestHeader("Accept", "application/x-ndjson");
  if (attempt) request.setRequestHeader("Idempotency-Key", attempt);
  if (currentKey()) request.setRequestHeader("Authorization", `Bearer ${currentKey()}`);
  request.send(file);
  return { done, stop: () => request.abort() };
}
