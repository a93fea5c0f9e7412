// The views. The address after "#" holds all state, apart from a pasted log.
// Every conclusion comes with the data, which htmldata.go describes; this script only filters, counts and draws.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const siteTitle = document.title;
const isCheck = data.noun === "object";
const states = Object.fromEntries(data.states.map((state) => [state.name, state]));
const statuses = Object.fromEntries(data.statuses.map((status) => [status.name, status]));
const findings = (data.findings ?? []).map(({ label, details, hpa }) => ({ ...data.labels[label], details, hpa }));
const releases = (data.releases ?? []).map((release) => release.version);
const cells = (data.cells ?? []).map(([subject, setup, finding], position) =>
  ({ position, subject: data.subjects[subject], setup: data.setups[setup], finding: findings[finding] }));
const cellsOf = groupBy(cells, (cell) => cell.subject);
// Every link keeps the filters.
let filters = {};

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(item);
  }
  return groups;
}

const unique = (items) => [...new Set(items)];
const plural = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const firstOfEach = (items, key) => [...groupBy(items, key).values()].map(([first]) => first);
const detailsAt = (positions) => positions.map((position) => data.details[position]);
const detailsOf = (holder) => detailsAt(holder.details);
const worstState = (some) => some.map((cell) => states[cell.finding.state]).reduce((a, b) => (b.rank < a.rank ? b : a));
const within = (some, { k8s, keda }) => some.filter(({ setup }) => (!k8s || setup.minor === k8s) && (!keda || setup.release === keda));
const squareAt = (minor, release) => data.squares[data.minors.indexOf(minor)][releases.indexOf(release)];
// A message or a log may hold names and secrets, and an address gets shared. So only a few typed words go there.
const isPasted = (text) => text.length > 60 || text.includes("\n");
const address = (view) => `#${new URLSearchParams(Object.entries({ ...filters, ...view }).filter(([name, value]) => value && (name !== "q" || !isPasted(value))))}`;
const chosenVersions = ({ k8s, keda }) => ({ k8s, keda });
const link = (view, ...content) => element("a", { href: address(view) }, content);
const heading = (text) => element("h2", { tabindex: -1 }, text);
const isIncompatible = ({ finding }) => finding.outcome === "incompatible";
const pairOf = ({ setup }) => ({ k8s: setup.minor, keda: setup.release });
const pairName = ({ k8s, keda }) => [k8s && `Kubernetes ${k8s}`, keda && `KEDA ${keda}`].filter(Boolean).join(" with ");

function currentView() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const view = Object.fromEntries(["k8s", "keda", "scenario", "from", "to", "trigger", "class", "choose", "uses", "q"].map((name) => [name, parameters.get(name) ?? ""]));
  return { ...view, q: history.state?.pasted ?? view.q };
}

// A scenario that names no trigger concerns the users of every type.
function isShown(position) {
  const subject = data.subjects[position];
  return (!filters.trigger || !subject.triggers || subject.triggers.includes(filters.trigger)) && (!filters.class || subject.class === filters.class);
}

const shownSubjects = () => data.subjects.filter((_, position) => isShown(position));

function copyable(text) {
  const command = element("pre", {}, text);
  const copy = element("button", { type: "button" }, "Copy");
  copy.addEventListener("click", () => {
    getSelection().selectAllChildren(command);
    navigator.clipboard?.writeText(text).then(() => { copy.textContent = "Copied"; }, () => { copy.textContent = "Selected"; });
  });
  return element("div", { class: "command" }, command, copy);
}

function detailList(details) {
  const value = ({ text, kind }) => {
    if (kind === "link") return element("a", { href: text, rel: "noreferrer" }, text);
    return kind ? element("pre", {}, text) : text;
  };
  return details.length > 0 && element("dl", {}, details.map((detail) => [element("dt", {}, detail.label), element("dd", {}, value(detail))]));
}

function badge({ state, outcome, remark, warnings }) {
  return [
    element("span", { class: `badge ${state}` }, `${states[state].symbol} ${outcome}`),
    element("span", { class: "quiet" }, " ", [remark, warnings && `⚑ ${warnings}`].filter(Boolean).join(", ")),
  ];
}

