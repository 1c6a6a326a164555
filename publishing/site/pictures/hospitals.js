// Drag a hospital, and watch the frontier and the scores follow.
import { efficiencies, twoPlaces } from "arithmetic";

const MOST = [10, 6]; // outpatients and inpatients for each doctor
const MARGIN = { left: 40, right: 14, top: 14, bottom: 42 };
const KEYS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export function mount(root, { hospitals }) {
  const names = Object.keys(hospitals);
  // Some hospitals are very close, and D and G coincide. The earlier of two has its letter on the left.
  const crowded = (name) => names.some((other) =>
    other > name && Math.hypot(...hospitals[name].map((x, axis) => x - hospitals[other][axis])) < 0.4);
  const letterAt = (name) => (crowded(name) ? -13 : 13);
  const unit = (name) => `<g class="unit" tabindex="0" role="button" data-name="${name}">
    <circle class="grip" r="19"/><circle r="4.5"/>
    <text x="${letterAt(name)}" dy="4.5" text-anchor="middle">${name}</text></g>`;
  root.innerHTML = `<p>Drag a hospital, or choose one with Tab and use the arrow keys.</p>
    <svg role="group" aria-label="Hospitals and their frontier"><g class="axes"></g>
      <path class="inside"/><path class="cut"/><path class="old"/>${names.map(unit).join("")}</svg>
    <p class="sentence" aria-live="polite"></p><ul class="scores"></ul>
    <button>Put them back</button>`;
  const svg = root.querySelector("svg");
  const units = [...svg.querySelectorAll(".unit")];
  let [points, chosen, size] = [Object.values(hospitals), names.indexOf("J"), [1, 1]];
  const first = efficiencies(points);

  const place = ([x, y]) => [MARGIN.left + (size[0] * x) / MOST[0], MARGIN.top + size[1] * (1 - y / MOST[1])];
  const path = (corners) => `M${corners.map(place).join("L")}`;

  function paint() {
    const scores = efficiencies(points);
    const onFrontier = (i) => scores[i] > 1 - 1e-9;
    const edge = points.filter((_, i) => onFrontier(i)).sort(([x, y], [u, v]) => x - u || v - y);
    const frontier = [[0, edge[0][1]], ...edge, [edge.at(-1)[0], 0]];
    svg.querySelector(".cut").setAttribute("d", path(frontier));
    svg.querySelector(".inside").setAttribute("d", path([[0, 0], ...frontier]));
    svg.querySelector(".old").setAttribute("d", path([[0, 0], points[chosen].map((x) => x / scores[chosen])]));
    units.forEach((each, i) => {
      each.setAttribute("transform", `translate(${place(points[i])})`);
      each.classList.toggle("efficient", onFrontier(i));
      each.classList.toggle("chosen", i === chosen);
      each.ariaLabel = `Hospital ${names[i]}, score ${twoPlaces(scores[i])}`;
    });
    const change = (i) => Math.sign(twoPlaces(scores[i]) - twoPlaces(first[i]));
    root.querySelector(".scores").innerHTML = names
      .map((name, i) => `<li class="${change(i) ? "moved" : ""}"><b>${name}</b> ${twoPlaces(scores[i])}${["▼", "", "▲"][change(i) + 1]}</li>`)
      .join("");
    const others = names.filter((_, i) => i !== chosen && change(i)).length;
    const where = onFrontier(chosen) ? "is on the frontier" : `is ${Math.round(100 * scores[chosen])}% of the way to the frontier`;
    root.querySelector(".sentence").textContent =
      `${names[chosen]} ${where}, so it scores ${twoPlaces(scores[chosen])}. Other scores that have changed: ${others || "none"}.`;
  }

  function layOut() {
    const width = root.querySelector("p").clientWidth;
    const height = Math.min(400, width);
    if (!width) return;
    size = [width - MARGIN.left - MARGIN.right, height - MARGIN.top - MARGIN.bottom];
    for (const [name, value] of Object.entries({ width, height })) svg.setAttribute(name, value);
    const text = (words, [x, y], more = "") =>
      `<text class="note" text-anchor="middle" transform="translate(${x},${y}) ${more}">${words}</text>`;
    const ticks = (most) => Array.from({ length: most / 2 + 1 }, (_, i) => 2 * i);
    svg.querySelector(".axes").innerHTML = [
      `<path d="${path([[0, MOST[1]], [0, 0], [MOST[0], 0]])}"/>`,
      ...ticks(MOST[0]).map((x) => text(x, place([x, 0]), "translate(0,17)")),
      ...ticks(MOST[1]).map((y) => text(y, place([0, y]), "translate(-10,4)")),
      text("Outpatients for each doctor", place([MOST[0] / 2, 0]), "translate(0,37)"),
      text("Inpatients for each doctor", place([0, MOST[1] / 2]), "translate(-27) rotate(-90)"),
    ].join("");
    paint();
  }

  function move(to) {
    points = points.with(chosen, to.map((value, axis) => Math.min(Math.max(value, 0.2), MOST[axis])));
    paint();
  }

  function pointed({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [((x - MARGIN.left) / size[0]) * MOST[0], (1 - (y - MARGIN.top) / size[1]) * MOST[1]];
  }

  units.forEach((each, i) => {
    each.onfocus = () => {
      chosen = i;
      paint();
    };
    each.onkeydown = (event) => {
      if (!(event.key in KEYS)) return;
      event.preventDefault();
      event.stopPropagation();
      move(points[i].map((value, axis) => value + 0.1 * KEYS[event.key][axis]));
    };
    // Browsers ignore touch-action on the parts of an SVG, and would scroll the page.
    each.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    each.onpointerdown = (event) => {
      // Where grips overlap, the nearest dot or letter is the one meant.
      const [x, y] = place(pointed(event));
      const distances = points.map(place).map(([u, v], at) =>
        Math.min(Math.hypot(u - x, v - y), Math.hypot(u + letterAt(names[at]) - x, v - y)));
      units[distances.indexOf(Math.min(...distances))].focus({ preventScroll: true });
      event.preventDefault();
      svg.setPointerCapture(event.pointerId);
    };
  });
  svg.onpointermove = (event) => svg.hasPointerCapture(event.pointerId) && move(pointed(event));
  root.querySelector("button").onclick = () => {
    points = Object.values(hospitals);
    paint();
  };
  layOut();
  new ResizeObserver(() => requestAnimationFrame(layOut)).observe(root);
}
