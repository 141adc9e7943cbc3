// The lab: starts a simulation, follows it, and starts it again whenever the form changes.

import { ask, fields, parse } from "./page.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("lab-form"));
const result = /** @type {HTMLElement} */ (document.getElementById("lab-result"));
const progress = /** @type {HTMLProgressElement} */ (document.getElementById("lab-progress"));
const cancel = /** @type {HTMLElement} */ (document.getElementById("lab-cancel"));
const address = form.getAttribute("action") ?? "";

/** Counts requests, so that an old one's reply is dropped. */
let turn = 0;
let pause = 0;

/** @param {boolean} busy */
function showBusy(busy) {
  progress.hidden = cancel.hidden = !busy;
  result.ariaBusy = String(busy);
}

/**
 * The last result stays in view until the next is ready.
 * @param {string} url
 * @param {URLSearchParams | FormData} [body]
 */
async function follow(url, body) {
  const mine = ++turn;
  let reply = await ask(url, body);
  for (let wait = 40; mine === turn; wait = Math.min(wait * 1.3, 500)) {
    const page = parse(reply.html);
    const running = page.firstElementChild instanceof HTMLProgressElement ? page.firstElementChild : null;
    showBusy(running !== null);
    if (!running) return result.replaceChildren(page);
    progress.value = running.value;
    await new Promise((resolve) => setTimeout(resolve, wait));
    reply = await ask(`${address}/state`);
  }
}

function fitForm() {
  const chosen = fields(form);
  for (const part of form.querySelectorAll("[data-when]")) {
    const [name, values] = (part.getAttribute("data-when") ?? "").split("=");
    part.toggleAttribute("hidden", !values?.split(",").includes(String(chosen.get(name ?? ""))));
  }
  for (const shown of form.querySelectorAll("[data-shows]")) {
    shown.textContent = String(chosen.get(shown.getAttribute("data-shows") ?? ""));
  }
  const about = document.getElementById("lab-about");
  if (about) about.textContent = form.querySelector("[data-about]:checked")?.getAttribute("data-about") ?? "";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  clearTimeout(pause);
  await follow(address, fields(form));
  if (result.getBoundingClientRect().top > form.getBoundingClientRect().bottom) result.scrollIntoView();
});

form.addEventListener("input", ({ target }) => {
  fitForm();
  // What is typed, and a question that is only half put, wait for the button.
  const ready = target instanceof Element && !target.matches("textarea, input:not([type]), [name=question], [name=option]");
  if (!ready || turn === 0) return;
  clearTimeout(pause);
  pause = window.setTimeout(() => follow(address, fields(form)), 120);
});

cancel.addEventListener("click", () => follow(`${address}/cancel`, new URLSearchParams()));

fitForm();
if (result.firstElementChild instanceof HTMLProgressElement) {
  result.replaceChildren();
  follow(`${address}/state`);
}
