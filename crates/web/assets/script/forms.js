// Sends forms without leaving the page, so that a refusal appears beside what was typed.

import { focusQuestion, refresh, revision } from "./live.js";
import { ask, dialog, fields, focusOn, morph, openAddress, openDialog, parse, toast } from "./page.js";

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
  markFault(form);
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

/**
 * Marks the field that the form's refusal is about, if any.
 * @param {HTMLFormElement} form
 */
function markFault(form) {
  const input = form.querySelector(".refusal[data-input]")?.getAttribute("data-input");
  for (const field of form.querySelectorAll("input, select")) {
    const at = input && field.getAttribute("name")?.split(".")[1] === input;
    field.ariaInvalid = at ? "true" : null;
  }
}

/**
 * Follows a change to one of a form's fields.
 * @param {HTMLFormElement} form
 * @param {Element} field
 */
export async function edited(form, field) {
  if (field instanceof HTMLInputElement && field.name === form.dataset.subject) {
    await openAddress(`${form.dataset.address}&${new URLSearchParams({ [field.name]: field.value })}`);
    return focusOn(dialog.querySelector(`[name="${CSS.escape(field.name)}"]:checked`));
  }
  // What was refused is no longer what the form says.
  if (form.dataset.preview && !field.matches("[type=file]")) form.querySelector("footer [data-slot=refusal]")?.replaceChildren();
  preview(form);
}

/**
 * Puts a button's word into the field before it.
 * @param {HTMLElement} button
 */
export function fill(button) {
  const field = Array.from(button.closest(".field")?.querySelectorAll("input") ?? []).at(-1);
  if (!field) return;
  field.value = button.dataset.fill ?? "";
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @type {WeakMap<HTMLFormElement, number>} */
const previews = new WeakMap();

/**
 * Shows what a form would do, and its odds, once typing pauses.
 * @param {HTMLFormElement} form
 */
export function preview(form) {
  const url = form.dataset.preview;
  if (!url) return;
  clearTimeout(previews.get(form));
  const odds = form.querySelector("[data-slot=odds]");
  const show = async (/** @type {Element | null} */ slot, /** @type {string} */ from) => {
    const { html, lost } = await ask(from, fields(form));
    if (!slot || previews.get(form) !== timer) return;
    morph(slot, parse(lost && slot === odds ? "" : html));
    markFault(form);
  };
  const timer = window.setTimeout(() => {
    show(form.querySelector("[data-slot=preview]"), url);
    if (odds) show(odds, odds.getAttribute("data-from") ?? "");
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
