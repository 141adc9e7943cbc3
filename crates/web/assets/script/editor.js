// The workshop's editor: line numbers, jumps to a mistake, and a draft that outlives the page.

import { preview } from "./forms.js";
import { save } from "./page.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("workshop"));
const text = /** @type {HTMLTextAreaElement} */ (document.getElementById("rule-text"));
const gutter = /** @type {HTMLElement} */ (text.previousElementSibling);
const boxes = [...form.querySelectorAll("textarea")];

/** @param {string} rules */
const idOf = (rules) => /^\s*id\s*=\s*["']([a-z0-9-]+)/m.exec(rules)?.[1] ?? "house-rules";
const baseOf = /^\s*extends\s*=.*/m.exec(text.defaultValue)?.[0] ?? "";

/** @param {HTMLTextAreaElement} box */
const draftKey = (box) => `draft ${location.pathname} ${idOf(text.defaultValue)} ${baseOf} ${box.name}`;

function keep() {
  gutter.textContent = text.value.split("\n").map((_, at) => at + 1).join("\n");
  gutter.scrollTop = text.scrollTop;
  for (const box of boxes) {
    if (box.value === box.defaultValue) localStorage.removeItem(draftKey(box));
    else localStorage.setItem(draftKey(box), box.value);
  }
}

/** @param {number} number */
function goToLine(number) {
  const lines = text.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  text.focus();
  text.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
  text.scrollTo(0, (text.scrollHeight * (number - 1)) / lines.length - text.clientHeight / 2);
}

form.addEventListener("input", keep);
text.addEventListener("scroll", () => (gutter.scrollTop = text.scrollTop));

form.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.dataset.line) goToLine(Number(target.dataset.line));
  if (target.hasAttribute("data-download")) save(`${idOf(text.value)}.toml`, text.value);
});

form.addEventListener("reset", (event) => {
  event.preventDefault();
  if (!confirm("Discard your changes to this file?")) return;
  for (const box of boxes) box.value = box.defaultValue;
  keep();
  preview(form);
});

for (const box of boxes) box.value = localStorage.getItem(draftKey(box)) ?? box.value;
keep();
preview(form);
