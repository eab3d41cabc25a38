// The slider, the menu of methods, undo, and a method's picture.

import { setDetail, setMethod, setThemes, undo } from "./changes.js";
import { $ } from "./dom.js";
import { round } from "./round.js";

const DETAILS = ["Coarsest", "Coarser", "Usual", "Finer", "Finest"];
// A phone shows part of a picture's width: `scroll` brings the tree's texts, or the chart's topics, into view.
const PICTURES = {
  dendrogram: { name: "Dendrogram", alt: "The tree of the answers, and where it was cut into stacks", scroll: 0.5 },
  chart: { name: "Topics chart", alt: "The most frequent words, before and after they were joined", scroll: 1 },
};
const SETTLE_MS = 250; // Arrow keys step through the choices on the way to one.

const pending = new Map(); // The controls that are ahead of the job, and their timers.
let picture;

function regroupsOn(control, regroup) {
  control.oninput = () => {
    clearTimeout(pending.get(control));
    pending.set(control, null);
  };
  control.onchange = () => {
    const { value } = control;
    const timer = setTimeout(async () => {
      await regroup(value);
      if (pending.get(control) === timer) pending.delete(control);
      showControls();
    }, SETTLE_MS);
    pending.set(control, timer);
  };
}

function showControls() {
  const { job } = round;
  const { method = "elbow", detail = 0, themes = false } = job?.options ?? {};
  $("tools").hidden = !job;
  if (!pending.has($("method"))) $("method").value = method;
  if (!pending.has($("detail"))) $("detail").value = detail;
  $("detail").ariaValueText = DETAILS[Number($("detail").value) + 2];
  $("detail-control").hidden = !["elbow", "chat"].includes(method);
  $("themes").ariaPressed = themes;
  $("themes").hidden = !job?.result || method === "topics";
  $("undo").ariaDisabled = !round.history.length; // Not `disabled`, which would drop the focus.
  $("export").disabled = !job?.result?.final;
}

function showPicture() {
  const details = round.job?.result?.details ?? {};
  const kind = Object.keys(PICTURES).find((name) => details[name]);
  $("picture").hidden = !kind;
  if (!kind || details[kind] === picture) return;
  picture = details[kind];
  // As an image, an SVG can run nothing and load nothing.
  URL.revokeObjectURL($("picture-image").src);
  const url = URL.createObjectURL(new Blob([picture], { type: "image/svg+xml" }));
  const { name, alt, scroll } = PICTURES[kind];
  const frame = $("picture-image").parentElement;
  const onload = () => (frame.scrollLeft = scroll * (frame.scrollWidth - frame.clientWidth));
  $("picture-name").textContent = name;
  Object.assign($("picture-image"), { src: url, alt, onload });
  Object.assign($("picture-link"), { href: url, download: `${kind}.svg` });
}

regroupsOn($("detail"), (value) => setDetail(Number(value)));
regroupsOn($("method"), setMethod);
$("themes").onclick = () => setThemes($("themes").ariaPressed === "true" ? null : true);
$("undo").onclick = undo;
round.addEventListener("enter", () => {
  pending.forEach(clearTimeout);
  pending.clear();
});
round.addEventListener("change", showControls);
round.addEventListener("change", showPicture);