// The grid of one subject flags any cell with a warning, whether or not it works, and so words that mark itself.
function legend(drawn, ownFlag) {
  return element("ul", { class: "legend" },
    data.states.filter(({ name, symbol }) => drawn.querySelector("tbody").textContent.includes(symbol) && !(ownFlag && name === "flagged"))
      .map(({ name, symbol, meaning }) => element("li", {}, element("span", { class: name }, symbol), meaning)),
    drawn.querySelector(".documented") && element("li", {}, element("span", { class: "window" }), "window that KEDA documents"),
    ownFlag);
}

function narrowedGrid({ k8s, keda }, square) {
  return grid(k8s ? [k8s] : data.minors, data.releases.filter(({ version }) => !keda || version === keda), (minor, release) =>
    ({ documented: squareAt(minor, release).documented, ...square({ k8s: minor, keda: release }) }));
}

// marksAt counts the subjects that the filters show. A mark without a count speaks for the whole square.
function marksAt({ k8s, keda }) {
  return squareAt(k8s, keda).marks.map(({ state, subjects }) => ({ state, count: subjects?.filter(isShown).length })).filter(({ count }) => count !== 0);
}

function describeMarks(marks) {
  return marks.map(({ state, count }) => (count ? `${states[state].meaning}: ${count}` : states[state].meaning)).join(", ");
}

function checkSquare(pair) {
  const marks = marksAt(pair);
  const content = marks.map(({ state, count }) => element("span", {}, states[state].symbol, count && `\u2009${count}`));
  return { href: address(pair), state: marks[0].state, content, description: describeMarks(marks) };
}

// statusSquare says first whether KEDA runs, and then how many issues it has.
function statusSquare(pair) {
  const { status } = squareAt(pair.k8s, pair.keda);
  const marks = marksAt(pair).filter(({ count }) => count);
  const word = { runs: "runs", "runs-outside-window": "runs*" }[status] ?? statuses[status].symbol;
  const counts = marks.map(({ state, count }) => element("small", {}, `${states[state].symbol}${count}`));
  return {
    href: address(pair),
    state: marks.find(({ state }) => states[state].needsAttention)?.state ?? status,
    content: [element("span", {}, word), counts],
    description: [statuses[status].meaning, describeMarks(marks)].filter(Boolean).join("; "),
  };
}

function statusLegend(drawn) {
  const entry = (name, mark, meaning) => element("li", {}, element("span", { class: name }, mark), meaning);
  const counted = unique([...drawn.querySelectorAll("tbody small")].map(({ textContent }) => textContent[0]));
  return element("ul", { class: "legend" },
    entry("runs", "runs", "runs, inside the window that it documents"),
    entry("runs-outside-window", "runs*", statuses["runs-outside-window"].meaning),
    ["cannot-run", "not-tested"].map((name) => entry(name, statuses[name].symbol, statuses[name].meaning)),
    data.states.filter(({ symbol }) => counted.includes(symbol)).map(({ name, symbol, meaning }) => entry(name, symbol, meaning)));
}

function overview(view) {
  const drawn = narrowedGrid(view, isCheck ? checkSquare : (pair) => ({ ...statusSquare(pair), documented: false }));
  const subjects = isCheck ? findingList(data.subjects, view) : element("ul", { class: "list" }, shownSubjects().map((subject) => subjectItem(subject, view)));
  const blocked = isCheck ? within(cells, view).filter(isIncompatible) : [];
  return [
    element("nav", {},
      data.problems && releases.length > 1 && link({ choose: "keda", k8s: view.k8s }, "Which KEDA should I install? →"),
      data.rehearsal ? link({}, "← The rehearsal") : allPairs().length > 1 && link(firstUpgrade(view), "What does an upgrade change? →")),
    data.changes && changeList(view),
    heading(pairName(view) || "Every pair"),
    isCheck ? legend(drawn) : statusLegend(drawn),
    drawn,
    element("p", { class: "quiet" }, isCheck ? "A number counts objects." : "Each known issue needs a particular manifest to show, and an old KEDA has few partly because it has few features.",
      " Open a square to see which, with the evidence. Arrow keys move in the grid."),
    blocked.length > 0 && element("p", {}, "KEDA cannot run on ", pairLinks(blocked), ", so no object was tried there."),
    element("h2", {}, isCheck ? "Objects" : "Scenarios"), subjects,
  ];
}

