// The page's search. It does what internal/explain/search.go does, with the same signs, and
// testdata/search.json holds the cases of both.

// flatten makes text one line, without positions in lists.
function flatten(text) {
  const { respellings } = data.search;
  for (let i = 0; i < respellings.length; i += 2) text = text.replaceAll(respellings[i], respellings[i + 1]);
  return text.replace(/\[\d+\]/g, "").trim().split(/\s+/).join(" ");
}

// timesSeen counts how often a sign was found. One that must repeat counts for the object that gives
// it most, and then only if that is often, or all that the text holds.
function timesSeen({ repeats }, found, text) {
  if (!repeats || !found.length) return found.length;
  const byObject = groupBy(found, ([, object]) => object);
  const most = Math.max(...[...byObject.values()].map((lines) => lines.length));
  return most >= repeats || most >= text.trim().split("\n").length ? most : 0;
}

// withAllWords returns the hits that have every word of a short query.
function withAllWords(query) {
  const { signs, subjects, maxTerms } = data.search;
  const terms = query.split(" ");
  if (terms.length > maxTerms) return [];
  const hits = [...signs.flatMap((sign) => sign.hits), ...subjects];
  return hits.filter(({ words }) => terms.every((term) => words.includes(term)));
}

// A pattern that only Go understands finds nothing here.
function allMatches(flat, pattern) {
  try {
    return [...flat.matchAll(new RegExp(pattern, "g"))];
  } catch {
    return [];
  }
}

// search finds each known problem once. If there is none, it finds those that only share words with the text.
function search(text) {
  const flat = flatten(text);
  const matches = [];
  const byWords = [];
  for (const sign of data.search.signs) {
    const times = timesSeen(sign, allMatches(flat, sign.pattern), text);
    for (const hit of times ? sign.hits : []) {
      if (!hit.frame) matches.push({ ...hit, times });
      else if (flat.includes(hit.frame)) matches.push({ ...hit, times: flat.split(hit.frame).length - 1 });
      else byWords.push(hit);
    }
  }
  const once = (hits) => firstOfEach(hits, (hit) => hit.name);
  return { matches: once(matches), byWords: matches.length ? [] : once([...byWords, ...withAllWords(flat.toLowerCase())]) };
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
  const list = (id, hits) => element("ul", { class: "list wide", ...(id && { id }) }, hits.map((hit) => hitItem(hit, view)));
  const objects = isCheck ? byWords.filter((hit) => data.subjects.some(({ name }) => name === hit.name)) : [];
  const others = byWords.filter((hit) => !objects.includes(hit));
  const clear = element("nav", {}, link(chosenVersions(view), "← Clear the search"));
  if (objects.length) return [clear, heading(`${plural(objects.length, "object")} found`), list("objects", objects)];
  return [
    clear,
    heading(matches.length > 1 ? `${matches.length} known problems match` : `${matches.length || "No"} known problem matches`),
    matches.length
      ? element("div", { id: "matches" }, [...groupBy(matches, (hit) => hit.usualCause)].map(([usual, alike]) =>
        [usual && element("p", { class: "sentence" }, element("b", {}, "First: "), usual, " If it is not that:"), list("", alike)]))
      : [element("p", {}, "To see what KEDA does with your own manifests:"), copyable(data.search.command)],
    others.length > 0 && [
      element("h3", {}, "These only share words with it, and may have nothing to do with it"),
      list("by-words", others),
    ],
  ];
}
