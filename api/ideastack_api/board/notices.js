// What the board says about things that happened.

import { $ } from "./dom.js";

const figures = new Intl.NumberFormat("en");

export const figure = (number) => figures.format(number);
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

/** The user closed a dialog, and needs no message about it. */
export class Cancelled extends Error {}

/** For screen readers. */
export function announce(text) {
  $("announcer").textContent = text;
}

/** Runs an action. Its failure stays on the screen until the next action, or until it is dismissed. */
export async function attempt(action) {
  $("toast").hidden = true;
  try {
    return await action();
  } catch (error) {
    if (error instanceof Cancelled) return;
    $("toast-text").textContent = error.message;
    $("toast").hidden = false;
  }
}

$("toast-close").onclick = () => ($("toast").hidden = true);