function subjectLabel(subject, { k8s, keda }) {
  return element("div", {}, link({ k8s, keda, scenario: subject.name }, subject.title || subject.name), subject.title && element("code", {}, subject.name));
}

function subjectItem(subject, view) {
  return element("li", {}, subjectLabel(subject, view), element("div", {}, element("p", {}, subject.sentence)));
}

function pairLinks(some, scenario) {
  return firstOfEach(some, (cell) => cell.setup.name).map((cell, i) => [i > 0 && ", ", link({ ...pairOf(cell), scenario }, cell.setup.name)]);
}

// findingsOf shows each different thing that happened once, and where if that is not plain.
function findingsOf(some, sayWhere, scenario) {
  // The stored HPA is not shown here, so it must not tell findings apart.
  const shown = ({ finding }) => JSON.stringify({ ...finding, hpa: null });
  return [...groupBy(some, shown).values()].map((alike) => {
    const { finding } = alike[0];
    return [
      element("p", {}, badge(finding), sayWhere && [" on ", pairLinks(alike, scenario)]),
      !finding.isRoutine && detailList(detailsOf(finding)),
    ];
  });
}

// One cell shows its own replicas. Several show each count with the pairs that have it.
function scalingOf(subject, some) {
  return (subject.scaling ?? []).map((scaling) => {
    const { chart } = scaling;
    const isShown = (line) => some.length > 1 || line.cells.includes(some[0]?.position);
    const details = some.length > 1 ? scaling.details : scaling.ofCell[some[0]?.position] ?? [];
    const lines = (chart?.lines ?? []).filter(isShown);
    const timelines = (chart?.timelines ?? []).filter(isShown);
    return [
      details.length > 0 && detailList(detailsOf({ details })),
      lines.length > 0 && stepChart({ ...chart, lines }),
      timelines.length > 0 && timelineChart(chart.unit, timelines),
    ];
  });
}

function findingList(subjects, view) {
  const tried = (subject) => within(cellsOf.get(subject), view).filter((cell) => !isCheck || !isIncompatible(cell));
  const rows = subjects.map((subject) => [subject, tried(subject)]).filter(([, some]) => some.length);
  // An object that only has its API checked belongs among those that work.
  const rank = ([subject, some]) => (subject.caveatRank ? Math.min(worstState(some).rank, states.ok.rank) : worstState(some).rank);
  rows.sort((a, b) => rank(a) - rank(b) || (a[0].caveatRank ?? 0) - (b[0].caveatRank ?? 0));
  // Over several pairs, an object's own cells do not show which pairs lack it. Its sentence does.
  const severalPairs = unique(within(cells, view).map(({ setup }) => `${setup.minor} ${setup.release}`)).length > 1;
  return element("ul", { class: "list wide" }, rows.map(([subject, some]) =>
    element("li", {}, subjectLabel(subject, view), element("div", {},
      severalPairs && element("p", {}, subject.sentence), scalingOf(subject, some),
      findingsOf(some, severalPairs || some.length > 1, subject.name)))));
}

const listOnPair = (view) => (isCheck ? findingList(data.subjects, view) : problemList(chosenVersions(view)));

