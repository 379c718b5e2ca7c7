// Holds what is tapped or typed while the page's modules are on their way, and repeats it once they have run.
// It must listen before the page is drawn, so it alone is not a module.
{
  const edits = [];
  let tapped = null;

  const noteEdit = ({ type, target }) => {
    const isNoted = edits.some((edit) => edit.type === type && edit.target === target);
    if (!isNoted) edits.push({ type, target });
  };

  // Only the last tap counts: someone who sees nothing happen taps again.
  const holdTap = (event) => {
    const control = event.target.closest("button, [role=button]");
    if (!control) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    tapped = control;
  };

  const listeners = Object.entries({ input: noteEdit, change: noteEdit, click: holdTap });
  for (const [type, listener] of listeners) addEventListener(type, listener, true);

  // The window hears of this after the document, where htmx starts.
  addEventListener("DOMContentLoaded", () => {
    for (const [type, listener] of listeners) removeEventListener(type, listener, true);
    for (const { type, target } of edits) target.dispatchEvent(new Event(type, { bubbles: true }));
    tapped?.click();
  });
}
