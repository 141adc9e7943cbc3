// Connects the page's events to what handles them.

import "./files.js";
import { addRow, edited, fill, preview, submit } from "./forms.js";
import { shortcut } from "./keys.js";
import { listen } from "./live.js";
import { dialog, openAddress } from "./page.js";

const { events, hideKey } = document.body.dataset;
if (hideKey !== undefined) {
  // The cookie now holds the GM's key, and this screen may be turned toward the table.
  const url = new URL(location.href);
  url.searchParams.delete("key");
  history.replaceState(null, "", url);
}
if (events) listen(events);

addEventListener("keydown", shortcut);

addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.getAttribute("method") !== "post") return;
  event.preventDefault();
  submit(form, event.submitter);
});

addEventListener("input", ({ target }) => {
  const form = target instanceof Element && target.closest("form");
  if (form) edited(form, target);
});

document.addEventListener("campaign-changed", () => {
  for (const form of document.forms) if (form.checkVisibility?.() !== false) preview(form);
});

// A form comes with its first preview, but not with its odds.
const fetchOdds = () => {
  for (const form of document.forms) if (form.querySelector("[data-slot=odds]") && form.checkVisibility?.() !== false) preview(form);
};
dialog.addEventListener("filled", fetchOdds);
fetchOdds();

addEventListener("click", (event) => {
  const { target } = event;
  if (!(target instanceof Element)) return;
  // The second click of a double click would name the revision that the first one made.
  if (event.detail > 1 && target.closest("form button")) return event.preventDefault();
  if (target.closest("[data-close]")) return dialog.close();
  if (target.closest("[data-print]")) return print();
  if (target instanceof HTMLElement && target.dataset.fill) return fill(target);
  const adder = target.closest("[data-add-row]");
  if (adder) return addRow(adder);
  const link = target.closest("a[data-dialog]");
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  openAddress(link.href);
});
