// Follows a job's events. With fetch, because EventSource can neither send a key nor notice a silent line.

const SILENCE_MS = 40_000; // The service sends a heartbeat every 15 s.
const PAUSES_MS = [0, 500, 1000, 2000, 4000];
const NOTICEABLE_SKEW_MS = 2000; // A Date header is only good to a second.

let skew = 0;

/** The service's time, on which a deadline depends. */
export const serviceNow = () => Date.now() + skew;

/**
 * Calls `on.job(job, isFirst)`, `on.progress(fields)`,
 * `on.connection(isUp, isKeyed)` and at last `on.gone()`, until `signal` aborts.
 * `open(signal)` gives the stream's `response`, and whether it is `keyed`. `causes` are further events to open it anew on.
 */
export async function follow(open, on, signal, causes = []) {
  let line;
  const redial = () => line.abort();
  signal.addEventListener("abort", redial);
  for (const [target, name] of [[window, "offline"], ...causes]) target.addEventListener(name, redial, { signal });
  for (let failures = 0; !signal.aborted; failures++) {
    line = new AbortController();
    let isUp = false;
    let silence;
    const heard = () => {
      clearTimeout(silence);
      silence = setTimeout(redial, SILENCE_MS);
    };
    try {
      heard();
      const { response, keyed } = await open(line.signal);
      if ([401, 404].includes(response.status)) return on.gone(response.status);
      if (!response.ok) throw new Error(response.statusText);
      const offset = Date.parse(response.headers.get("Date")) - Date.now();
      skew = Math.abs(offset) > NOTICEABLE_SKEW_MS ? offset : 0;
      for await (const { name, data } of messages(response.body, heard)) {
        if (name === "deleted") return on.gone();
        if (name === "unavailable") break;
        if (!isUp) on.connection(true, keyed);
        if (name === "progress") on.progress(JSON.parse(data));
        else on.job(JSON.parse(data), !isUp);
        [isUp, failures] = [true, 0];
      }
    } catch {
      // Whatever broke the line, the cure is to open another.
    } finally {
      clearTimeout(silence);
      line.abort();
    }
    if (failures && !signal.aborted) on.connection(false);
    await new Promise((resolve) => setTimeout(resolve, PAUSES_MS[failures] ?? PAUSES_MS.at(-1)));
  }
}

async function* messages(body, heard) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let message = {};
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    heard();
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines) {
      if (line.startsWith("event:")) message.name = line.slice("event:".length).trim();
      else if (line.startsWith("data:")) message.data = (message.data ?? "") + line.slice("data:".length);
      else if (!line.trim()) {
        if (message.name || message.data) yield message;
        message = {};
      }
    }
  }
}
