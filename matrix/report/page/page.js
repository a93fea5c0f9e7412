// The views. The address after "#" holds all state: k8s, keda, scenario and q.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const siteTitle = document.title;
const isCheck = data.noun === "object";
const states = Object.fromEntries(data.states.map((state) => [state.name, state]));
const worstFirst = ["unexpected", "known-issue", "incompatible", "inconclusive", "not-run", "not-read", "ok", "excluded"];
const releases = (data.releases ?? []).map((release) => release.version);
const cells = (data.cells ?? []).map(([subject, setup, finding], position) =>
  ({ position, subject: data.subjects[subject], setup: data.setups[setup], finding: data.findings[finding] }));
const cellsOf = groupBy(cells, (cell) => cell.subject);
let search;

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) groups.get(key(item))?.push(item) ?? groups.set(key(item), [item]);
  return groups;
}

const unique = (items) => [...new Set(items)];
const plural = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const detailsOf = (holder) => holder.details.map((position) => data.details[position]);
const rank = (some) => Math.min(...some.map((cell) => worstFirst.indexOf(cell.finding.state)));
const within = (some, { k8s, keda }) => some.filter(({ setup }) => (!k8s || setup.minor === k8s) && (!keda || setup.release === keda));
const squareAt = (minor, release) => data.squares[data.minors.indexOf(minor)][releases.indexOf(release)];
const address = (view) => `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;
const link = (view, ...content) => element("a", { href: address(view) }, content);
const heading = (text) => element("h2", { tabindex: -1 }, text);
const pairOf = ({ setup }) => ({ k8s: setup.minor, keda: setup.release });
const pairName = ({ k8s, keda }) => [k8s && `Kubernetes ${k8s}`, keda && `KEDA ${keda}`].filter(Boolean).join(" with ");

function currentView() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(["k8s", "keda", "scenario", "q"].map((name) => [name, parameters.get(name) ?? ""]));
}

function detailList(details) {
  const value = ({ text, kind }) => (kind === "link" ? element("a", { href: text, rel: "noreferrer" }, text) : kind ? element("pre", {}, text) : text);
  return details.length > 0 && element("dl", {}, details.map((detail) => [element("dt", {}, detail.label), element("dd", {}, value(detail))]));
}

function badge({ state, outcome, warnings }) {
  const remark = { "known-issue": "known issue", unexpected: "unexpected", ok: "as expected", "not-read": "a trigger is not read", excluded: "does not apply" }[state];
  return [
    element("span", { class: `badge ${state}` }, `${states[state].symbol} ${outcome}`),
    element("span", { class: "quiet" }, " ", [remark, warnings && `⚑ ${warnings}`].filter(Boolean).join(", ")),
  ];
}

function legend(drawn, ...more) {
  return element("ul", { class: "legend" },
    data.states.filter(({ symbol }) => drawn.querySelector("tbody").textContent.includes(symbol))
      .map(({ name, symbol, meaning }) => element("li", {}, element("span", { class: name }, symbol), meaning)),
    drawn.querySelector(".documented") && element("li", {}, element("span", { class: "window" }), "window that KEDA documents"),
    more);
}

function narrowedGrid({ k8s, keda }, square) {
  return grid(k8s ? [k8s] : data.minors, data.releases.filter(({ version }) => !keda || version === keda), (minor, release) =>
    ({ documented: squareAt(minor, release).documented, ...square({ k8s: minor, keda: release }) }));
}

function describeMarks(marks) {
  return marks.map(({ state, count }) => (count ? `${states[state].meaning}: ${count}` : states[state].meaning)).join(", ");
}

// Nearly every pair has known issues, so the lowest and highest thirds of the counts get a shade.
function shade({ state, count }) {
  const counts = data.squares.flat().flatMap(({ marks }) => marks).filter((mark) => mark.state === "known-issue").map((mark) => mark.count);
  const share = (count - Math.min(...counts)) / (Math.max(...counts) - Math.min(...counts));
  if (state !== "known-issue") return state;
  return `${state} ${share < 1 / 3 ? "few" : share > 2 / 3 ? "many" : ""}`;
}

function overview(view) {
  const drawn = narrowedGrid(view, (pair) => {
    const { marks } = squareAt(pair.k8s, pair.keda);
    const content = marks.map(({ state, count }) => element("span", {}, states[state].symbol, count && `\u2009${count}`));
    return { href: address(pair), state: shade(marks[0]), content, description: describeMarks(marks) };
  });
  const subjects = isCheck ? findingList(data.subjects, view) : element("ul", { class: "list" }, data.subjects.map((subject) => subjectItem(subject, view)));
  return [
    heading(pairName(view) || "Every pair"),
    element("div", { class: "beside" }, drawn, element("aside", {}, legend(drawn),
      element("p", { class: "quiet" }, `A number counts ${data.noun}s. Open a square to see which, with the evidence. Arrow keys move in the grid.`),
      !isCheck && element("p", { class: "quiet" }, "KEDA does run on a pair with known issues: each issue needs a particular manifest to show."))),
    element("h2", {}, isCheck ? "Objects" : "Scenarios"), subjects,
  ];
}

function subjectLabel(subject, { k8s, keda }) {
  return element("div", {}, link({ k8s, keda, scenario: subject.name }, subject.title || subject.name), subject.title && element("code", {}, subject.name));
}

function subjectItem(subject, view, ...more) {
  return element("li", {}, subjectLabel(subject, view), element("div", {}, element("p", {}, subject.sentence), more));
}

function pairLinks(some, scenario) {
  return [...groupBy(some, (cell) => cell.setup.name).values()]
    .map(([cell], i) => [i > 0 && ", ", link({ ...pairOf(cell), scenario }, cell.setup.name)]);
}

// findingsOf shows each different thing that happened once, and where if that is not plain.
function findingsOf(some, sayWhere, scenario) {
  // The stored HPA is not shown here, so it must not tell findings apart.
  const shown = ({ finding }) => JSON.stringify({ ...finding, hpa: null });
  return [...groupBy(some, shown).values()].map((alike) => {
    const { finding } = alike[0];
    const routine = !isCheck && finding.state === "ok" && !finding.warnings;
    return [
      element("p", {}, badge(finding), sayWhere && [" on ", pairLinks(alike, scenario)]),
      !routine && detailList(detailsOf(finding)),
    ];
  });
}

// One cell shows its own replicas. Several show what all pairs have in common, and where they differ.
function scalingOf(subject, some) {
  return (subject.scaling ?? []).map((scaling) => {
    const { chart } = scaling;
    if (some.length > 1) return [detailList(detailsOf(scaling)), chart && stepChart(chart)];
    const line = chart?.lines.find((one) => one.cells.includes(some[0]?.position));
    return line && [detailList([{ label: "scaling", text: line.text }]), stepChart({ ...chart, lines: [{ ...line, name: some[0].setup.name }] })];
  });
}

function findingList(subjects, view) {
  const rows = subjects.map((subject) => [subject, within(cellsOf.get(subject), view)]).filter(([, some]) => some.length);
  rows.sort(([, a], [, b]) => rank(a) - rank(b));
  // Over several pairs, an object's own cells do not show which pairs lack it. Its sentence does.
  const severalPairs = unique(within(cells, view).map(({ setup }) => `${setup.minor} ${setup.release}`)).length > 1;
  return element("ul", { class: "list wide" }, rows.map(([subject, some]) =>
    element("li", {}, subjectLabel(subject, view), element("div", {},
      severalPairs && element("p", {}, subject.sentence), scalingOf(subject, some),
      findingsOf(some, severalPairs || some.length > 1, subject.name)))));
}

function pairView(view) {
  const { marks, documented } = squareAt(view.k8s, view.keda);
  const { window: range } = data.releases[releases.indexOf(view.keda)];
  const some = within(cells, view);
  const blocked = !marks[0].count && ["incompatible", "not-run"].includes(marks[0].state);
  const absent = data.subjects.length - unique(some.map((cell) => cell.subject)).length;
  const obstacles = some.filter((cell) => cell.finding.state !== "excluded");
  return [
    element("nav", {}, link({}, "← Every pair")),
    heading(pairName(view)),
    element("p", {}, element("span", { class: `badge ${marks[0].state}` }, describeMarks(marks)), " ",
      range ? `${documented ? "Inside" : "Outside"} the window that this KEDA documents, Kubernetes ${range}.` : "No documented window is recorded for this KEDA.",
      absent > 0 && ` ${plural(absent, data.noun)} did not run here.`),
    blocked && !isCheck
      ? [...groupBy(obstacles, (cell) => cell.finding).values()].map(([cell]) => evidence(cell))
      : findingList(data.subjects, view),
  ];
}

function subjectSquare(subject, pair) {
  const some = within(cellsOf.get(subject), pair);
  const findings = unique(some.map((cell) => cell.finding));
  const lines = ({ state, outcome, warnings }) => [
    element("span", {}, states[state].symbol, warnings && " ⚑"),
    outcome !== "not-run" && state !== "incompatible" && (state !== "ok" || outcome !== "created") && element("small", {}, outcome === "inconclusive" ? "unclear" : outcome),
  ];
  const shown = [...groupBy(findings, ({ state, outcome, warnings }) => `${state} ${outcome} ${warnings}`).values()].map(([finding]) => finding);
  return {
    href: address({ ...pair, scenario: subject.name }),
    state: some.length ? worstFirst[rank(some)] : "not-run",
    content: some.length ? shown.map(lines) : states["not-run"].symbol,
    description: shown.map(({ state, outcome, verdict, warnings }) => [outcome, state === "not-read" ? "not read" : verdict, warnings].filter(Boolean).join(", ")).join(" and ") || "not run",
  };
}

function subjectView(subject, view) {
  const drawn = narrowedGrid(view, (pair) => subjectSquare(subject, pair));
  const flag = drawn.textContent.includes("⚑") && element("li", {}, element("span", {}, "⚑"), "has a warning");
  return [
    element("nav", {}, link({}, `← Every pair and ${data.noun}`)),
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
  const command = element("pre", {}, setup.command.before + subject.scenarioFlag + setup.command.after);
  const copy = element("button", { type: "button" }, "Copy");
  copy.addEventListener("click", () => {
    getSelection().selectAllChildren(command);
    navigator.clipboard?.writeText(command.textContent).then(() => { copy.textContent = "Copied"; }, () => { copy.textContent = "Selected"; });
  });
  return element("section", {},
    element("h3", {}, setup.name),
    element("p", {}, badge(finding)),
    scalingOf(subject, [cell]),
    detailList([...detailsOf(finding), ...detailsOf(setup)]),
    element("dl", {},
      element("dt", {}, "reproduce"), element("dd", { class: "command" }, command, copy)),
    finding.hpa.length > 0 && element("details", {}, element("summary", {}, "The HPA"), detailList(detailsOf({ details: finding.hpa }))));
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
    detailList(detailsOf({ details: subject.details.filter((position) => !said.has(position)) })),
  ];
}

// An incompatible pair says the same for every scenario, so its words are a topic of their own.
function searchTopics() {
  const isIncompatible = (cell) => cell.finding.outcome === "incompatible";
  const topic = (name, subject, some) => {
    const details = unique(some.flatMap((cell) => cell.finding.details)).map((position) => data.details[position]);
    const texts = (list) => unique(list.map((detail) => detail.text));
    const about = [subject?.title, subject?.sentence, ...texts([...(subject ? detailsOf(subject) : []), ...details.filter((detail) => !detail.kind)])];
    return { name, subject, cells: some, about: about.join("\n"), messages: texts(details.filter((detail) => detail.kind === "words")) };
  };
  const blocked = cells.filter(isIncompatible);
  return [
    ...data.subjects.map((subject) => topic(subject.name, subject, cellsOf.get(subject).filter((cell) => !isIncompatible(cell) && cell.finding.outcome !== "not-run"))),
    ...(blocked.length ? [topic("incompatible", null, blocked)] : []),
  ];
}

function searchView(view) {
  search ??= searcher(searchTopics());
  const hits = search(view.q);
  const item = ({ topic, message }) => {
    const quote = message && element("pre", {}, message);
    if (topic.subject) {
      const here = view.k8s && view.keda ? within(cellsOf.get(topic.subject), view) : [];
      return subjectItem(topic.subject, view, here.map((cell) => element("p", {}, badge(cell.finding), ` on ${cell.setup.name}`)),
        quote, detailList(detailsOf(topic.subject)));
    }
    const sayingIt = topic.cells.filter((cell) => !message || detailsOf(cell.finding).some((detail) => detail.text === message));
    return element("li", {}, element("div", {}, "KEDA cannot run on this Kubernetes at all"), element("div", {}, element("p", {}, "Seen on ", pairLinks(sayingIt)), quote));
  };
  return [
    element("nav", {}, link({ k8s: view.k8s, keda: view.keda }, "← Clear the search")),
    heading(hits.length === 1 ? "1 match" : `${hits.length || "No"} matches`),
    hits.length ? element("ul", { class: "list" }, hits.map(item)) : element("p", {}, "Nothing here reads like that. Try the last part of the message, or the name of a field."),
  ];
}

// A bookmark names a patch, which a later run may have replaced with another of that minor.
function resolve(wanted, versions) {
  const minor = (version) => version.replace(/^v/, "").split(".").slice(0, 2).join(".");
  return versions.includes(wanted) ? wanted : versions.find((version) => !wanted.includes("+") && minor(version) === minor(wanted)) ?? "";
}

function render() {
  const asked = currentView();
  const view = { ...asked, k8s: resolve(asked.k8s, data.minors), keda: resolve(asked.keda, releases) };
  const subject = data.subjects.find(({ name }) => name === view.scenario);
  const missing = [!view.k8s && pairName({ k8s: asked.k8s }), !view.keda && pairName({ keda: asked.keda }), !subject && asked.scenario].filter(Boolean);
  const onePair = view.k8s && view.keda;
  let content;
  if (view.q.trim()) content = searchView(view);
  else if (subject) content = onePair ? cellView(subject, view) : subjectView(subject, view);
  else content = onePair ? pairView(view) : overview(view);

  byId("view").replaceChildren(element("div", {}, missing.length > 0 && element("p", { role: "alert" }, `These results do not include ${missing.join(" or ")}.`), content));
  for (const name of ["k8s", "keda", "q"]) if (byId(name).value !== view[name]) byId(name).value = view[name];
  const title = byId("view").querySelector("h2").textContent;
  document.title = address(asked) === "#" ? siteTitle : `${title} · ${siteTitle}`;
  byId("status").textContent = title;
}

function start() {
  for (const [id, versions] of [["k8s", data.minors], ["keda", releases]]) {
    byId(id).append(...versions.map((version) => new Option(version)));
    byId(id).addEventListener("change", () => {
      history.pushState(null, "", address({ ...currentView(), [id]: byId(id).value }));
      render();
    });
  }
  byId("q").addEventListener("input", () => {
    const view = currentView();
    history[view.q ? "replaceState" : "pushState"](null, "", address({ ...view, q: byId("q").value }));
    render();
  });
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("filters").hidden = false;

  // Each history entry remembers the link that left it, so that Back returns the focus there.
  byId("view").addEventListener("click", ({ target }) => history.replaceState({ leftBy: target.closest("a")?.getAttribute("href") }, ""));
  addEventListener("hashchange", () => {
    render();
    const leftBy = [...byId("view").querySelectorAll("a")].find((a) => a.getAttribute("href") === history.state?.leftBy);
    if (!leftBy) scrollTo(0, 0);
    (leftBy ?? byId("view").querySelector("h2")).focus();
  });
  render();
}

if (cells.length) start();
