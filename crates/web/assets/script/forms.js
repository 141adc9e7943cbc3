// Sends forms without leaving the page, so that a refusal appears beside what was typed.

import { focusQuestion, refresh, revision } from "./live.js";
import { ask, dialog, fields, focusOn, morph, openDialog, parse, toast } from "./page.js";

/**
 * The revision that a form named when its reply was lost. Trying again names it again, and so cannot apply twice.
 * @type {WeakMap<HTMLFormElement, string>}
 */
const unconfirmed = new WeakMap();

/**
 * The button that last sent a form, which "Overrule" presses again.
 * @type {WeakMap<HTMLFormElement, HTMLElement | null>}
 */
const pressed = new WeakMap();

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
export async function submit(form, button) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const seen = unconfirmed.get(form) ?? revision();
  const overruling = button?.hasAttribute("data-overrule");
  if (!overruling) pressed.set(form, button);
  const body = fields(form, pressed.get(form));
  if (overruling) body.set("force", "yes");
  body.set("revision", seen);
  const reply = await ask(form.getAttribute("action") ?? "", body);
  if (reply.lost) unconfirmed.set(form, seen);
  else unconfirmed.delete(form);
  if (reply.ok && reply.next) return location.assign(reply.next);
  form.ariaBusy = null;
  const slot = form.querySelector("[data-slot=refusal]");
  slot?.replaceChildren(reply.ok ? "" : parse(reply.html));
  if (reply.ok) finish(form, reply.html);
  else if (slot?.isConnected) slot.scrollIntoView({ block: "nearest" });
  else toast(reply.html);
}

/**
 * @param {HTMLFormElement} form
 * @param {string} html
 */
function finish(form, html) {
  if (form.hasAttribute("data-reset")) form.reset();
  if (parse(html).firstElementChild?.matches(".sheet")) return openDialog(html);
  if (dialog.contains(form)) dialog.close();
  else if (form.matches(".amount") && form.contains(document.activeElement)) focusOn(form.closest("article"));
  if (html) toast(html);
  else if (!form.matches(".question")) {
    // With nothing to tell, the command is waiting for answers.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    scrollTo(0, 0);
    focusQuestion();
  }
  refresh();
}

/** @type {WeakMap<HTMLFormElement, number>} */
const previews = new WeakMap();

/**
 * Shows what a form would do, once typing pauses.
 * @param {HTMLFormElement} form
 */
export function preview(form) {
  const url = form.dataset.preview;
  if (!url) return;
  clearTimeout(previews.get(form));
  const timer = window.setTimeout(async () => {
    const { html } = await ask(url, fields(form));
    const slot = form.querySelector("[data-slot=preview]");
    if (slot && previews.get(form) === timer) morph(slot, parse(html));
  }, 120);
  previews.set(form, timer);
}

/**
 * Adds an empty copy of the row before a button.
 * @param {Element} button
 */
export function addRow(button) {
  const row = button.previousElementSibling?.cloneNode(true);
  if (!(row instanceof Element)) return;
  for (const field of row.querySelectorAll("input, select")) /** @type {HTMLInputElement} */ (field).value = "";
  button.before(row);
  focusOn(row.querySelector("input, select"));
}
