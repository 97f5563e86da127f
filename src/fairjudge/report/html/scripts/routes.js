// The address holds all that is on screen, so any view, filter or flag can be linked to: #/run?id=…&flag=…

function currentRoute() {
  const [, view, query] = location.hash.match(/^#\/(\w*)\??(.*)$/s) ?? [];
  return { view: view || "", query: Object.fromEntries(new URLSearchParams(query)) };
}

function link(view, query = {}) {
  const text = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null)).toString();
  return `#/${view}${text && "?"}${text}`;
}

/** Keep a change within a view in the address, without drawing the view again. Null removes a key. */
function remember(changes) {
  const { view, query } = currentRoute();
  history.replaceState(null, "", link(view, { ...query, ...changes }));
  return currentRoute().query;
}

const runLink = (run, query = {}) => link("run", { id: run.id, ...query });

/** The runs of a group that give one answer to a question: those behind a figure. */
const runsLink = (group, question = null, answer = "y") =>
  link("runs", { ...group.filters, where: question, is: question && answer !== "y" ? answer : null });
