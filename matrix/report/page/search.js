// Search. A pasted error has its own names, numbers and log decoration, so it is compared by the
// pairs of neighbouring words that it shares with a recorded message. Rare pairs count for most.

const MIN_SHARED_PAIRS = 3;
const MIN_SHARE_OF_MESSAGE = 0.2;
const MIN_SHARE_OF_BEST = 0.6;

function wordPairs(text) {
  const words = text.toLowerCase().replace(/\\[nt]/g, " ").match(/\p{L}+/gu) ?? [];
  return new Set(words.slice(1).map((word, i) => `${words[i]} ${word}`));
}

// Each topic is {name, about, messages}. The function returned gives [{topic, message}], best first.
function searcher(topics) {
  const spread = new Map();
  const entries = topics.map((topic) => {
    // A message names the scenario's own namespace, which no user's message will.
    const messages = topic.messages.map((text) => ({ text, pairs: wordPairs(text.replaceAll(topic.name, " ")) }));
    for (const pair of new Set(messages.flatMap((message) => [...message.pairs]))) spread.set(pair, (spread.get(pair) ?? 0) + 1);
    return { topic, messages, all: [topic.name, topic.about, ...topic.messages].join("\n").toLowerCase() };
  });
  const weigh = (pairs) => pairs.reduce((sum, pair) => sum + 1 / spread.get(pair), 0);

  function containing(terms) {
    return entries.filter(({ all }) => terms.every((term) => all.includes(term))).map(({ topic }) => ({
      topic,
      message: topic.messages.find((text) => terms.every((term) => text.toLowerCase().includes(term))),
    }));
  }

  function resembling(query) {
    const asked = wordPairs(query);
    const hits = [];
    for (const { topic, messages } of entries) {
      let best = { score: 0 };
      for (const { text, pairs } of messages) {
        const shared = [...pairs].filter((pair) => asked.has(pair));
        const score = weigh(shared);
        const enough = score >= MIN_SHARE_OF_MESSAGE * weigh([...pairs]) || shared.length >= asked.size / 2;
        if (shared.length >= MIN_SHARED_PAIRS && enough && score > best.score) best = { topic, message: text, score };
      }
      if (best.topic) hits.push(best);
    }
    hits.sort((a, b) => b.score - a.score);
    return hits.filter((hit) => hit.score >= MIN_SHARE_OF_BEST * hits[0].score);
  }

  return (query) => {
    const terms = query.toLowerCase().trim().split(/\s+/);
    for (const attempt of [() => containing([terms.join(" ")]), () => resembling(query), () => containing(terms)]) {
      const hits = attempt();
      if (hits.length) return hits;
    }
    return [];
  };
}

