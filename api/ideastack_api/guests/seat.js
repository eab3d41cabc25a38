// A player's place in a round, and all that they have typed or chosen. It outlasts the tab, and other tabs share it.

const KEY = "ideastack.seat";

/**
 * `seat` is what is stored: `codes`, `job`, `token`, `name`, and for the present question
 * - `ideas`, each with `id`, `text`, and `unsent` ("text" or "withdrawal") until the service has it;
 * - `draft` and `editing`, which are half typed;
 * - `ballot`, as the service counts it, and `wanted`, the choices that it does not have yet;
 * - `refused` texts and `isBallotRefused`, until the player has seen that.
 * `trouble` and `gone` are keys of words.
 */
export const player = Object.assign(new EventTarget(), { seat: null, job: null, trouble: null, gone: null });

export const blankAnswers = () => ({ ideas: [], draft: "", editing: null, ballot: [], wanted: null });
export const changed = () => player.dispatchEvent(new Event("change"));

/** Not `randomUUID`, which a page has only under HTTPS. */
export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

let isStored = true;

export function storedSeat() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null;
  }
}

export function store(seat) {
  try {
    localStorage.setItem(KEY, JSON.stringify(seat));
  } catch {
    isStored = false; // Storage is full or forbidden, so the seat lasts as long as the page.
  }
}

/** Starts from what is stored, since another tab may have changed that. */
export function update(change) {
  const stored = isStored && storedSeat();
  const isOurs = stored?.token === player.seat.token;
  if (isOurs) player.seat = stored;
  change?.(player.seat);
  if (change && (isOurs || !stored)) store(player.seat);
  changed();
}

window.addEventListener("storage", ({ key }) => key === KEY && player.seat && update());
