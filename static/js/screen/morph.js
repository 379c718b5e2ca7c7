// Turns the screen into a new view, and leaves alone what belongs to the person and not to the server.
import { root } from "./root.js";

const PERSONAL = ["open", "aria-invalid", "data-typed"];
const TYPED = ["value", "checked", "selected"];
// The value of an option or a box is not typed: it says what the label stands for, and must follow it.
const LABELLED = 'option, [type="checkbox"], [type="radio"], [type="hidden"]';

function mayUpdate(attribute, element) {
  if (PERSONAL.includes(attribute)) return false;
  if (attribute === "style") return !element.matches("[data-fit]");
  if (attribute === "value" && element.matches(LABELLED)) return true;
  const isTyped = TYPED.includes(attribute) && element.matches("input, select, option");
  // What is typed on the answer sheet is the team's, and follows a teammate.
  return !isTyped || Boolean(element.closest("#sheet"));
}

// A box stays as the person left it, until the server itself changes its mind.
function followTick(box, fresh) {
  if (box.type !== "checkbox" || box.defaultChecked === fresh.defaultChecked) return;
  box.defaultChecked = fresh.defaultChecked;
  box.checked = fresh.defaultChecked;
}

export function morph(view, { question, isSheetHeld }) {
  function stays(node) {
    if (!node.dataset) return false;
    if (isSheetHeld && node.id === "sheet") return true;
    return node.dataset.kept === question || "own" in node.dataset;
  }

  function beforeNodeMorphed(old, fresh) {
    if (stays(old)) return false;
    followTick(old, fresh);
    return true;
  }

  if (isSheetHeld) {
    // The new sheet's ids would have the morph take cards out of the one that is being held.
    const copy = root.querySelector("#sheet").cloneNode(true);
    view.getElementById("sheet").replaceWith(copy);
  }
  const callbacks = {
    beforeNodeMorphed,
    beforeNodeRemoved: (old) => old.dataset?.refusal === undefined,
    beforeAttributeUpdated: mayUpdate,
  };
  Idiomorph.morph(root, [...view.children], { morphStyle: "innerHTML", callbacks });
  htmx.process(root);
}
