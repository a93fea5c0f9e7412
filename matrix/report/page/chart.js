// The step chart of replicas by load. Each line has its own dashes and marker, so colour is never needed.

const CHART = { width: 420, height: 170, left: 36, top: 22, bottom: 34, labelHeight: 12, lineGap: 2.5 };
const DASHES = ["none", "7 3", "2 3", "9 3 2 3", "13 4", "4 6", "2 2 2 7"];
const MARKERS = [
  "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "M-3-3h6v6h-6z", "M0-4.5L4 3h-8z",
  "M0-4.5L4.5 0L0 4.5L-4.5 0z", "M0 4.5L4-3h-8z", "M-3.5-3.5l7 7m0-7l-7 7",
];
const COLOURS = 4;

function shape(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function drawnLine(position, path, markers) {
  return shape("g", { class: `line colour-${position % COLOURS}` },
    shape("path", { d: path, "stroke-dasharray": DASHES[position % DASHES.length] }),
    markers.map(([x, y]) => shape("path", { class: "marker", d: MARKERS[position % MARKERS.length], transform: `translate(${x} ${y})` })));
}

// The scale is a square root: on a linear one that reaches 100, nobody could tell 0 from 1.
function chartScale(loads, highest) {
  const floor = CHART.height - CHART.bottom;
  const step = (CHART.width - CHART.left) / loads.length;
  return {
    x: (column) => CHART.left + column * step,
    y: (count) => floor - (floor - CHART.top) * Math.sqrt(Math.max(count, 0) / Math.max(highest, 1)),
  };
}

// The axis names counts that occur, from the highest down, as far as they have room.
function countAxis(counts, { y }) {
  const ticks = [];
  for (const count of [...new Set([0, ...counts])].sort((a, b) => b - a)) {
    if (!ticks.length || y(count) - y(ticks.at(-1)) >= CHART.labelHeight - 2) ticks.push(count);
  }
  return ticks.map((count) => [
    shape("path", { class: "rule", d: `M${CHART.left} ${y(count)}H${CHART.width}` }),
    shape("text", { x: CHART.left - 6, y: y(count) + 4, "text-anchor": "end" }, String(count)),
  ]);
}

function loadAxis(loads, { x }) {
  const top = CHART.height - CHART.bottom + 18;
  const every = Math.ceil(loads.length / 12);
  return loads.map((load, column) => column % every === 0 && load.split(" ").map((word, row) =>
    shape("text", { x: x(column + 0.5), y: top + row * CHART.labelHeight, "text-anchor": "middle" }, word)));
}

// Lines are shifted a little, so that equal counts do not hide each other. A missing count is a gap.
function stepLine({ replicas }, position, total, { x, y }) {
  const shift = (position - (total - 1) / 2) * Math.min(CHART.lineGap, 8 / total);
  const markers = [];
  let path = "";
  replicas.forEach((count, column) => {
    if (count === null) return;
    const joined = column > 0 && replicas[column - 1] !== null;
    const height = y(count) + shift;
    path += `${joined ? "V" : `M${x(column) + shift} `}${height}H${x(column + 1) + shift}`;
    markers.push([x(column + (position + 1) / (total + 1)), height]);
  });
  return drawnLine(position, path, markers);
}

function stepChart({ unit, loads, lines }) {
  const counts = lines.flatMap((line) => line.replicas).filter((count) => count !== null);
  const scale = chartScale(loads, Math.max(...counts));
  const inWords = lines.map(({ name, text }) => `On ${name}: ${text}.`).join(" ");
  const key = ({ name }, position) => element("li", {},
    shape("svg", { width: 44, height: 12, "aria-hidden": true }, drawnLine(position, "M0 6H44", [[22, 6]])), name);
  return element("figure", { class: "chart" },
    shape("svg", { viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img", "aria-label": inWords },
      shape("text", { x: 0, y: 10 }, `${unit} by load, on a square-root scale`),
      countAxis(counts, scale), loadAxis(loads, scale),
      lines.map((line, position) => stepLine(line, position, lines.length, scale))),
    element("figcaption", {}, element("ul", {}, lines.map(key))));
}
