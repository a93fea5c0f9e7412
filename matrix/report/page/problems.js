// The views of known issues: those of one pair, and those that concern one reader on each release.

const cellsShowing = (problem, pair) => within(problem.cells.map((position) => cells[position]), pair);
const withoutAnswer = ["inconclusive", "not-run"];
const listIn = (text) => text.split(",").filter(Boolean);

// problemsOn keeps the order of the data, in which crashes and loops come first.
function problemsOn(pair) {
  return (data.problems ?? []).map((problem) => ({ problem, shown: cellsShowing(problem, pair) })).filter(({ shown }) => shown.length);
}

// folded is one line that expands.
function folded(summary, content, attributes = {}) {
  return element("details", { class: "folded", ...attributes }, element("summary", {}, summary), content);
}

function problemItem({ problem, shown }, pair) {
  const said = new Set(problem.details);
  const ofScenario = (cell) => [
    element("p", {}, link({ ...pair, scenario: cell.subject.name }, cell.subject.name)),
    detailList(detailsAt(cell.finding.details.filter((position) => !said.has(position)))),
  ];
  const { state, outcome } = shown[0].finding;
  return folded([element("span", { class: `badge ${state}` }, `${states[state].symbol} ${outcome}`), " ", problem.title],
    [detailList(detailsOf(problem)), firstOfEach(shown, (cell) => cell.subject).map(ofScenario)]);
}

// crashesByChance gives an item for each crash of a release that no scenario brought again. Such a
// crash is a race, so it concerns every pair of that release, and not only those on which it came.
function crashesByChance(keda) {
  const messageOf = (cell) => detailsOf(cell.finding).find(({ label }) => label === "message");
  const spoilt = within(cells, { keda }).filter((cell) => cell.finding.crashedOnce);
  return [...groupBy(spoilt, messageOf)].map(([message, some]) => folded(
    [element("span", { class: "badge inconclusive" }, `${states.inconclusive.symbol} crash`), ` KEDA ${keda} can crash by chance`],
    [element("p", {}, "It did on ", pairLinks(some), "."), detailList(message ? [message] : [])],
    { class: "folded by-chance" }));
}

// problemList starts with what nobody expected. Whatever is as expected, or has no answer, takes one line for all.
function problemList(pair) {
  const inState = (...names) => shownSubjects().filter((subject) => within(cellsOf.get(subject), pair).some((cell) => names.includes(cell.finding.state)));
  const group = (subjects, words) => subjects.length > 0 && folded(`${plural(subjects.length, "scenario")} ${words}`, findingList(subjects, pair));
  const known = problemsOn(pair).filter(({ shown }) => shown.some((cell) => isShown(data.subjects.indexOf(cell.subject))));
  const [traps, faults] = [true, false].map((isTrap) => known.filter(({ problem }) => Boolean(problem.isTrap) === isTrap));
  const unexpected = inState("unexpected");
  return [
    unexpected.length > 0 && [element("h3", {}, "Unexpected"), findingList(unexpected, pair)],
    crashesByChance(pair.keda),
    faults.length > 0 && [element("h3", {}, `A correct manifest goes wrong (${faults.length})`), element("div", { id: "faults" }, faults.map((one) => problemItem(one, pair)))],
    traps.length > 0 && [element("h3", {}, `A wrong manifest is admitted (${traps.length})`), element("div", { id: "traps" }, traps.map((one) => problemItem(one, pair)))],
    element("h3", {}, "The other scenarios"),
    group(inState(...withoutAnswer), "without an answer"), group(inState("ok", "not-read"), "ok"), group(inState("excluded"), "not applicable"),
  ];
}

// concerns is "own" for a problem of a chosen trigger or feature, "all" for one that needs neither, and else empty.
function concerns({ triggers = [], features = [] }, chosen) {
  const hasTrigger = !triggers.length || triggers.some((trigger) => chosen.includes(trigger));
  if (!hasTrigger || !features.every((feature) => chosen.includes(feature))) return "";
  return triggers.length || features.length ? "own" : "all";
}

function choices(legendText, names, view) {
  const box = (name) => {
    const field = element("input", { type: "checkbox", id: `uses-${name}` });
    field.checked = listIn(view.uses).includes(name);
    field.addEventListener("change", () => {
      const others = listIn(view.uses).filter((other) => other !== name);
      show({ ...view, uses: (field.checked ? [...others, name] : others).join(",") });
      byId(field.id).focus();
    });
    return element("label", {}, field, name);
  };
  return element("fieldset", {}, element("legend", {}, legendText), names.map(box));
}

function releaseItem(pair, chosen) {
  const { status } = squareAt(pair.k8s, pair.keda);
  const label = element("div", {}, link(pair, `KEDA ${pair.keda}`), element("p", { class: "quiet" }, statuses[status].meaning));
  const faults = problemsOn(pair).filter(({ problem }) => !problem.isTrap);
  const [own, general] = ["own", "all"].map((kind) => faults.filter(({ problem }) => concerns(problem, chosen) === kind));
  // A problem may be here too if one of its scenarios has no answer on this pair.
  const isAnswer = (cell) => !withoutAnswer.includes(cell.finding.state);
  const isRuledOut = (problem) => unique(problem.cells.map((position) => cells[position].subject)).every((subject) => within(cellsOf.get(subject), pair).some(isAnswer));
  const isOpen = (problem) => !cellsShowing(problem, pair).length && !isRuledOut(problem);
  const unknown = data.problems.filter((problem) => !problem.isTrap && concerns(problem, chosen) && isOpen(problem));
  const mayBeOwn = unknown.some((problem) => concerns(problem, chosen) === "own");
  return element("li", {}, label, element("div", {},
    crashesByChance(pair.keda),
    own.map((one) => problemItem(one, pair)),
    chosen.length > 0 && !own.length && !mayBeOwn && element("p", {}, "No known issue is about what you chose."),
    general.length > 0 && folded(`${plural(general.length, "known issue")} that any trigger can meet`, general.map((one) => problemItem(one, pair))),
    unknown.length > 0 && folded(`${plural(unknown.length, "known issue")} without an answer on this pair`, element("ul", {}, unknown.map(({ title }) => element("li", {}, title))))));
}

function choiceView(view) {
  const named = (key) => unique(data.problems.flatMap((problem) => problem[key] ?? [])).sort();
  const pairs = view.k8s ? releases.toReversed().map((keda) => ({ k8s: view.k8s, keda })) : [];
  const others = (status, words) => {
    const some = pairs.filter((pair) => statusAt(pair) === status).map(({ keda }) => keda).toReversed();
    return some.length > 0 && element("p", {}, `${words}: ${some.join(", ")}.`);
  };
  return [
    element("nav", {}, link({ k8s: view.k8s }, "← The grid")),
    heading("Which KEDA should I install?"),
    choices("Your triggers", named("triggers"), view), choices("The features that you use", named("features"), view),
    view.k8s ? [
      element("p", { class: "quiet" }, "These are the known issues that a correct manifest can meet. A trigger that is not listed has none of its own here."),
      element("ul", { class: "list wide", id: "releases" }, pairs.filter(isRunning).map((pair) => releaseItem(pair, listIn(view.uses)))),
      others("cannot-run", `Incompatible with Kubernetes ${view.k8s}`), others("not-tested", "Not run"),
    ] : element("p", { class: "sentence" }, "Choose your Kubernetes at the top of the page."),
  ];
}
