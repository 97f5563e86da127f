// The card around a plot: it fits the plot to its width, exports it, and gives its marks a tooltip and the arrow keys.

import { lookUp } from "./data.js";
import { button, cardHead, h, refill } from "./dom.js";
import { csvText, downloadSvg, filesOfCard } from "./downloads.js";
import { groupCells, groupColumns, meanOf, rateOf } from "./groups.js";
import { PRINT_WIDTHS, printed } from "./printing.js";
import { link, runsLink } from "./routes.js";
import { csvButton } from "./tables.js";
import { counted, fixed, integer, interval, percent, questionName } from "./words.js";

/** @import { Cell, Figure, Format, Group } from "./types.js" */

const tooltip = document.body.appendChild(h("div.tooltip", { hidden: true, "aria-hidden": "true" }));

/** @param {Event} event */
function showTip({ target }) {
  const found = target instanceof Element && target.closest(".mark");
  tooltip.hidden = !found;
  if (!found) return;
  const [title, ...lines] = (found.ariaLabel ?? "").split("\n");
  refill(
    tooltip,
    h("b", title),
    lines.map((each) => h("div", each)),
  );
  const { left, top, bottom, width } = found.getBoundingClientRect();
  const room = document.documentElement.clientWidth - tooltip.offsetWidth - 8;
  const above = top - tooltip.offsetHeight - 6;
  tooltip.style.left = `${scrollX + Math.max(8, Math.min(left + width / 2 - tooltip.offsetWidth / 2, room))}px`;
  tooltip.style.top = `${scrollY + (above > 56 ? above : bottom + 6)}px`;
}

export function hideTip() {
  tooltip.hidden = true;
}

/**
 * A plot is one stop for Tab, however many marks it has; the arrow keys move among them.
 * @param {KeyboardEvent} event
 * @param {Element} plot
 */
function moveAmongMarks(event, plot) {
  if (event.key === "Escape") hideTip();
  const marks = /** @type {SVGElement[]} */ ([...plot.querySelectorAll(".mark")]);
  const now = marks.indexOf(/** @type {SVGElement} */ (event.target));
  const moves = {
    ArrowRight: now + 1,
    ArrowDown: now + 1,
    ArrowLeft: now - 1,
    ArrowUp: now - 1,
    Home: 0,
    End: marks.length - 1,
  };
  const next = now >= 0 && marks[lookUp(moves, event.key) ?? -1];
  if (!next) return;
  event.preventDefault();
  marks[now].setAttribute("tabindex", "-1");
  next.setAttribute("tabindex", "0");
  next.focus();
}

/**
 * For each plot, the function that draws it at a width.
 * @type {WeakMap<Element, (width: number) => void>}
 */
const redraw = new WeakMap();

const fitting = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (!target.isConnected) fitting.unobserve(target);
    else if (contentRect.width) requestAnimationFrame(() => redraw.get(target)?.(Math.floor(contentRect.width)));
  }
});

/** @param {Figure} shown */
export function figure(shown) {
  const { title, subtitle, caption, draw, rows, leastWidth = 0, tools } = shown;
  const plot = h("div.plot", {
    role: "group",
    "aria-label": title,

    onpointerover: showTip,
    onfocusin: showTip,
    onpointerleave: hideTip,
    onfocusout: hideTip,
  });
  plot.addEventListener("keydown", (event) => moveAmongMarks(event, plot));
  let drawnAt = 0;
  redraw.set(plot, (width) => {
    if (width === drawnAt) return;
    drawnAt = width;
    refill(plot, draw(width)).querySelector(".mark")?.setAttribute("tabindex", "0");
  });
  fitting.observe(plot);
  const save = () => downloadSvg(title, printed(shown, PRINT_WIDTHS.column));
  const svgButton = button("SVG", save, { class: "quiet", "aria-label": `Save “${title}” as SVG` });
  const head = cardHead(title, tools, svgButton, csvButton(title, rows));
  const card = h(
    "figure.card",
    head,
    subtitle && h("p.subtitle", subtitle),
    plot,
    caption && h("figcaption.note", caption),
  );
  card.style.setProperty("--least", `${Math.ceil(leastWidth)}px`);
  filesOfCard.set(card, () => [
    ["", title, "csv", csvText(rows())],
    ["column/", title, "svg", printed(shown, PRINT_WIDTHS.column)],
    ["page/", title, "svg", printed(shown, PRINT_WIDTHS.page)],
  ]);
  return card;
}

