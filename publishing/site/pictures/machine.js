// The quota machine. With `show`, it opens on a "tour", on one "switch", on "all" its controls,
// or on a "proxy": one dial, for a bonus that every green candidate gets.
import { contest } from "arithmetic";
import { EXAMPLE, TOUR, sentence, starsShare } from "story";
import { draw } from "swarm";

const GLIDE_MILLISECONDS = 700;
const whole = (share) => `${Math.round(100 * share)}%`;
const penalty = (size) => (size < 0 ? `bonus ${(-size).toFixed(2)}` : size.toFixed(2));
const DIALS = {
  k: ["Share picked", 0.02, 0.98, 0.01, whole],
  dShape: ["Penalty for stars", 0, 3, 0.05, penalty],
  dColor: ["Penalty for green", -1.5, 1.5, 0.05, penalty],
  f: ["Stars among orange", 0.05, 0.95, 0.01, whole],
};
const BONUS = ["Bonus for green", 0, 3, 0.02, (size) => size.toFixed(2)];

const dial = ([name, [label, min, max, step]]) => `<label class="dial"><span>${label}</span>
  <input type="range" name="${name}" min="${min}" max="${max}" step="${step}" aria-label="${label}"><b></b></label>`;
const toggle = (name, word) =>
  `<label class="toggle"><input type="checkbox" role="switch" name="${name}"> Quota on ${word}</label>`;
const layout = (dials) => `
  <div class="tour"><p aria-live="polite"></p><div>
    <button name="next" class="main"></button> <button name="back">Back</button>
    <button name="skip">Skip</button></div></div>
  <div class="drawing"></div>
  <p class="key">In brackets is a subgroup's share of the pool. Each mark is 1% of its subgroup, and solid marks are picked.
    <span><i class="gains"></i> gains a place</span> <span><i class="loses"></i> loses one</span></p>
  <form autocomplete="off">
    <div class="quotas">${toggle("color", "colour")}<span class="more">${toggle("shape", "shape")}</span></div>
    <p class="sentence" aria-live="polite"></p>
    <div class="more">${Object.entries(dials).map(dial).join("")}
      <button type="button" name="example">Back to the paper's example</button>
      <button type="button" name="again">Take the tour again</button></div>
  </form>`;

function solved(state) {
  const [before, after] = [contest({ ...state, bonus: 0 }, []), contest(state, state.quota)];
  return after.map((row, i) => ({
    ...row,
    common: before[i].cut,
    before: before[i].chance,
    after: row.chance,
    split: state.quota.length > 0 || state.bonus > 0,
  }));
}

function between(from, to, part) {
  return to.map((row, i) => {
    const mix = (name) => from[i][name] + part * (row[name] - from[i][name]);
    return { ...row, mean: mix("mean"), cut: mix("cut"), common: mix("common") };
  });
}

export function mount(root, { show }) {
  const dials = show === "proxy" ? { bonus: BONUS } : DIALS;
  root.innerHTML = layout(dials);
  const [form, drawing, tour] = ["form", ".drawing", ".tour"].map((part) => root.querySelector(part));
  const button = (name) => root.querySelector(`button[name=${name}]`);
  let [rows, focus, frame, step] = [null, null, 0, 0];

  function paint() {
    if (drawing.clientWidth) drawing.innerHTML = draw(rows, drawing.clientWidth, focus);
  }

  function set(state, glide) {
    const [from, to, start] = [rows, solved(state), performance.now()];
    for (const [name, [, , , , write]] of Object.entries(dials)) {
      form[name].value = state[name];
      form[name].ariaValueText = form[name].nextElementSibling.textContent = write(state[name]);
    }
    for (const name of ["color", "shape"]) form[name].checked = state.quota.includes(name);
    form.querySelector(".sentence").textContent = (show === "proxy" ? starsShare : sentence)(to, state.k);

    const moves = glide && from && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    cancelAnimationFrame(frame);
    (function advance() {
      const part = moves ? Math.min(1, (performance.now() - start) / GLIDE_MILLISECONDS) : 1;
      rows = part < 1 ? between(from, to, part * (2 - part)) : to;
      paint();
      if (part < 1) frame = requestAnimationFrame(advance);
    })();
  }

  function visit(number) {
    step = number;
    focus = TOUR[step]?.focus;
    root.dataset.show = step < TOUR.length ? "tour" : "all";
    set((TOUR[step] ?? TOUR.at(-1)).state, true);
    if (step === TOUR.length) return form.color.focus({ preventScroll: true });
    tour.querySelector("p").textContent = `${step + 1} of ${TOUR.length}. ${TOUR[step].text}`;
    button("next").textContent = TOUR[step].next;
    button("back").disabled = step === 0;
  }

  form.oninput = ({ target }) => {
    const values = Object.keys(dials).map((name) => [name, form[name].valueAsNumber]);
    const quota = ["color", "shape"].filter((name) => form[name].checked);
    set({ ...EXAMPLE, ...Object.fromEntries(values), quota }, target.type === "checkbox");
  };
  button("example").onclick = () => set({ ...EXAMPLE, quota: ["color"] }, true);
  button("next").onclick = () => visit(step + 1);
  button("back").onclick = () => visit(step - 1);
  button("skip").onclick = () => visit(TOUR.length);
  button("again").onclick = () => {
    visit(0);
    button("next").focus();
  };

  root.dataset.show = show;
  if (show === "tour") {
    visit(0);
  } else {
    tour.remove();
    button("again").remove();
    set({ ...EXAMPLE, quota: show === "all" ? ["color"] : [] });
  }
  new ResizeObserver(() => requestAnimationFrame(paint)).observe(root);
}
