// Files that are dropped on the page, and files that are saved from it.

import { openAddress, save } from "./page.js";

/** @returns {HTMLInputElement | null} */
function importField() {
  return document.querySelector("dialog[open] .drop input, main .drop input");
}

/**
 * Where dropped files go, unless the browser itself will put them in a field.
 * @param {DragEvent} event
 */
function landing({ dataTransfer, target }) {
  const native = target instanceof HTMLInputElement && target.type === "file";
  if (native || !dataTransfer?.types.includes("Files")) return null;
  return importField() ?? document.querySelector("a[data-import]");
}

addEventListener("dragover", (event) => {
  if (landing(event)) event.preventDefault();
});

addEventListener("drop", async (event) => {
  const place = landing(event);
  if (!place) return;
  event.preventDefault();
  // The event's own list is emptied when it ends.
  const held = new DataTransfer();
  for (const file of event.dataTransfer?.files ?? []) held.items.add(file);
  if (place instanceof HTMLAnchorElement && !(await openAddress(place.href))) return;
  const field = importField();
  if (!field) return;
  field.files = held.files;
  field.dispatchEvent(new Event("input", { bubbles: true }));
});

// A browser that is refused while it is still sending reports only a lost connection.
addEventListener(
  "input",
  ({ target }) => {
    if (!(target instanceof HTMLInputElement) || !target.dataset.mostBytes) return;
    const most = Number(target.dataset.mostBytes);
    const over = [...(target.files ?? [])].reduce((bytes, file) => bytes + file.size, 0) > most;
    if (over) target.value = "";
    const refusal = Object.assign(document.createElement("p"), {
      className: "refusal",
      textContent: target.dataset.tooLarge,
    });
    target.form?.querySelector("[data-slot=refusal]")?.replaceChildren(over ? refusal : "");
  },
  { capture: true },
);

addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement) || !target.dataset.save) return;
  save(target.dataset.save, Uint8Array.from(atob(target.value), (letter) => letter.charCodeAt(0)));
});
