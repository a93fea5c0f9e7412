// What is said of a user's own objects beyond their cells: a rehearsal, and the changes from a base.

function rehearsalView() {
  const { steps, sections } = data.rehearsal;
  const pairAt = (step) => (steps[step] ? { k8s: steps[step].k8s, keda: steps[step].keda } : {});
  const entryItem = ({ subject, step, headline, details }) => element("li", {}, subjectLabel(data.subjects[subject], pairAt(step)),
    element("div", {}, headline && element("p", {}, element("b", {}, headline)), detailList(detailsAt(details))));
  const section = ({ heading: title, needsAttention, entries }, position) => element("details", needsAttention || position === 0 ? { open: "" } : {},
    element("summary", {}, element("h3", {}, `${title} (${entries.length})`)), element("ul", { class: "list wide" }, entries.map(entryItem)));
  return [
    heading(`From ${pairName(steps[0])} to ${pairName(steps.at(-1))}`),
    element("dl", { id: "route" }, steps.map((step, number) =>
      [element("dt", {}, step.name), element("dd", {}, link(pairAt(number), pairName(step)), `; ${step.summary}`)])),
    element("div", { id: "sections" }, sections.map(section)),
  ];
}

function changeList(view) {
  const entryItem = ({ subject, state, details }) => element("li", {}, subjectLabel(data.subjects[subject], view), element("div", {},
    detailsAt(details).map(({ text }, position) => element("p", {}, position === 0 && [element("span", { class: `badge ${state}` }, states[state].symbol), " "], text))));
  const { heading: title, entries } = data.changes;
  return [heading(title), entries.length ? element("ul", { class: "list wide", id: "changes" }, entries.map(entryItem)) : element("p", {}, "Nothing that was seen.")];
}
