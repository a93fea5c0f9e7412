// The view of an upgrade. What it does to each scenario is looked up; plan.go says the same.

const pairText = ({ k8s, keda }) => `${k8s}/${keda}`;
const statusAt = ({ k8s, keda }) => squareAt(k8s, keda).status;
const isRunning = (pair) => statusAt(pair).startsWith("runs");
const positionOf = (versions, wanted) => versions.findIndex(({ version }) => version === wanted);
const stopAt = ({ k8s, keda }) => data.upgrades.stops[positionOf(data.upgrades.minors, k8s)][positionOf(data.upgrades.releases, keda)];
const allPairs = () => data.minors.flatMap((k8s) => releases.map((keda) => ({ k8s, keda })));

// route is route.Best, and a browser test holds the two equal.
function route(from, to) {
  const between = (all, first, last) => all.slice(positionOf(all, first), positionOf(all, last) + 1)
    .filter(({ version, isListed }) => isListed || version === first || version === last).map(({ version }) => version);
  const minors = between(data.upgrades.minors, from.k8s, to.k8s);
  const number = (minor) => Number(minor.split(".")[1]);
  const best = minors.map(() => []);
  minors.forEach((k8s, k) => between(data.upgrades.releases, from.keda, to.keda).forEach((keda, r) => {
    const [, cost] = stopAt({ k8s, keda });
    const previous = [...best[k], k > 0 && number(k8s) - number(minors[k - 1]) <= 1 && best[k - 1][r], k + r === 0 && { pairs: [], cost: 0 }];
    const cheapest = cost && previous.filter(Boolean).reduce((a, b) => (a && a.cost < b.cost ? a : b), null);
    best[k][r] = cheapest && { pairs: [...cheapest.pairs, { k8s, keda }], cost: cheapest.cost + cost };
  }));
  return best.at(-1).at(-1)?.pairs ?? [];
}

function effectsBetween(from, to) {
  const square = ({ k8s, keda }) => data.minors.indexOf(k8s) * releases.length + releases.indexOf(keda);
  return data.upgrades.subjects.filter(({ subject }) => isShown(subject))
    .map(({ subject, answers, effects }) => ({ subject: data.subjects[subject], ...effects[answers[square(from)]][answers[square(to)]] }))
    .filter(({ details }) => details || (isRunning(from) && isRunning(to)));
}

function upgradeSummary(from, to, effects) {
  const stopped = [to, from].find((pair) => !isRunning(pair));
  if (stopped) return `${pairName(stopped)}: ${statuses[statusAt(stopped)].meaning}, so nothing can be compared.`;
  const count = (name) => effects.filter(({ group }) => group === name).length;
  const counts = data.upgrades.groups.filter(({ name }) => count(name) || name === "breaks").map(({ name, heading: text }) => `${text}: ${count(name)}.`);
  return `Both pairs run. ${counts.join(" ")} Fine on both: ${count("unaffected")}. Fixes in all: ${effects.filter(({ isFix }) => isFix).length}.`;
}

// upgradeFrom is the upgrade from a pair to the newest that runs, inside its window if any does.
function upgradeFrom(from) {
  const later = allPairs().filter((pair) => data.minors.indexOf(pair.k8s) >= data.minors.indexOf(from.k8s) && releases.indexOf(pair.keda) >= releases.indexOf(from.keda));
  const to = later.findLast((pair) => statusAt(pair) === "runs") ?? later.findLast(isRunning) ?? later.at(-1);
  return { from: pairText(from), to: pairText(to) };
}

function firstUpgrade() {
  const running = allPairs().filter(isRunning);
  const documented = running.filter((pair) => statusAt(pair) === "runs");
  return upgradeFrom((isCheck ? running[0] : documented[Math.floor(documented.length / 3)]) ?? allPairs()[0]);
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
  const step = (label, pair) => ({ label, text: `${pairText(pair)} ${data.details[stopAt(pair)[0]].text}` });
  return detailList(steps.length
    ? steps.map((pair, number) => step(number ? `step ${number}` : "start", pair))
    : [step("from", from), step("to", to), { label: "route", text: data.upgrades.noRoute }]);
}

function effectLists(effects, to) {
  return data.upgrades.groups.map(({ name, heading: text, state }) => {
    const items = effects.filter(({ group }) => group === name).map(({ subject, change, details = [] }) =>
      element("li", {}, subjectLabel(subject, to), element("div", {},
        element("p", {}, element("span", { class: `badge ${state}` }, `${states[state].symbol} ${change}`)), detailList(detailsOf({ details })))));
    const isUrgent = !["fixed", "stays", "not-compared"].includes(name);
    return items.length > 0 && element("details", { id: name, ...(isUrgent && { open: "" }) },
      element("summary", {}, element("h3", {}, `${text} (${items.length})`)), element("ul", { class: "list wide" }, items));
  });
}

function upgradeCommand(from, to, steps) {
  const keda = (pair) => data.upgrades.releases[positionOf(data.upgrades.releases, pair.keda)].argument;
  if (!steps.length) return `keda-compat check path/to/manifests --k8s ${to.k8s} --keda ${keda(to)}`;
  return `keda-compat upgrade path/to/manifests --from ${from.k8s}/${keda(from)} --to ${to.k8s}/${keda(to)}`;
}

function upgradeView(view) {
  const asked = { ...firstUpgrade(), ...(view.from && { from: view.from }), ...(view.to && { to: view.to }) };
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
  const kedaSteps = releases.indexOf(to.keda) - releases.indexOf(from.keda);
  if (pairText(from) === pairText(to)) return refusal("Both pairs are the same. Choose a newer one to go to.");
  if (kedaSteps < 0 || data.minors.indexOf(to.k8s) < data.minors.indexOf(from.k8s)) return refusal("The second pair is older in one of its versions. Only upgrades are planned.");
  const effects = effectsBetween(from, to);
  const steps = route(from, to);
  const [note, ...fields] = detailsOf(data.upgrades.fields[releases.indexOf(from.keda)][kedaSteps]);
  return [
    top(`From ${pairName(from)} to ${pairName(to)}`),
    element("p", { class: "sentence", id: "summary" }, upgradeSummary(from, to, effects)),
    element("h3", {}, "Route"), element("div", { id: "route" }, routeList(from, to, steps)),
    effectLists(effects, to),
    element("h3", {}, "Fields of KEDA's CRDs"), element("p", { class: "quiet" }, note.text), element("div", { id: "fields" }, detailList(fields)),
    element("h3", {}, "Try your own manifests"),
    element("p", { class: "quiet" }, "This covers only what was recorded, each on a fresh cluster."),
    copyable(upgradeCommand(from, to, steps)),
  ];
}