/**
 * Draw the plots under `root` now, so that the page has its full height before it is scrolled or shown.
 * @param {Element} root
 */
export function fitPlots(root) {
  const plots = [...root.querySelectorAll(".plot")].map((plot) => ({
    plot,
    width: Math.floor(plot.getBoundingClientRect().width),
  }));
  for (const { plot, width } of plots) if (width) redraw.get(plot)?.(width);
}

/**
 * A rate as a cell of a plot.
 * @param {Group} group
 * @param {string} question
 * @param {string} [title]
 * @returns {Cell}
 */
export function rateCell(group, question, title = questionName(question)) {
  const rate = rateOf(group, question);
  const unsure = rate.undetermined ? `\n${integer(rate.undetermined)} undetermined, and not counted` : "";
  const counts = `${integer(rate.yes)}/${integer(rate.decided)}`;
  const tip = `${group.label}: ${title}\n`;
  if (rate.value == null) {
    const href = rate.undetermined ? runsLink(group, question, "?") : null;
    return { value: null, text: href ? "unknown" : "n/a", href, tip: tip + (unsure.trim() || "applies to no run") };
  }
  return {
    ...rate,
    text: percent(rate.value),
    count: rate.undetermined ? `${counts} +${integer(rate.undetermined)}?` : counts,
    href: runsLink(group, question),
    tip: `${tip}${percent(rate.value)}, ${counts} runs; 95% interval ${interval(rate.low, rate.high, percent)}${unsure}`,
  };
}

/**
 * @param {Group} group
 * @param {string} name
 * @param {string} title
 * @param {Format} [write]
 * @returns {Cell}
 */
export function meanCell(group, name, title, write = fixed) {
  const mean = meanOf(group, name);
  const tip = `${group.label}: ${title}\n`;
  if (mean.value == null) return { value: null, text: "no data", tip: `${tip}no run has this figure` };
  const range = mean.low == null ? "" : `; 95% interval ${interval(mean.low, mean.high, write)}`;
  return {
    ...mean,
    text: write(mean.value),
    count: `n=${integer(mean.runs)}`,
    href: link("runs", { ...group.filters, has: name }),
    tip: `${tip}${write(mean.value)}, the mean of ${counted(mean.runs, "run")}${range}`,
  };
}

/**
 * @param {Group[]} groups
 * @param {string[]} questions
 */
export function rateRows(groups, questions) {
  /**
   * @param {Group} group
   * @param {string} question
   */
  const row = (group, question) => {
    const { value, yes, decided, undetermined, low, high } = rateOf(group, question);
    return [
      ...groupCells(group, groups[0].groupings),
      question,
      value,
      low,
      high,
      yes,
      decided,
      undetermined,
      group.runs,
    ];
  };
  const header = [
    ...groupColumns(groups[0].groupings),
    "question",
    "rate",
    "low",
    "high",
    "yes",
    "decided",
    "undetermined",
    "runs",
  ];
  return [header, ...groups.flatMap((group) => questions.map((question) => row(group, question)))];
}

/**
 * @param {Group[]} groups
 * @param {string[]} names
 * @param {string[]} [verdicts] for each figure of a judge, what its validation says
 */
export function meanRows(groups, names, verdicts = []) {
  const rows = groups.flatMap((group) =>
    names.map((name, place) => {
      const { value, low, high, runs } = meanOf(group, name);
      return [
        ...groupCells(group, groups[0].groupings),
        name,
        value,
        low,
        high,
        runs,
        ...verdicts.slice(place, place + 1),
      ];
    }),
  );
  return [
    [
      ...groupColumns(groups[0].groupings),
      "figure",
      "mean",
      "low",
      "high",
      "runs",
      ...(verdicts.length ? ["validation"] : []),
    ],
    ...rows,
  ];
}
