// The saves that are on their way. Links and buttons wait for them, since they may leave nothing to ask about.

const saves = new Set();

export const isSaving = () => saves.size > 0;

export function trackSave(promise) {
  const save = promise.finally(() => saves.delete(save));
  saves.add(save);
}

export async function afterSaves() {
  while (isSaving()) {
    await Promise.allSettled(saves);
    await new Promise((resolve) => setTimeout(resolve)); // The next in htmx's queue has then begun.
  }
}
