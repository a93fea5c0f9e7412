// Search. It does what search.go does, with the same signs, and testdata/search.json holds the cases of both.

function flatten(text) {
  const { respellings } = data.search;
  for (let i = 0; i < respellings.length; i += 2) text = text.replaceAll(respellings[i], respellings[i + 1]);
  return text.replace(/\[\d+\]/g, "").toLowerCase().trim().split(/\s+/).join(" ");
}

function timesSeen({ repeats }, found, text) {
  if (!repeats || !found.length) return found.length;
  const most = Math.max(...[...groupBy(found, ([, object]) => object).values()].map((lines) => lines.length));
  return most >= repeats || most >= text.trim().split("\n").length ? most : 0;
}

function search(text) {
  const { signs, subjects, maxTerms } = data.search;
  const flat = flatten(text);
  const matches = [];
  const byWords = [];
  const matched = new Set();
  let rest = flat;
  for (const sign of signs) {
    const expression = new RegExp(sign.pattern, "g");
    const times = timesSeen(sign, [...rest.matchAll(expression)], text);
    if (!times) continue;
    if (!sign.isSymptom) rest = rest.replace(expression, " | ");
    for (const hit of sign.hits) {
      if (hit.needsFrame && !(hit.frame && flat.includes(hit.frame))) {
        byWords.push(hit);
      } else if (!sign.isSymptom || !matched.has(hit.name)) {
        matches.push({ ...hit, times });
        matched.add(hit.name);
      }
    }
  }
  const terms = flat.split(" ");
  if (terms.length <= maxTerms && !matches.length) {
    byWords.push(...[...signs.toReversed().flatMap(({ hits }) => hits), ...subjects].filter(({ words }) => terms.every((term) => words.includes(term))));
  }
  return { matches, byWords: byWords.filter(({ name }) => !matched.has(name) && matched.add(name)) };
}

function searchView(view) {
  const { matches, byWords } = search(view.q);
  const item = (hit) => {
    const subject = data.subjects.find(({ name }) => name === hit.name);
    const here = subject && view.k8s && view.keda ? within(cellsOf.get(subject), view) : [];
    return element("li", {}, subject ? subjectLabel(subject, view) : element("div", {}, hit.title), element("div", {},
      hit.times > 1 && element("p", {}, `${hit.times} times in your text.`),
      here.map((cell) => element("p", {}, badge(cell.finding), ` on ${cell.setup.name}`)),
      detailList(detailsOf(hit))));
  };
  return [
    element("nav", {}, link({ k8s: view.k8s, keda: view.keda }, "← Clear the search")),
    heading(matches.length > 1 ? `${matches.length} known problems match` : `${matches.length || "No"} known problem matches`),
    matches.length
      ? element("ul", { class: "list wide", id: "matches" }, matches.map(item))
      : [element("p", {}, "To see what KEDA does with your own manifests:"), copyable(data.search.command)],
    byWords.length > 0 && [
      element("h3", {}, "These only share words with it, and may have nothing to do with it"),
      element("ul", { class: "list wide", id: "by-words" }, byWords.map(item)),
    ],
  ];
}