function pairView(view) {
  const { documented, status, isBlocked } = squareAt(view.k8s, view.keda);
  const { window: range } = data.releases[releases.indexOf(view.keda)];
  const some = within(cells, view);
  const issues = marksAt(view).filter(({ count }) => count || isRunning(view));
  const absent = data.subjects.length - unique(some.map((cell) => cell.subject)).length;
  // An incompatible cluster says the same of every subject, so one of its cells is enough.
  const reasons = firstOfEach(some.filter((cell) => cell.finding.state !== "excluded"), (cell) => (isIncompatible(cell) ? cell.setup : cell.finding));
  return [
    element("nav", {}, link({}, data.rehearsal ? "← The rehearsal" : "← Every pair"),
      data.problems && releases.length > 1 && link({ choose: "keda", k8s: view.k8s }, "Which KEDA should I install? →"),
      !data.rehearsal && allPairs().length > 1 && link(upgradeFrom(view), "What does an upgrade from here change? →")),
    heading(pairName(view)),
    element("p", {}, element("span", { class: `badge ${status}` }, status === "runs-outside-window" ? "runs" : statuses[status].meaning), " ",
      issues.length > 0 && [element("span", { class: `badge ${issues[0].state}` }, describeMarks(issues)), " "],
      range ? `${documented ? "Inside" : "Outside"} the window that this KEDA documents, Kubernetes ${range}.` : "No documented window is recorded for this KEDA.",
      absent > 0 && ` ${plural(absent, data.noun)} did not run here.`),
    isBlocked ? reasons.map(evidence) : listOnPair(view),
  ];
}

function subjectSquare(subject, pair) {
  const some = within(cellsOf.get(subject), pair);
  const href = address({ ...pair, scenario: subject.name });
  if (!some.length) return { href, state: "not-run", content: states["not-run"].symbol, description: states["not-run"].meaning };
  const shown = firstOfEach(some.map((cell) => cell.finding), ({ state, outcome, warnings }) => `${state} ${outcome} ${warnings}`);
  const lines = ({ state, inGrid, warnings }) => [element("span", {}, states[state].symbol, warnings && " ⚑"), inGrid && element("small", {}, inGrid)];
  return { href, state: worstState(some).name, content: shown.map(lines), description: shown.map(({ spoken }) => spoken).join(" and ") };
}

function subjectView(subject, view) {
  const drawn = narrowedGrid(view, (pair) => subjectSquare(subject, pair));
  const flag = drawn.textContent.includes("⚑") && element("li", {}, element("span", {}, "⚑"), "has a warning");
  return [
    element("nav", {}, link(chosenVersions(view), `← Every ${data.noun}`)),
    heading(subject.title || subject.name),
    subject.title && element("code", { class: "quiet" }, subject.name),
    element("p", { class: "sentence" }, subject.sentence),
    element("div", { class: "beside" }, drawn, element("aside", {}, detailList(detailsOf(subject)), legend(drawn, flag))),
    scalingOf(subject, within(cellsOf.get(subject), view)),
    isCheck && findingsOf(within(cellsOf.get(subject), view), true, subject.name),
  ];
}

function evidence(cell) {
  const { subject, setup, finding } = cell;
  return element("section", {},
    element("h3", {}, setup.name),
    element("p", {}, badge(finding)),
    scalingOf(subject, [cell]),
    detailList([...detailsOf(finding), ...detailsOf(setup)]),
    element("dl", {},
      element("dt", {}, "reproduce"), element("dd", {}, copyable((subject.commandStart ?? "") + setup.command.before + subject.scenarioFlag + setup.command.after))),
    finding.hpa.length > 0 && element("details", {}, element("summary", {}, "The HPA"), detailList(detailsAt(finding.hpa))));
}

function cellView(subject, view) {
  const some = within(cellsOf.get(subject), view);
  const said = new Set(some.flatMap((cell) => cell.finding.details));
  return [
    element("nav", {}, link({}, "← Every pair"), link({ k8s: view.k8s, keda: view.keda }, `Everything on ${pairName(view)}`), link({ scenario: subject.name }, `This ${data.noun} on every pair`)),
    heading(`${subject.title || subject.name}, on ${pairName(view)}`),
    some.length ? some.map(evidence) : element("p", {}, `This ${data.noun} did not run on this pair.`),
    element("h3", {}, `About ${subject.name}`),
    element("p", {}, subject.sentence),
    detailList(detailsAt(subject.details.filter((position) => !said.has(position)))),
  ];
}

const minorOf = (version) => version.replace(/^v/, "").split(".").slice(0, 2).join(".");
const resolveMinor = (wanted) => data.minors.find((minor) => minor === minorOf(wanted)) ?? "";

