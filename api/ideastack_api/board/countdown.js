// The time left, for the board, the projector and the phones.

import { $ } from "./dom.js";
import { serviceNow } from "./events.js";

const LAST_SECONDS = 10;
const TICK_MS = 200;

let ticking;

/** Shows it while the job is open. */
export function showCountdown(job) {
  const tick = () => {
    const left = Math.max(0, Math.ceil((Date.parse(job.deadline) - serviceNow()) / 1000));
    const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
    const parts = [...(hours ? [hours] : []), minutes, left % 60];
    $("countdown").textContent = parts.map((part, at) => String(part).padStart(at ? 2 : 1, "0")).join(":");
    $("countdown").classList.toggle("ending", left <= LAST_SECONDS);
  };
  clearInterval(ticking);
  $("countdown").hidden = job?.status !== "open";
  if ($("countdown").hidden) return;
  ticking = setInterval(tick, TICK_MS);
  tick();
}
