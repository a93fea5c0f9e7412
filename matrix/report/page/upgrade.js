// The view of an upgrade. It only looks up the effects and the route; htmlupgrade.go describes the tables.

const pairText = ({ k8s, keda }) => `${k8s}/${keda}`;
const statusAt = ({ k8s, keda }) => squareAt(k8s, keda).status;
const isRunning = (pair) => statuses[statusAt(pair)].isRunning;
const allPairs = () => data.minors.flatMap((k8s) => releases.map((keda) => ({ k8s, keda })));
const squareNumber = ({ k8s, keda }) => data.minors.indexOf(k8s) * releases.length + releases.indexOf(keda);
const isAtLeast = (pair, other) => data.minors.indexOf(pair.k8s) >= data.minors.indexOf(other.k8s) && releases.indexOf(pair.keda) >= releases.indexOf(other.keda);

// route follows the last steps back from the end. It is empty if there is no route.
function route(from, to) {
  const { routes } = data.upgrades;
  const lastStepsByMinor = routes.from[squareNumber(from)].map((position) => routes.lastSteps[position]);
  let row = routes.minors.indexOf(to.k8s);
  let column = routes.releases.indexOf(to.keda);
  if (lastStepsByMinor[row][column] < 0) return [];
  const pairs = [to];
  while (pairText(pairs[0]) !== pairText(from)) {
    const releasesBack = lastStepsByMinor[row][column];
    if (releasesBack === 0) row -= 1;
    column -= releasesBack;
    pairs.unshift({ k8s: routes.minors[row], keda: routes.releases[column] });
  }
  return pairs;
}

function effectsBetween(from, to) {
  return data.upgrades.subjects.filter(({ subject }) => isShown(subject)).map(({ subject, sides, effects }) => {
    const position = effects[sides[squareNumber(from)]][sides[squareNumber(to)]];
    return { subject: data.subjects[subject], ...data.upgrades.effects[position] };
  });
}

const effectsIn = (name, effects) => effects.filter(({ group }) => group === name);

// upgradeSummary counts the effects that the filters show, in the words of upgrade.go.
function upgradeSummary(from, to, effects) {
  const stopped = [to, from].find((pair) => !isRunning(pair));
  if (stopped) return `${pairName(stopped)}: ${statuses[statusAt(stopped)].meaning}, so nothing can be compared.`;
  let text = "Both pairs run.";
  for (const { name, heading: title, isAlwaysCounted } of data.upgrades.groups) {
    const listed = effectsIn(name, effects);
    const hows = [...groupBy(listed.filter(({ how }) => how), ({ how }) => how)].map(([how, alike]) => `${how}: ${alike.length}`);
    if (listed.length || isAlwaysCounted) text += ` ${title}: ${listed.length}${hows.length ? ` (${hows.join(", ")})` : ""}.`;
  }
  return `${text} Fine on both: ${effectsIn("unaffected", effects).length}.`;
}

// upgradeFrom is the upgrade from a pair to the newest that runs, inside its window if any does.
// For a user's own objects it is the newest that was checked.
function upgradeFrom(from) {
  const later = allPairs().filter((pair) => isAtLeast(pair, from));
  const to = (isCheck ? undefined : later.findLast((pair) => statusAt(pair) === "runs")) ?? later.findLast(isRunning) ?? later.at(-1);
  return { from: pairText(from), to: pairText(to) };
}

// firstUpgrade is the example that the view opens with. It starts from the versions that are chosen.
function firstUpgrade({ k8s, keda } = {}) {
  const running = allPairs().filter((pair) => isRunning(pair) && (!k8s || pair.k8s === k8s) && (!keda || pair.keda === keda));
  const documented = running.filter((pair) => statusAt(pair) === "runs");
  const from = isCheck ? running[0] : documented[Math.floor(documented.length / 3)] ?? running[0];
  return upgradeFrom(from ?? allPairs()[0]);
}

