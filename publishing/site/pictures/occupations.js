// Type an occupation, and see its DIs and its table of pDEI.
import { pdei, twoPlaces } from "arithmetic";

const RACES = ["White", "Black", "Asian", "Hispanic"];
const GENDERS = ["Women", "Men"];
const MOST_OFFERED = 5;
// The census's words for some everyday ones.
const OFFICIAL = new Map([
  ["attorney", "lawyer"], ["car", "automotive"], ["ceo", "chief"], ["doctor", "physicians"], ["professor", "postsecondary"],
]);

function table(impact, rating) {
  const [races, genders] = [impact.slice(0, 4), impact.slice(4)];
  const heading = (name, di, scope) =>
    `<th scope="${scope}">${name}<br><small>DI ${di < 1e6 ? twoPlaces(di) : "∞"}</small></th>`;
  const cells = (...gender) =>
    races.map((di) => {
      if (impact.includes(0)) return "<td>–</td>";
      const score = pdei(rating, [[di, races], ...gender]);
      return `<td style="--score: ${score}">${twoPlaces(score)}</td>`;
    });
  return `<thead><tr><td></td>${RACES.map((name, i) => heading(name, races[i], "col")).join("")}</tr></thead>
    <tbody>${GENDERS.map((name, i) => `<tr>${heading(name, genders[i], "row")}${cells([genders[i], genders]).join("")}</tr>`).join("")}
    <tr><th scope="row">By race alone</th>${cells().join("")}</tr></tbody>`;
}

export function mount(root, { occupations, start }) {
  const names = Object.keys(occupations);
  root.innerHTML = `<form autocomplete="off">
      <label>Type an occupation <input name="search" type="search" placeholder="such as pilots"></label>
      <label>Rating <select name="rating">${[8, 7, 6, 5].map((x) => `<option>${x}</option>`).join("")}</select></label>
    </form><div class="offers"></div><p class="sentence" aria-live="polite"></p><table></table>`;
  const form = root.querySelector("form");
  let chosen = start;

  function show(name) {
    chosen = name;
    const impact = occupations[name];
    const words = impact?.includes(0) ? "a group has a DI of 0, so there is no pDEI" : `pDEI of a candidate rated ${form.rating.value}`;
    root.querySelector(".sentence").textContent = impact ? `${name}: ${words}.` : "No occupation here has those words. Try others; the smallest have no figures.";
    root.querySelector("table").innerHTML = impact ? table(impact, Number(form.rating.value)) : "";
  }

  function offer(found, most) {
    const button = (textContent, onclick) => Object.assign(document.createElement("button"), { textContent, onclick });
    const offers = root.querySelector(".offers");
    offers.replaceChildren(...found.slice(0, most).map((name) => button(name, () => show(name))));
    const showAll = () => offer(found, found.length).children[most].focus();
    if (found.length > most) offers.append(button(`Show ${found.length - most} more`, showAll));
    return offers;
  }

  form.onsubmit = (event) => event.preventDefault();
  form.rating.oninput = () => show(chosen);
  form.search.oninput = () => {
    const typed = form.search.value.toLowerCase().match(/[a-z]+/g) ?? [];
    const words = typed.map((word) => new RegExp(`\\b(${word}|${OFFICIAL.get(word.replace(/s$/, "")) ?? word})`, "i"));
    const found = names.filter((name) => words.length && words.every((word) => word.test(name)));
    offer(found.sort((one, other) => one.length - other.length), MOST_OFFERED);
    show(form.search.value.trim() ? found[0] : start);
  };
  show(start);
}
