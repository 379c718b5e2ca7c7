// In a lobby that nobody has reached after a minute, the help on joining opens by itself.
import { root } from "../screen/root.js";

const PATIENCE = 60000;

setTimeout(() => {
  const help = root.querySelector("[data-opens-itself]");
  if (help && !root.querySelector(".panel[open]")) help.open = true;
}, PATIENCE);
