// Building elements. Text is only ever added as text, so a player's name cannot become markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | ((event: any) => void)>} Attributes */

/** @param {string} id */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Sets attributes and adds children. A function listens for the event of its name.
 * @template {Element} E
 * @param {E} node @param {Attributes} attributes @param {Child[]} children
 */
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value !== null) node.setAttribute(name, `${value}`);
  }
  return fill(node, ...children);
}

/**
 * Replaces an element's children, skipping those that are false, null or undefined.
 * @template {Element} E
 * @param {E} node @param {...Child} children
 */
export function fill(node, ...children) {
  const shown = children.filter((child) => child || child === 0);
  node.replaceChildren(...shown.map((child) => (child instanceof Node ? child : `${child}`)));
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {...Child} children
 */
export const el = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {...Child} children */
export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} label @param {() => void} click @param {Attributes} [attributes] */
export const button = (label, click, attributes) =>
  el("button", { type: "button", click, ...attributes }, label);

/** The names of the classes whose value is true. @param {Record<string, unknown>} names */
export const classes = (names) =>
  Object.keys(names)
    .filter((name) => names[name])
    .join(" ");

/** A table whose first column heads the rows. @param {Child[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  const head = headings.map((text) => el(text ? "th" : "td", { scope: "col" }, text));
  const body = rows.map(([first, ...rest]) =>
    el("tr", {}, el("th", { scope: "row" }, first), ...rest.map((cell) => el("td", {}, cell))),
  );
  return el("table", {}, el("thead", {}, el("tr", {}, ...head)), el("tbody", {}, ...body));
}

/** A die, or a blank one for face 0. @param {number} face @param {string} [style] */
export function die(face, style = "") {
  const pips = Array.from({ length: face }, () => el("i"));
  const label = { role: face ? "img" : null, "aria-label": face || null };
  return el("span", { class: `die ${style}`, "data-face": face, ...label }, ...pips);
}

/** @param {string} title @param {...Child} body */
export function openDialog(title, ...body) {
  const dialog = /** @type {HTMLDialogElement} */ ($("dialog"));
  fill($("dialog-title"), title);
  fill($("dialog-body"), ...body);
  fill($("dialog-problem"));
  if (!dialog.open) dialog.showModal();
  /** @type {HTMLElement} */ (dialog.querySelector(".primary") ?? $("close")).focus();
}

export const closeDialog = () => /** @type {HTMLDialogElement} */ ($("dialog")).close();

export const isDialogOpen = () => $("dialog").hasAttribute("open");
