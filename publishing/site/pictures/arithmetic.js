// What the pictures compute. The tests hold each function to fairnb.

export const SUBGROUPS = [
  { color: "orange", shape: "circle" },
  { color: "orange", shape: "star" },
  { color: "green", shape: "circle" },
  { color: "green", shape: "star" },
];

export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** A half goes to the even digit, as in the chapters' tables: 0.625 is 0.62. */
export const twoPlaces = new Intl.NumberFormat("en", { maximumFractionDigits: 2, minimumFractionDigits: 2, roundingMode: "halfEven" }).format;

/** The chance that a standard normal exceeds x, from the Taylor series of its integral. */
export function above(x) {
  if (Math.abs(x) > 8) return x < 0 ? 1 : 0;
  let total = 0;
  for (let term = x, odd = 1; total + term !== total; term *= (x * x) / (odd += 2)) total += term;
  return 0.5 - (total * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI);
}

/** Where a falling function equals `target`. */
export function solve(falling, target) {
  let [low, high] = [-20, 20];
  for (let step = 0; step < 50; step++) {
    const middle = (low + high) / 2;
    [low, high] = falling(middle) > target ? [middle, high] : [low, middle];
  }
  return low;
}

/** Each subgroup's share, mean score, cut-off and chance. A `bonus` lowers green's cut-off. */
export function contest({ f, dColor, dShape, k, bonus = 0 }, quota) {
  const lift = ({ color }) => (color === "green") * bonus;
  const groups = SUBGROUPS.map(({ color, shape }) => {
    const [green, star] = [color === "green", shape === "star"];
    return { color, shape, share: (green === star ? 1 - f : f) / 2, mean: -dColor * green - dShape * star };
  });
  return groups.map((group) => {
    const rivals = groups.filter((other) => quota.every((name) => other[name] === group[name]));
    const admitted = (cut) => sum(rivals.map((each) => each.share * above(cut - lift(each) - each.mean)));
    const cut = solve(admitted, k * sum(rivals.map(({ share }) => share))) - lift(group);
    return { ...group, cut, chance: above(cut - group.mean) };
  });
}

/** DEA scores of units with two outputs and equal inputs. */
export function efficiencies(points) {
  // The best weights are all on one output, or else they put two units level.
  const levelling = points.flatMap(([x, y]) => points.map(([u, v]) => [v - y, x - u]));
  const weights = [[1, 0], [0, 1], ...levelling.filter(([a, b]) => a > 0 && b > 0)];
  const shares = weights.map(([a, b]) => {
    const worth = points.map(([x, y]) => a * x + b * y);
    return worth.map((each) => each / Math.max(...worth));
  });
  return points.map((_, unit) => Math.max(...shares.map((row) => row[unit])));
}

/** pDEI in the paper's experiment. Each attribute is a candidate's DI and all its groups' DIs. */
export function pdei(rating, attributes) {
  return (rating / 8) * Math.max(...attributes.map(([own, all]) => Math.min(...all) / own));
}
