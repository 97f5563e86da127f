// The card around a plot: it fits the plot to its width, exports it, and gives its marks a tooltip and the arrow keys.

const tooltip = document.body.appendChild(h("div.tooltip", { hidden: true, "aria-hidden": "true" }));

function showTip({ target }) {
  const found = target.closest?.(".mark");
  tooltip.hidden = !found;
  if (!found) return;
  const [title, ...lines] = found.getAttribute("aria-label").split("\n");
  refill(tooltip, h("b", title), lines.map((each) => h("div", each)));
  const { left, top, bottom, width } = found.getBoundingClientRect();
  const room = document.documentElement.clientWidth - tooltip.offsetWidth - 8;
  const above = top - tooltip.offsetHeight - 6;
  tooltip.style.left = `${scrollX + Math.max(8, Math.min(left + width / 2 - tooltip.offsetWidth / 2, room))}px`;
  tooltip.style.top = `${scrollY + (above > 56 ? above : bottom + 6)}px`;
}

const hideTip = () => (tooltip.hidden = true);

/** A plot is one stop for Tab, however many marks it has; the arrow keys move among them. */
function roam(event) {
  if (event.key === "Escape") hideTip();
  const marks = [...event.currentTarget.querySelectorAll(".mark")];
  const now = marks.indexOf(event.target);
  const moves = { ArrowRight: now + 1, ArrowDown: now + 1, ArrowLeft: now - 1, ArrowUp: now - 1, Home: 0, End: marks.length - 1 };
  const next = now >= 0 && marks[moves[event.key]];
  if (!next) return;
  event.preventDefault();
  event.target.setAttribute("tabindex", -1);
  next.setAttribute("tabindex", 0);
  next.focus();
}

const fitting = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (!target.isConnected) fitting.unobserve(target);
    else if (contentRect.width) requestAnimationFrame(() => target.fit(Math.floor(contentRect.width)));
  }
});

/** `draw(width, exported)` gives an <svg>, and `rows()` the same figures for CSV, header first. Below `leastWidth` it scrolls. */
function figure({ title, subtitle, caption, draw, rows, printWidth = 760, leastWidth = 0, tools }) {
  const plot = h("div.plot", {
    role: "group",
    "aria-label": title,
    onkeydown: roam,
    onpointerover: showTip,
    onfocusin: showTip,
    onpointerleave: hideTip,
    onfocusout: hideTip,
  });
  let drawnAt;
  plot.fit = (width) => {
    if (width === drawnAt) return;
    drawnAt = width;
    refill(plot, draw(width)).querySelector(".mark")?.setAttribute("tabindex", 0);
  };
  fitting.observe(plot);
  const save = () => downloadSvg(title, draw(Math.max(printWidth, drawnAt ?? 0), true));
  const svgButton = button("SVG", save, { class: "quiet", "aria-label": `Save “${title}” as SVG` });
  const head = cardHead(title, tools, svgButton, csvButton(title, rows));
  const card = h("figure.card", head, subtitle && h("p.subtitle", subtitle), plot, caption && h("figcaption.note", caption));
  card.style.setProperty("--least", `${Math.ceil(leastWidth)}px`);
  return card;
}

/** Draw the plots under `root` now, so that the page has its full height before it is scrolled or shown. */
function fitPlots(root) {
  const plots = [...root.querySelectorAll(".plot")].map((plot) => [plot, Math.floor(plot.getBoundingClientRect().width)]);
  for (const [plot, width] of plots) if (width) plot.fit(width);
}

/** A rate as a cell of a plot. */
function rateCell(group, question, title = questionName(question)) {
  const rate = rateOf(group, question);
  const unsure = rate.undetermined ? `\n${whole(rate.undetermined)} undetermined, and not counted` : "";
  const counts = `${whole(rate.yes)}/${whole(rate.decided)}`;
  const tip = `${group.label}: ${title}\n`;
  if (rate.value == null) {
    const href = rate.undetermined ? runsLink(group, question, "?") : null;
    return { value: null, text: href ? "unknown" : "n/a", href, tip: tip + (unsure.trim() || "applies to no run") };
  }
  return {
    ...rate,
    text: percent(rate.value),
    count: counts,
    href: runsLink(group, question),
    tip: `${tip}${percent(rate.value)}, ${counts} runs; 95% interval ${interval(rate.low, rate.high, percent)}${unsure}`,
  };
}

function meanCell(group, name, title, write = fixed) {
  const mean = meanOf(group, name);
  const tip = `${group.label}: ${title}\n`;
  if (mean.value == null) return { value: null, text: "no data", tip: `${tip}no run has this figure` };
  const range = mean.low == null ? "" : `; 95% interval ${interval(mean.low, mean.high, write)}`;
  return {
    ...mean,
    text: write(mean.value),
    count: `n=${whole(mean.runs)}`,
    href: runsLink(group),
    tip: `${tip}${write(mean.value)}, the mean of ${counted(mean.runs, "run")}${range}`,
  };
}

function rateRows(groups, questions) {
  const row = (group, question) => {
    const { value, yes, decided, undetermined, low, high } = rateOf(group, question);
    return [group.label, question, value, low, high, yes, decided, undetermined, group.runs];
  };
  const header = ["group", "question", "rate", "low", "high", "yes", "decided", "undetermined", "runs"];
  return [header, ...groups.flatMap((group) => questions.map((question) => row(group, question)))];
}

function meanRows(groups, names) {
  const row = (group, name) => {
    const { value, low, high, runs } = meanOf(group, name);
    return [group.label, name, value, low, high, runs];
  };
  return [["group", "figure", "mean", "low", "high", "runs"], ...groups.flatMap((group) => names.map((name) => row(group, name)))];
}
