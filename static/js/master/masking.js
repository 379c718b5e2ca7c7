// Answers that are typed in view of the class are masked. Where a style cannot do that, a password field does.
import { on } from "../page/events.js";
import { onScreen } from "../screen/root.js";

function mask() {
  for (const input of onScreen(".masked")) input.type = "password";
}

if (!CSS.supports("-webkit-text-security", "disc")) {
  on("htmx:afterRequest", ".docked", () => setTimeout(mask));
  document.addEventListener("anno:drawn", mask);
  mask();
}
