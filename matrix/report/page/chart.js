// The step charts of replicas by load and by time. Each line has its own dashes and marker, so colour is never needed.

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
  return figure(lines, shape("text", { x: 0, y: 10 }, `${unit} by load, on a square-root scale`),
    countAxis(counts, scale), loadAxis(loads, scale),
    lines.map((line, position) => stepLine(line, position, lines.length, scale)));
}

function figure(lines, ...shapes) {
  const inWords = lines.map(({ name, text }) => `${name}: ${text}.`).join(" ");
  const key = ({ name }, position) => element("li", {},
    shape("svg", { width: 44, height: 12, "aria-hidden": true }, drawnLine(position, "M0 6H44", [[22, 6]])), name);
  return element("figure", { class: "chart" },
    shape("svg", { viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img", "aria-label": inWords }, shapes),
    element("figcaption", {}, element("ul", {}, lines.map(key))));
}

// The way up and the way down stand side by side, each with minutes of its own.
function timelineChart(unit, timelines) {
  const ways = [
    { label: "minutes after the load comes", start: (line) => line.from, moments: (line) => line.up ?? [] },
    { label: "minutes after it goes", start: (line) => line.up?.at(-1)?.replicas ?? line.from, moments: (line) => line.down ?? [] },
  ].filter((way, index) => index === 0 || timelines.some((line) => way.moments(line).length));
  const counts = timelines.flatMap((line) => [line.from, ...ways.flatMap((way) => way.moments(line).map(({ replicas }) => replicas))]);
  const scale = chartScale(ways, Math.max(...counts));
  const top = CHART.height - CHART.bottom + 14;
  const panels = ways.map((way, column) => {
    const longest = Math.max(0, ...timelines.map((line) => way.moments(line).at(-1)?.seconds ?? 0));
    const every = Math.max(Math.ceil(longest / 60 / 5), 1);
    const minutes = (Math.floor(longest / 60 / every) + 1) * every;
    const x = (seconds) => scale.x(column + 0.9 * seconds / 60 / minutes);
    const ticks = Array.from({ length: minutes / every + 1 }, (_, index) =>
      shape("text", { x: x(index * every * 60), y: top, "text-anchor": "middle" }, String(index * every)));
    const lines = timelines.map((line, position) => {
      const markers = way.moments(line).map(({ seconds, replicas }) => [x(seconds), scale.y(replicas)]);
      const steps = markers.map(([left, height]) => `H${left}V${height}`).join("");
      return drawnLine(position, `M${x(0)} ${scale.y(way.start(line))}${steps}H${x(minutes * 60)}`, markers.slice(-1));
    });
    return [ticks, shape("text", { x: x(minutes * 30), y: top + CHART.labelHeight + 2, "text-anchor": "middle" }, way.label), lines];
  });
  return figure(timelines, shape("text", { x: 0, y: 10 }, `${unit} by time, on a square-root scale`), countAxis(counts, scale), panels);
}
