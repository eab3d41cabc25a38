// Requests to the public API. Paths are relative, so the board also works below a proxy's prefix.

import { askForKey, credentials, faultOfKey } from "./key.js";

const TIMEOUT_MS = 120_000;
const PASSING = [429, 502, 503, 504];

export const jobPath = (id) => `v1/jobs/${encodeURIComponent(id)}`;

/** Not `randomUUID`, which a page has only under HTTPS. */
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * The response, or an error with the problem's members, and `passing` if another try may work.
 * `body` is a form, or is sent as JSON. Requests with the same `once` take effect once.
 * If a key had to be entered, `onKey` is called before the request is sent again.
 */
export async function request(method, path, body, { once, timeout = TIMEOUT_MS, onKey } = {}) {
  const json = body !== undefined && !(body instanceof FormData);
  const headers = { ...(json && { "Content-Type": "application/json" }), ...(once && { "Idempotency-Key": once }) };
  const job = path.match(/^v1\/jobs\/[^/]+/)?.[0];
  for (;;) {
    const response = await fetch(path, {
      method,
      headers: { ...credentials(), ...headers },
      body: json ? JSON.stringify(body) : body,
      signal: AbortSignal.timeout(timeout),
    }).catch(unreachable);
    if (response.ok) return response;
    // To another owner's key, a job is missing.
    const fault = [401, 404].includes(response.status) && (await faultOfKey(job));
    if (!fault && response.status !== 401) throw await refusal(response);
    await askForKey(job, fault);
    onKey?.();
  }
}

export async function call(...parts) {
  return (await request(...parts)).json().catch(unreachable);
}

export function form(fields) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value != null && value !== "") data.append(name, value);
  return data;
}

/** A problem's detail, without the field's name that leads it. */
export function inWords({ detail, field }) {
  return detail.startsWith(`${field}: `) ? detail.slice(field.length + 2) : detail;
}

function unreachable() {
  throw Object.assign(new Error("The service cannot be reached."), { passing: true });
}

async function refusal(response) {
  const { status } = response;
  const problem = await response.json().catch(() => ({}));
  const message = problem.detail ? inWords(problem) : `The service answered with error ${status}.`;
  return Object.assign(new Error(message), problem, { status, passing: PASSING.includes(status) });
}
