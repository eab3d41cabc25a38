// Requests to the public API. Paths are relative, so the board also works below a proxy's prefix.

import { askForKey, credentials } from "./key.js";

const TIMEOUT_MS = 120_000;

export const jobPath = (id) => `v1/jobs/${encodeURIComponent(id)}`;

/** The response, or an error with the problem's `field`. `body` is a form, or is sent as JSON. */
export async function request(method, path, body) {
  const json = body !== undefined && !(body instanceof FormData);
  for (;;) {
    const response = await fetch(path, {
      method,
      headers: { ...credentials(), ...(json && { "Content-Type": "application/json" }) },
      body: json ? JSON.stringify(body) : body,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => {
      throw new Error("The service cannot be reached. Check the connection, and try again.");
    });
    if (response.ok) return response;
    if (response.status !== 401) throw await refusal(response);
    await askForKey();
  }
}

export async function call(method, path, body) {
  return (await request(method, path, body)).json();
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

async function refusal(response) {
  const problem = await response.json().catch(() => ({}));
  const message = problem.detail ? inWords(problem) : `The service answered with error ${response.status}.`;
  return Object.assign(new Error(message), { field: problem.field, status: response.status });
}
