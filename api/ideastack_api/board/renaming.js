// A stack's name, edited in place.

import { hold } from "./board.js";
import { rename } from "./changes.js";
import { element } from "./dom.js";

const MAX_CHARACTERS = 1000;

export function startRenaming(label, id) {
  const earlier = label.textContent;
  const header = label.closest("header");
  const input = element("input", { dir: "auto", maxlength: MAX_CHARACTERS, "aria-label": "Name", value: earlier });
  const finish = (name, refocus) => {
    input.onblur = null;
    input.replaceWith(label);
    header.draggable = true;
    if (refocus) label.focus();
    hold(false);
    if (name && name !== earlier) rename(id, name);
  };
  input.onblur = () => finish(input.value.trim(), false);
  input.onkeydown = (event) => {
    // Enter also ends the composing of a Chinese or Japanese word.
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    finish(event.key === "Enter" && input.value.trim(), true);
  };
  hold(true);
  header.draggable = false; // Or the mouse could not select text.
  label.replaceWith(input);
  input.focus();
  input.select();
}
