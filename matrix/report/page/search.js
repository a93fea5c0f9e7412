// The page's search. It does what internal/explain/search.go does, with the same signs, and
// testdata/search.json holds the cases of both.

// flatten makes text one line in lower case, without positions in lists.
function flatten(text) {
  const { respellings } = data.search;
  for (let i = 0; i < respellings.length; i += 2) text = text.replaceAll(respellings[i], respellings[i + 1]);
  return text.replace(/\[\d+\]/g, "").toLowerCase().trim().split(/\s+/).join(" ");
}

// timesSeen counts how often a sign was found. One that must repeat counts for the object that gives
// it most, and then only if that is often, or all that the text holds.
function timesSeen({ repeats }, found, text) {
  if (!repeats || !found.length) return found.length;
  const byObject = groupBy(found, ([, object]) => object);
  const most = Math.max(...[...byObject.values()].map((lines) => lines.length));
  return most >= repeats || most >= text.trim().split("\n").length ? most : 0;
}

// withAllWords returns the hits that have every word of a short query, the shortest messages first.
function withAllWords(query) {
  const { signs, subjects, maxTerms } = data.search;
  const terms = query.split(" ");
  if (terms.length > maxTerms) return [];
  const hits = [...signs.toReversed().flatMap((sign) => sign.hits), ...subjects];
  return hits.filter(({ words }) => terms.every((term) => words.includes(term)));
}

// search finds each known problem once, and apart from them those that only share words with the text.
function search(text) {
  const flat = flatten(text);
  const matches = new Map();
  const byWords = [];
  let rest = flat;
  for (const sign of data.search.signs) {
    const expression = new RegExp(sign.pattern, "g");
    const times = timesSeen(sign, [...rest.matchAll(expression)], text);
    if (!times) continue;
    // A shorter message inside this one is no second problem.
    if (!sign.isSymptom) rest = rest.replace(expression, " | ");
    for (const hit of sign.hits) {
      if (hit.needsFrame && !(hit.frame && flat.includes(hit.frame))) {
        byWords.push(hit);
      } else if (!matches.has(hit.name)) {
        matches.set(hit.name, { ...hit, times });
      } else if (!sign.isSymptom) {
        matches.get(hit.name).times += times;
      }
    }
  }
  if (!matches.size) byWords.push(...withAllWords(flat));
  const firstOfEach = [...groupBy(byWords, (hit) => hit.name).values()].map(([first]) => first);
  return { matches: [...matches.values()], byWords: firstOfEach.filter((hit) => !matches.has(hit.name)) };
}

function hitItem(hit, view) {
  // A problem that several scenarios show has no page of its own to link to.
  const subject = data.subjects.find(({ name }) => name === hit.name);
  const label = subject ? subjectLabel(subject, view) : element("div", {}, hit.title, hit.name && element("code", {}, hit.name));
  const here = subject && view.k8s && view.keda ? within(cellsOf.get(subject), view) : [];
  return element("li", {}, label, element("div", {},
    hit.times > 1 && element("p", {}, `${hit.times} times in your text.`),
    here.map((cell) => element("p", {}, badge(cell.finding), ` on ${cell.setup.name}`)),
    detailList(detailsOf(hit))));
}

function searchView(view) {
  const { matches, byWords } = search(view.q);
  const list = (id, hits) => element("ul", { class: "list wide", id }, hits.map((hit) => hitItem(hit, view)));
  return [
    element("nav", {}, link({ k8s: view.k8s, keda: view.keda }, "← Clear the search")),
    heading(matches.length > 1 ? `${matches.length} known problems match` : `${matches.length || "No"} known problem matches`),
    matches.length
      ? list("matches", matches)
      : [element("p", {}, "To see what KEDA does with your own manifests:"), copyable(data.search.command)],
    byWords.length > 0 && [
      element("h3", {}, "These only share words with it, and may have nothing to do with it"),
      list("by-words", byWords),
    ],
  ];
}
