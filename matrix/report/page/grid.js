// Elements and the grid. Text enters the page only through fill, as text nodes.

function element(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

// square(minor, version) gives {href, state, content, description, documented}.
function grid(minors, releases, square) {
  const heading = ({ version }) => {
    const [number, commit] = version.split("+");
    return element("th", { scope: "col", title: version }, commit && element("small", {}, `+${commit}`), number);
  };
  const squares = minors.map((minor) => releases.map((release) => square(minor, release.version)));
  const cell = ({ href, state, content, description, documented }, row, column) => {
    const edge = (neighbour, name) => (squares[neighbour]?.[column].documented ? "" : name);
    const label = `Kubernetes ${minors[row]} with KEDA ${releases[column].version}: ${description}${documented ? "; in the documented window" : ""}`;
    return element("td", documented ? { class: `documented ${edge(row - 1, "first")} ${edge(row + 1, "last")}` } : {},
      element("a", { href, class: state, title: label, "aria-label": label, tabindex: row + column ? -1 : 0 }, content));
  };
  const table = element("table", { class: "grid" },
    element("caption", {}, "Kubernetes ↓\u2003KEDA →"),
    element("thead", {}, element("tr", {}, element("td", {}), releases.map(heading))),
    element("tbody", {}, minors.map((minor, row) =>
      element("tr", {}, element("th", { scope: "row" }, minor), squares[row].map((one, column) => cell(one, row, column))))));
  table.addEventListener("keydown", moveInGrid);
  // A grid is one stop for the Tab key, at the square that was last in focus.
  table.addEventListener("focusin", ({ target }) => {
    table.querySelector('[tabindex="0"]').tabIndex = -1;
    target.tabIndex = 0;
  });
  return element("div", { class: "framed" }, element("p", { class: "hint", hidden: "" }, "The grid scrolls sideways →"), element("div", { class: "scroll" }, table));
}

function showScrollHints() {
  for (const hint of document.querySelectorAll(".hint")) hint.hidden = hint.nextSibling.scrollWidth <= hint.nextSibling.clientWidth;
}

function moveInGrid(event) {
  const { cellIndex: column, parentElement: { rowIndex: row, cells } } = event.target.closest("td");
  const to = {
    ArrowUp: [row - 1, column], ArrowDown: [row + 1, column], ArrowLeft: [row, column - 1], ArrowRight: [row, column + 1],
    Home: [row, 1], End: [row, cells.length - 1],
  }[event.key];
  if (!to || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.currentTarget.rows[to[0]]?.cells[to[1]]?.querySelector("a")?.focus();
}

