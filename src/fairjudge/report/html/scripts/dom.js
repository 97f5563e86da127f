// Building elements. Text only ever enters the page as a text node or an attribute, so nothing from a run is markup.

import { currentRoute, remember } from "./routes.js";

/** @import { Attributes, Child, ElementOf } from "./types.js" */

// Direction overrides could make a quote read as something else, and XML cannot hold the rest.
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to replace
const UNPRINTABLE = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]/g;

/** @param {unknown} text */
const printable = (text) => String(text).replace(UNPRINTABLE, "\ufffd");

/** @type {(child: Child) => (Node | string | number)[]} */
const flattened = (child) =>
  Array.isArray(child) ? child.flatMap(flattened) : child == null || child === false ? [] : [child];

/**
 * Attributes and children that are null, undefined or false are left out; `onclick` and the like are listeners.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes | null} attributes
 * @param {Child[]} children
 */
export function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else element.setAttribute(name, value === true ? "" : printable(value));
  }
  for (const child of flattened(children)) element.append(child instanceof Node ? child : printable(child));
  return element;
}

/**
 * `h("p.note.wide", {title: "…"}, "text", child)`; the attributes may be left out.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {...(Attributes | Child)} rest
 * @returns {ElementOf<Selector>}
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = /** @type {Attributes | null} */ (rest[0]?.constructor === Object ? rest.shift() : null);
  return fill(/** @type {ElementOf<Selector>} */ (element), attributes, /** @type {Child[]} */ (rest));
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 */
export function refill(element, ...children) {
  element.replaceChildren();
  return fill(element, null, children);
}

/**
 * @param {Child} label
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes]
 */
export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

/**
 * @param {Child} label
 * @param {string} [tone]
 * @param {string | null} [title]
 */
export const chip = (label, tone = "plain", title = null) => h(`span.chip.${tone}`, { title }, label);

/** @param {...Child} children */
export const note = (...children) => h("p.note", ...children);

/**
 * @param {string | null} why
 * @param {string} [label]
 */
export const absent = (why, label = "–") => h("span.absent", { title: why }, label);

/**
 * Our own prose, in which `backticks` mark options. Never for text from a run.
 * @param {string} text
 */
export const prose = (text) =>
  text.split("`").map((part, index) => (index % 2 ? h(part.length < 24 ? "code.option" : "code", part) : part));

/**
 * Stands where a view has no data, and says which option would fill it.
 * @param {string} text
 */
export const placeholder = (text) => h("p.placeholder", prose(text));

/**
 * A section that only says what would fill it gets the class `empty`, and no lead.
 * @param {string} title
 * @param {Child} lead
 * @param {...Child} children
 */
export function section(title, lead, ...children) {
  const empty = flattened(children).every(
    (child) => !child || (child instanceof Element && child.matches(".placeholder, :empty")),
  );
  return h(
    `section.block${empty ? ".empty" : ""}`,
    h("h2", { tabindex: -1 }, title),
    !empty && lead && h("p.lead", lead),
    children,
  );
}

/**
 * Orders sections so that a view opens on a result.
 * @param {Element} a
 * @param {Element} b
 */
export const emptyLast = (a, b) => Number(a.matches(".empty")) - Number(b.matches(".empty"));

/**
 * A <details> whose body is built when it first opens, or when `reveal` is called.
 * @param {Child} summary
 * @param {() => Child} body
 * @param {string} [selector]
 */
export function disclosure(summary, body, selector = "details") {
  const element = /** @type {HTMLDetailsElement} */ (h(selector, h("summary", summary)));
  const build = () => element.children.length === 1 && element.append(h("div.disclosed", body()));
  element.addEventListener("toggle", build);
  const reveal = () => {
    build();
    element.open = true;
  };
  return Object.assign(element, { reveal });
}

/**
 * `options` are [value, label] pairs.
 * @param {string} label
 * @param {string[][]} options
 * @param {string | null} chosen
 * @param {(value: string) => void} onchange
 * @param {string} [name]
 */
export function select(label, options, chosen, onchange, name = label) {
  const choices = options.map(([value, text]) => {
    const option = h("option", { selected: value === chosen }, text);
    option.value = value; // as it is, where an attribute would be made printable
    return option;
  });
  const control = h("select", { name, onchange: () => onchange(control.value) }, choices);
  return h("label.field", h("span", label), control);
}

/**
 * For each "Show all" button, the function that builds what it would show.
 * @type {WeakMap<Element, () => Child>}
 */
export const notYetShown = new WeakMap();

/**
 * The first few items, and a button for the rest. Once that is pressed, the address says so under `name`.
 * @template T
 * @param {HTMLElement} container
 * @param {T[]} items
 * @param {number} few
 * @param {(item: T) => Child} build
 * @param {string} noun
 * @param {string} [name]
 */
export function firstFew(container, items, few, build, noun, name = noun) {
  // For one more item, the button would only take its room.
  if (items.length <= few + 1 || currentRoute().query[`all.${name}`]) return fill(container, null, items.map(build));
  fill(container, null, items.slice(0, few).map(build));
  const more = button(
    `Show all ${items.length} ${noun}`,
    () => {
      fill(container, null, items.slice(few).map(build));
      more.remove();
      remember({ [`all.${name}`]: 1 });
      focusOn(container.children[few], "a, button");
    },
    { class: "more" },
  );
  notYetShown.set(more, () => items.slice(few).map(build));
  return [container, more];
}

/**
 * Scroll a pane, and not the page, so that `target` is in its upper half.
 * @param {Element} pane
 * @param {Element | Range} target
 */
export function centre(pane, target) {
  const offset = target.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  pane.scrollTop += offset - pane.clientHeight / 3;
}

/**
 * The linter's words, which may hold names from a run. Backticks mark code, and all of it stays text.
 * @param {string} text
 */
export const withCode = (text) => text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? h("code", part) : part));

/**
 * @param {string} title
 * @param {...Child} children
 */
export const tile = (title, ...children) => h("section.card.tile", h("h2", title), children);

/**
 * @param {Child} title
 * @param {...Child} tools
 */
export const cardHead = (title, ...tools) => h("div.card-head", h("h3", title), h("div.tools", tools));

/**
 * An element of page.html.
 * @param {string} id
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/**
 * Give the keyboard's focus to the first match under `root`, if there is one.
 * @param {Element} root
 * @param {string} selector
 * @param {FocusOptions} [options]
 */
export function focusOn(root, selector, options) {
  const found = root.querySelector(selector);
  if (found instanceof HTMLElement) found.focus(options);
}
