// Building elements. Text only ever enters the page as a text node or an attribute, so nothing from a run is markup.

// Direction overrides could make a quote read as something else, and XML cannot hold the rest.
const UNPRINTABLE = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]/g;
const printable = (text) => String(text).replace(UNPRINTABLE, "\ufffd");

/** Attributes and children that are null, undefined or false are left out; `onclick` and the like are listeners. */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : printable(value));
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(child instanceof Node ? child : printable(child));
  }
  return element;
}

/** `h("p.note.wide", {title: "…"}, "text", child)`; the attributes may be left out. */
function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, rest[0]?.constructor === Object ? rest.shift() : null, rest);
}

function refill(element, ...children) {
  element.replaceChildren();
  return fill(element, null, children);
}

const button = (label, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, label);
const chip = (label, tone = "plain", title = null) => h(`span.chip.${tone}`, { title }, label);
const note = (...children) => h("p.note", ...children);
const absent = (why, label = "–") => h("span.absent", { title: why }, label);

/** Our own prose, in which `backticks` mark options. Never for text from a run. */
const prose = (text) => text.split("`").map((part, index) => (index % 2 ? h(part.length < 24 ? "code.option" : "code", part) : part));

/** Stands where a view has no data, and says which option would fill it. */
const unfilled = (text) => h("p.unfilled", prose(text));

/** One that only says what would fill it is `vacant`, and needs no lead. */
function section(title, lead, ...children) {
  const vacant = children.flat(Infinity).every((child) => !child || child.matches(".unfilled, :empty"));
  return h(`section.block${vacant ? ".vacant" : ""}`, h("h2", { tabindex: -1 }, title), !vacant && lead && h("p.lead", lead), children);
}

/** Orders sections so that a view opens on a result. */
const vacantLast = (a, b) => a.matches(".vacant") - b.matches(".vacant");

/** A <details> whose body is built when it first opens, or when `reveal` is called. */
function disclosure(summary, body, selector = "details") {
  const element = h(selector, h("summary", summary));
  const build = () => element.children.length === 1 && element.append(h("div.disclosed", body()));
  element.addEventListener("toggle", build);
  element.reveal = () => {
    build();
    element.open = true;
  };
  return element;
}

/** `options` are [value, label] pairs. */
function select(label, options, chosen, onchange, name = label) {
  const choices = options.map(([value, text]) => {
    const option = h("option", { selected: value === chosen }, text);
    option.value = value; // as it is, where an attribute would be made printable
    return option;
  });
  const control = h("select", { name, onchange: (event) => onchange(event.target.value) }, choices);
  return h("label.field", h("span", label), control);
}

/** The first few items, and a button for the rest. */
function firstFew(container, items, few, build, noun) {
  if (items.length <= few + 1) return fill(container, null, items.map(build)); // the button would take that one's room
  fill(container, null, items.slice(0, few).map(build));
  const more = button(`Show all ${items.length} ${noun}`, () => {
    fill(container, null, items.slice(few).map(build));
    more.remove();
    container.children[few].querySelector("a, button")?.focus();
  }, { class: "more" });
  return [container, more];
}

/** Scroll a pane, and not the page, so that `target` is in its upper half. */
function centre(pane, target) {
  const offset = target.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  pane.scrollTop += offset - pane.clientHeight / 3;
}
