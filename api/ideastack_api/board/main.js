// The host's board. Each module attaches itself to its part of the page.

import "./board.js";
import "./chart.js";
import "./dragging.js";
import "./exporting.js";
import "./keyboard.js";
import "./picking.js";
import "./recent.js";
import "./room.js";
import "./start.js";
import "./status.js";
import "./summary.js";
import "./tools.js";
import { showPage } from "./pages.js";

window.addEventListener("hashchange", showPage);
showPage();