// A minor is its newest patch that ran. A patch is never another, as it may lack the very fault.
function resolveRelease(wanted) {
  const version = wanted.replace(/^v/, "");
  const patches = releases.filter((release) => minorOf(release) === version && !release.includes("+"));
  const ran = (keda) => data.minors.some((k8s) => statusAt({ k8s, keda }) !== "not-tested");
  return releases.includes(version) ? version : patches.findLast(ran) ?? patches[0] ?? "";
}

function show(view, isNew = true) {
  history[isNew ? "pushState" : "replaceState"](isPasted(view.q ?? "") ? { pasted: view.q } : null, "", address(view));
  render();
}

function render() {
  const asked = currentView();
  const view = { ...asked, k8s: resolveMinor(asked.k8s), keda: resolveRelease(asked.keda) };
  filters = { trigger: view.trigger, class: view.class };
  const subject = data.subjects.find(({ name }) => name === view.scenario);
  const missing = [!view.k8s && pairName({ k8s: asked.k8s }), !view.keda && pairName({ keda: asked.keda }), !subject && asked.scenario].filter(Boolean);
  const onePair = view.k8s && view.keda;
  let content;
  if (view.q.trim()) content = searchView(view);
  else if (view.choose && data.problems) content = choiceView(view);
  else if (data.rehearsal && !subject && !view.k8s && !view.keda) content = rehearsalView();
  else if (view.from || view.to) content = upgradeView(view);
  else if (subject) content = onePair ? cellView(subject, view) : subjectView(subject, view);
  else content = onePair ? pairView(view) : overview(view);

  byId("view").replaceChildren(element("div", {}, missing.length > 0 && element("p", { role: "alert" }, `These results do not include ${missing.join(" or ")}.`), content));
  for (const name of ["k8s", "keda", "trigger", "class", "q"]) if (byId(name).value !== view[name]) byId(name).value = view[name];
  // The view for choosing has filters of its own.
  for (const id of ["trigger", "class"]) byId(id).parentElement.hidden = Boolean(view.choose) || !data.subjects.some((one) => one.class);
  byId("keda").parentElement.hidden = Boolean(view.choose);
  // A type that no scenario names shows what "another type" does.
  if (byId("trigger").value !== view.trigger) byId("trigger").value = "other";
  const title = byId("view").querySelector("h2").textContent;
  document.title = address(asked) === "#" ? siteTitle : `${title} · ${siteTitle}`;
  byId("status").textContent = title;
  showScrollHints();
}

function start() {
  const triggers = unique(data.subjects.flatMap((subject) => subject.triggers ?? [])).sort();
  for (const [id, values] of [["k8s", data.minors], ["keda", releases], ["trigger", triggers], ["class", []]]) {
    byId(id).append(...values.map((value) => new Option(value)));
    // Choosing a version leaves the view of an upgrade, which has versions of its own.
    const left = id in { k8s: true, keda: true } && { from: "", to: "" };
    byId(id).addEventListener("change", () => show({ ...currentView(), ...left, [id]: byId(id).value }));
  }
  byId("trigger").append(new Option("Another type", "other"));
  addEventListener("resize", showScrollHints);
  byId("q").addEventListener("input", () => {
    const view = currentView();
    show({ ...view, q: byId("q").value }, !view.q);
  });
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("filters").hidden = false;

  // Each history entry remembers the link that left it, so that Back returns the focus there.
  byId("view").addEventListener("click", (event) => {
    const href = event.target.closest("a")?.getAttribute("href");
    history.replaceState({ ...history.state, leftBy: href }, "");
    // A link to the present address keeps the entry's state, so it would not end a pasted search.
    if (history.state.pasted && href === (location.hash || "#")) {
      event.preventDefault();
      show({ ...currentView(), q: "" });
    }
  });
  addEventListener("popstate", () => {
    render();
    const leftBy = [...byId("view").querySelectorAll("a")].find((a) => a.getAttribute("href") === history.state?.leftBy);
    if (!leftBy) scrollTo(0, 0);
    (leftBy ?? byId("view").querySelector("h2")).focus();
  });
  render();
}

if (cells.length) start();