function upgradeForm(ends) {
  const select = (end, axis, label, versions) => {
    const field = element("select", { id: `${end}-${axis}` }, versions.map((version) => new Option(version, version, false, version === ends[end][axis])));
    field.addEventListener("change", () => {
      ends[end][axis] = field.value;
      show({ from: pairText(ends.from), to: pairText(ends.to) });
      byId(field.id).focus();
    });
    return element("label", {}, label, field);
  };
  return element("form", {}, select("from", "k8s", "From Kubernetes", data.minors), select("from", "keda", "with KEDA", releases),
    select("to", "k8s", "To Kubernetes", data.minors), select("to", "keda", "with KEDA", releases));
}

function routeList(from, to, steps) {
  const { routes } = data.upgrades;
  const step = (label, pair) => {
    const facts = routes.facts[routes.minors.indexOf(pair.k8s)][routes.releases.indexOf(pair.keda)];
    return { label, text: `${pairText(pair)} ${data.details[facts].text}` };
  };
  if (!steps.length) return detailList([step("from", from), step("to", to), { label: "route", text: routes.noRoute }]);
  return detailList(steps.map((pair, number) => step(number ? `step ${number}` : "start", pair)));
}

function effectLists(effects, to) {
  const item = ({ subject, state, change, details }) => element("li", {}, subjectLabel(subject, to), element("div", {},
    element("p", {}, element("span", { class: `badge ${state}` }, `${states[state].symbol} ${change}`)), detailList(detailsAt(details))));
  return data.upgrades.groups.map(({ name, heading: title }) => {
    const listed = effectsIn(name, effects);
    const attributes = listed.some(({ isUrgent }) => isUrgent) ? { id: name, open: "" } : { id: name };
    return listed.length > 0 && element("details", attributes,
      element("summary", {}, element("h3", {}, `${title} (${listed.length})`)), element("ul", { class: "list wide" }, listed.map(item)));
  });
}

function upgradeCommand(from, to, steps) {
  const { routes } = data.upgrades;
  const keda = (pair) => routes.arguments[routes.releases.indexOf(pair.keda)];
  if (!steps.length) return `keda-compat check path/to/manifests --k8s ${to.k8s} --keda ${keda(to)}`;
  return `keda-compat upgrade path/to/manifests --from ${from.k8s}/${keda(from)} --to ${to.k8s}/${keda(to)}`;
}

function upgradeView(view) {
  const example = firstUpgrade();
  const asked = { from: view.from || example.from, to: view.to || example.to };
  const [from, to] = [asked.from, asked.to].map((text) => {
    const [k8s, keda = ""] = text.split("/");
    return { k8s: resolveMinor(k8s), keda: resolveRelease(keda) };
  });
  const top = (title) => [element("nav", {}, link({}, "← Every pair")), heading(title), upgradeForm({ from: { ...from }, to: { ...to } })];
  const refusal = (text) => [top("Plan an upgrade"), element("p", { role: "alert" }, text)];
  if (!from.k8s || !from.keda || !to.k8s || !to.keda) {
    const message = `These results do not include ${from.k8s && from.keda ? asked.to : asked.from}.`;
    return [element("p", { role: "alert" }, message), upgradeView({})];
  }
  if (pairText(from) === pairText(to)) return refusal("Both pairs are the same. Choose a newer one to go to.");
  if (!isAtLeast(to, from)) return refusal("The second pair is older in one of its versions. Only upgrades are planned.");
  const effects = effectsBetween(from, to);
  const steps = route(from, to);
  const firstRelease = releases.indexOf(from.keda);
  const [note, ...fields] = detailsAt(data.upgrades.fields[firstRelease][releases.indexOf(to.keda) - firstRelease]);
  return [
    top(`From ${pairName(from)} to ${pairName(to)}`),
    element("p", { class: "sentence", id: "summary" }, upgradeSummary(from, to, effects)),
    !isCheck && [element("h3", {}, "Route"), element("div", { id: "route" }, routeList(from, to, steps))],
    effectLists(effects, to),
    element("h3", {}, "Fields of KEDA's CRDs"), element("p", { class: "quiet" }, note.text), element("div", { id: "fields" }, detailList(fields)),
    element("h3", {}, isCheck ? "Rehearse it step by step" : "Try your own manifests"),
    element("p", { class: "quiet" }, "This covers only what was recorded, each on a fresh cluster."),
    copyable(upgradeCommand(from, to, steps)),
  ];
}
