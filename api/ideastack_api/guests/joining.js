// From the code in the address, or one that is typed, to a seat.

import { $ } from "../board/dom.js";
import { blankAnswers, store, storedSeat } from "./seat.js";
import { backOff, call, troubleOf } from "./sending.js";
import { say } from "./words.js";

const REFUSALS = { 401: "removed", 403: "locked", 404: "wrongCode", 409: "full" };

const plain = (code) => code.toUpperCase().replace(/[^A-Z0-9]/g, "");

/** Gives the seat, once there is one, and leaves its code in the address for a reload to find. */
export async function takeSeat() {
  const code = plain(location.pathname.split("/").pop());
  const seat = storedSeat()?.codes.includes(code) ? storedSeat() : await askToJoin(code);
  store(seat);
  history.replaceState(null, "", seat.codes.at(-1));
  $("joining").hidden = true;
  return seat;
}

function askToJoin(code) {
  $("joining").hidden = false;
  $("code").value = code;
  $("code-field").hidden = Boolean(code);
  return new Promise((resolve) => {
    // A code that is new to this phone may be another room's, or its own room's new one. The player can tell.
    latestRound().then((job) => {
      if (!job) return;
      $("resume").hidden = false;
      $("resume-name").textContent = say("resume").replace("{name}", () => storedSeat().name);
      $("resume-question").textContent = job.prompt;
      $("resume").onclick = () => resolve(storedSeat());
    });
    $("joining").onsubmit = async (event) => {
      event.preventDefault();
      $("join").disabled = true;
      const seat = await join(plain($("code").value), $("nickname").value.trim());
      $("join").disabled = false;
      if (seat) resolve(seat);
    };
  });
}

/** The question that the stored seat's room is at, if the seat is still good. */
async function latestRound() {
  const seat = storedSeat();
  let job;
  for (let id = seat?.job; id; id = job?.join.next) job = (await call("GET", `v1/jobs/${id}`, seat.token)).body;
  return job;
}

async function join(code, nickname) {
  const earlier = storedSeat();
  if (earlier?.codes.includes(code)) return earlier;
  $("join-error").textContent = "";
  // With a token of its own, the phone is one player however often it asks, and under whichever code.
  const hex = (byte) => byte.toString(16).padStart(2, "0");
  const token = earlier?.token ?? `player_${Array.from(crypto.getRandomValues(new Uint8Array(16)), hex).join("")}`;
  for (let failures = 0; ; failures++) {
    const reply = await call("POST", `v1/join/${code || "-"}`, null, { nickname, token });
    if (reply.ok) {
      const isSameRoom = (await latestRound())?.id === reply.body.job;
      if (isSameRoom) return { ...earlier, codes: [...earlier.codes, code] };
      return { ...reply.body, codes: [code], refused: [], ...blankAnswers() };
    }
    $("join-error").textContent = say(troubleOf(reply) ?? REFUSALS[reply.status] ?? "failed");
    if (reply.status === 404) {
      $("code-field").hidden = false;
      $("code").focus();
    }
    if (!troubleOf(reply)) return null;
    await backOff(failures);
  }
}
