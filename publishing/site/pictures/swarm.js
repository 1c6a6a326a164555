// The quota machine's drawing: a row of a hundred marks for each subgroup, and the cut-offs.
import { above, solve } from "arithmetic";

const QUALITIES = Array.from({ length: 100 }, (_, rank) => solve(above, (rank + 0.5) / 100));
const [TOP, HEADING, BAND, FOOT] = [22, 24, 70, 26]; // heights in pixels
const STAR = Array.from({ length: 10 }, (_, point) => {
  const [reach, angle] = [point % 2 ? 0.58 : 1.35, (Math.PI * point) / 5];
  return [reach * Math.sin(angle), -reach * Math.cos(angle)];
});

export const percent = (share) => `${(100 * share).toFixed(1)}%`;
export const plural = ({ color, shape }) => `${color} ${shape}s`;

/** Heights at which the marks do not overlap. Every row is the same swarm, moved sideways. */
function heights(scale, gap) {
  const placed = [];
  for (const quality of QUALITIES) {
    const x = quality * scale;
    const near = placed.filter(([other]) => Math.abs(other - x) < gap);
    let y = 0;
    while (near.some(([u, v]) => Math.hypot(u - x, v - y) < gap)) y = y > 0 ? -y : 1 - y;
    placed.push([x, y]);
  }
  const squeeze = Math.min(1, (BAND - gap) / 2 / Math.max(...placed.map(([, y]) => Math.abs(y))));
  return placed.map(([, y]) => y * squeeze);
}

function mark(shape, x, y, size) {
  if (shape === "star") return `M${STAR.map(([u, v]) => [x + size * u, y + size * v]).join("L")}Z`;
  return `M${x - size},${y}a${size},${size} 0 1 0 ${2 * size},0a${size},${size} 0 1 0 ${-2 * size},0Z`;
}

function chances({ before, after, split }) {
  if (!split) return `chance ${percent(before)}`;
  const arrow = percent(after) === percent(before) ? "" : after > before ? " ▲" : " ▼";
  return `${percent(before)} → ${percent(after)}${arrow}`;
}

/** SVG for rows that each have a mean, a `common` cut-off, their own `cut`, and their chances. */
export function draw(rows, width, focus) {
  const ends = rows.flatMap(({ mean, cut }) => [mean - 2.75, mean + 2.75, cut - 0.3, cut + 0.3]);
  const low = Math.min(...ends);
  const scale = width / (Math.max(...ends) - low);
  const across = (score) => (score - low) * scale;
  const size = Math.min(5.2, 0.58 * Math.sqrt(scale) - 0.5);
  const ys = heights(scale, 2.25 * size);
  const height = TOP + rows.length * (HEADING + BAND) + FOOT;

  const drawn = rows.map((row, number) => {
    const top = TOP + number * (HEADING + BAND) + HEADING;
    const paths = { out: "", in: "", gains: "", loses: "", glow: "" };
    QUALITIES.forEach((quality, rank) => {
      const score = quality + row.mean;
      const [was, is] = [score > row.common, score > row.cut];
      const place = [across(score), top + BAND / 2 + ys[rank]];
      paths[was ? (is ? "in" : "loses") : is ? "gains" : "out"] += mark(row.shape, ...place, was === is ? size : 1.25 * size);
      if (was !== is) paths.glow += mark("circle", ...place, 2.1 * size + 1);
    });
    const line = (score, kind) => `<path class="${kind}" d="M${across(score)},${top}v${BAND}"/>`;
    const name = plural(row).replace(/./, (first) => first.toUpperCase());
    const share = `${Math.round(100 * row.share)}%${width > 420 ? " of the pool" : ""}`;
    return `<g class="${row.color} ${focus && focus !== plural(row) ? "faded" : ""}">
      <rect class="picked" x="${across(row.cut)}" y="${top}" width="${width - across(row.cut)}" height="${BAND}"/>
      ${["glow", "out", "in", "gains", "loses"].map((kind) => `<path class="${kind}" d="${paths[kind]}"/>`).join("")}
      ${row.split ? line(row.common, "old") : ""}${line(row.cut, "cut")}
      <text y="${top - 5}"><tspan class="name">${name}</tspan> (${share})</text>
      <text class="chance" x="${width}" y="${top - 5}" text-anchor="end">${chances(row)}</text></g>`;
  });
  const x = Math.min(Math.max(across(rows[0].cut), 90), width - 70);
  return `<svg viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" role="img"
    aria-label="${rows.map((row) => `${plural(row)}: ${chances(row)}`).join("; ")}">
    <text class="note" x="${x}" y="14" text-anchor="end" dx="-6">passed over ←</text>
    <text class="note" x="${x}" y="14" dx="6">→ picked</text>${drawn.join("")}
    <text class="note" x="${width / 2}" y="${height - 6}" text-anchor="middle">lower ← the selectors' score → higher</text></svg>`;
}
