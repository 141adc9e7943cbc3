// Changes to the page: patching in the server's HTML, the dialog and the toast.

/** Tells the server that a piece of a page is wanted. */
const FRAGMENT = { "X-Bivouac": "fragment" };

/**
 * @param {string} html
 * @returns {DocumentFragment}
 */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/**
 * Makes one node's children like another's, keeping focus, typed text and open folds.
 * @param {ParentNode & Node} old
 * @param {ParentNode & Node} fresh
 */
export function morph(old, fresh) {
  const idOf = (/** @type {Node} */ node) => (node instanceof Element ? node.id : "");
  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map(idOf));
  for (const child of Array.from(old.children)) if (child.id && !ids.has(child.id)) child.remove();
  let at = old.firstChild;
  for (const node of wanted) {
    const id = idOf(node);
    const match = id ? [...old.children].find((child) => child.id === id) : at;
    if (!match || match.nodeName !== node.nodeName || idOf(match) !== id) {
      old.insertBefore(node, at);
      continue;
    }
    if (match === at) at = at.nextSibling;
    else old.insertBefore(match, at);
    if (match instanceof Element && node instanceof Element) patch(match, node);
    else if (match.nodeValue !== node.nodeValue) match.nodeValue = node.nodeValue;
  }
  while (at) {
    const next = at.nextSibling;
    at.remove();
    at = next;
  }
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function patch(old, fresh) {
  // The script, not the server, fills a slot.
  if (old.hasAttribute("data-slot") && fresh.hasAttribute("data-slot")) return;
  const ours = (/** @type {string} */ name) => name === "open" || name === "aria-busy";
  for (const { name } of Array.from(old.attributes)) if (!ours(name) && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (!ours(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morph(old, fresh);
}

/**
 * Patches each element that has the id of one of these.
 * @param {Iterable<Element>} regions
 */
export function update(regions) {
  for (const region of Array.from(regions)) {
    const old = document.getElementById(region.id);
    if (old) patch(old, region);
  }
}

export const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));

/** @param {string} html */
export function openDialog(html) {
  dialog.querySelector("[data-slot]")?.replaceChildren(parse(html));
  if (!dialog.open) dialog.showModal();
  focusOn(dialog.querySelector("[data-first]") ?? dialog.querySelector("h2"));
  dialog.scrollTop = 0;
  dialog.dispatchEvent(new Event("filled"));
}

/**
 * Opens in the dialog what the server has at an address, and says whether it had it.
 * @param {string} url
 */
export async function openAddress(url) {
  const { ok, html } = await ask(url);
  if (ok) openDialog(html);
  else toast(html);
  return ok;
}

/** @param {Element | null} element */
export function focusOn(element) {
  if (element instanceof HTMLElement) element.focus();
}

let toastTimer = 0;

/** @param {string} html */
export function toast(html) {
  const slot = document.getElementById("toast");
  slot?.replaceChildren(parse(html));
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => slot?.replaceChildren(), 7000);
}

/**
 * What a form sends: as parts if it has a field for files.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [button]
 * @returns {URLSearchParams | FormData}
 */
export function fields(form, button) {
  const data = new FormData(form);
  if (button instanceof HTMLButtonElement && button.name) data.append(button.name, button.value);
  if (form.querySelector("[type=file]")) return data;
  return new URLSearchParams(Array.from(data, ([name, value]) => [name, String(value)]));
}

/**
 * Saves a file from the page.
 * @param {string} name
 * @param {BlobPart} content
 */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * Asks the server, and words a lost connection as the server words a refusal.
 * @param {string} url
 * @param {URLSearchParams | FormData} [body]
 * @returns {Promise<{ ok: boolean, lost: boolean, html: string, next: string | null }>}
 */
export async function ask(url, body) {
  try {
    const reply = await fetch(url, body ? { method: "POST", headers: FRAGMENT, body } : { headers: FRAGMENT });
    const ok = reply.ok && !reply.headers.has("X-Bivouac-Refused");
    return { ok, lost: false, html: await reply.text(), next: reply.headers.get("X-Bivouac-Next") };
  } catch {
    const html = `<div class="refusal"><p>The table cannot be reached. Check that Bivouac is running and that you
      are on its network, then try again: nothing will happen twice.</p></div>`;
    return { ok: false, lost: true, html, next: null };
  }
}
