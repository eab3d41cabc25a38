// What the board says about things that happened.

import { $, element, setChildren } from "./dom.js";

const figures = new Intl.NumberFormat("en");
const failures = new Map();

export const figure = (number) => figures.format(number);
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

/** The user closed a dialog. */
export class Cancelled extends Error {}

/** For screen readers. */
export function announce(text) {
  $("announcer").textContent = text;
}

/** Shows what is wrong with a subject, until that is cleared or replaced. `buttons` has an action for each label. */
export function showFailure(subject, text, buttons = { Dismiss() {} }) {
  const button = ([label, action]) => {
    const made = element("button", { type: "button" }, label);
    made.onclick = () => {
      clearFailure(subject);
      action();
    };
    return made;
  };
  if (failures.get(subject)?.firstChild.textContent === text) return;
  failures.set(subject, element("p", {}, element("span", {}, text), ...Object.entries(buttons).map(button)));
  drawFailures();
}

export function clearFailure(subject) {
  if (failures.delete(subject)) drawFailures();
}

function drawFailures() {
  setChildren($("toast"), [...failures.values()]);
  $("toast").hidden = !failures.size;
}

/** Runs an action that saves nothing, and shows its failure until it is tried again. */
export async function attempt(subject, action) {
  clearFailure(subject);
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Cancelled)) showFailure(subject, error.message);
  }
}
