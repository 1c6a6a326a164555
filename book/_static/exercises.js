// Exercises: the same replies as fairnb.exercises.check, from the same key.
addEventListener("DOMContentLoaded", () => {
  const TRUTHS = { true: 1, t: 1, yes: 1, y: 1, false: 0, f: 0, no: 0, n: 0 };
  const COUNTED = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
  const NUMBER = /[-+]?\d*\.?\d+(e[-+]?\d+)?(\/\d*\.?\d+)?%?/g;

  function asNumber(word) {
    if (Object.hasOwn(TRUTHS, word)) return TRUTHS[word];
    const [top, bottom = 1] = word.replace(/%$/, "").split("/");
    return top / bottom / (word.endsWith("%") ? 100 : 1);
  }

  /** The ways to read what was typed, each as a list of words. "1,347" may be 1347 or 1.347. */
  function readings(typed, wanted) {
    const text = typed
      .toLowerCase()
      .replace(/[−–]/g, "-")
      .replace(/(^|[=:,;([])\s*-\s+/g, "$1-")
      .replace(/\s*([%/])\s*(?=\d|$)/g, "$1");
    const texts = wanted.length > 1 ? [text] : [text.replace(/(?<=\d),(?=\d{3}\b)/g, ""), text];
    return texts.map((each) => {
      const plain = wanted.length > 1 ? each : each.replace(/(?<=\d),(?=\d)/, ".");
      // Words round a number, as in "2 places" or "11 to 1", are not part of the answer.
      const numbers = typeof wanted[0] === "number" && plain.replace(/(to|:) ?1$/, "").match(NUMBER);
      const words = (plain.match(/[\p{L}\d]+/gu) ?? []).filter((word) => word !== "and");
      const counts = words.filter((word) => COUNTED.includes(word)).map((word) => `${COUNTED.indexOf(word)}`);
      return numbers || (counts.length ? counts : words);
    });
  }

  function reply(typed, { answer, within = 0, hint }) {
    const wanted = [answer].flat();
    const kind = typeof wanted[0];
    const all = readings(typed, wanted);
    const given = all.filter((words) => words.length === wanted.length);
    const near = (factor) =>
      given.some((words) => words.every((word, i) => Math.abs(asNumber(word) / factor - wanted[i]) <= within + 1e-9));

    if (!all[0].length) return "Not yet: type your answer.";
    if (!given.length) return `Not yet. Give ${wanted.length === 1 ? "one value" : `a list of ${wanted.length}`}.`;
    const sorted = (names) => names.map((name) => name.toLowerCase()).sort().join();
    if (kind === "string" ? sorted(given[0]) === sorted(wanted) : near(1)) return "Right.";
    // Only a fraction other than 0 can have been given as a percentage.
    const largest = kind === "number" ? Math.max(...wanted.map(Math.abs)) : 0;
    if (largest > 0 && largest <= 1 && near(100)) return "Not yet, but close: give a fraction, such as 0.25 for 25%.";
    if (largest > 0 && near(-1)) return "Not yet, but close: check the sign.";
    return `Not yet. ${hint}`;
  }

  for (const form of document.querySelectorAll("form.exercise")) {
    const name = `solved ${form.dataset.exercise}`;
    const say = (text) => {
      form.querySelector("output").textContent = text;
      form.classList.toggle("solved", text === "Right.");
      if (text === "Right.") localStorage.setItem(name, form.answer.value);
    };
    const check = () => say(reply(form.answer.value, JSON.parse(form.dataset.key)));
    form.hidden = false;
    form.addEventListener("input", () => say(""));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      check();
    });
    form.answer.value = localStorage.getItem(name) ?? "";
    if (form.answer.value) check();
  }
});
