// Sphinx's index finds the pages. This finds the passage in each, ranks it, and lands on it.
/* global Search, Stemmer, stopwords, plainMaths */
document.addEventListener("DOMContentLoaded", async () => {
  const WORD = /[\p{L}\p{N}_]+/gu;
  const PASSAGES = ":is(p, dt, h1, h2, h3, th, td, caption, pre):not(.run-chapter, .views, .how-to-read, .kit-links, summary *)";
  const PICTURES = ".live-picture *, .live-picture + .cell .cell_output *";
  // What a passage is worth, by the first kind that it is.
  const KINDS = { ".glossary dt": 9, ".glossary *": 6, "pre, .sig": 0, ".py *, table *, h1, h2, h3": 2, "*": 4 };

  const address = new URL(location);
  const query = address.searchParams.get("q") ?? address.searchParams.get("highlight") ?? "";
  if (!query) return;
  const stemmer = new Stemmer();
  const wordsOf = (text) => (text.toLowerCase().match(WORD) ?? []).filter((word) => !stopwords.includes(word));
  const wanted = wordsOf(query).map((typed) => ({ typed, stem: stemmer.stemWord(typed) }));
  const is = (word, { typed, stem }) =>
    (typed.length > 3 && word.startsWith(typed)) || (word[0] === stem[0] && stemmer.stemWord(word) === stem);

  /** Ten for each word of the query in a text, and five more for the whole phrase. */
  function fit(text) {
    const words = wordsOf(text);
    const found = wanted.filter((each) => words.some((word) => is(word, each))).length;
    const phrase = found && words.some((_, at) => wanted.every((each, i) => is(words[at + i] ?? "", each)));
    return 10 * found + (phrase ? 5 : 0);
  }

  function worth(passage) {
    const words = fit(passage.textContent);
    if (!words) return 0;
    const kind = KINDS[Object.keys(KINDS).find((selector) => passage.matches(selector))];
    const named = passage.matches("dt") && passage.id.toLowerCase().match(/[^-.]+$/)?.[0] === query.toLowerCase();
    // Someone who types a name such as audit_outcomes wants the code.
    const exact = named ? (query.includes("_") ? 9 : 1) : 0;
    const defined = [...passage.querySelectorAll("strong")].some((bold) => fit(bold.textContent) === words);
    return words + kind + exact + (defined ? 0.5 : 0) - (passage.closest(".predicted, details") ? 1 : 0);
  }

  /** The best passage of a page or of one part of it. A page with many comes before one with few. */
  function bestIn(page, hash) {
    const part = page.getElementById(decodeURIComponent(hash.slice(1))) ?? page.querySelector("article");
    const passages = part.matches("dt") ? [part] : [...part.querySelectorAll(`${PASSAGES}:not(${PICTURES})`)];
    const scores = passages.map(worth);
    const best = Math.max(0, ...scores);
    return best ? { hit: passages[scores.indexOf(best)], score: best + scores.filter(Boolean).length / 1000 } : {};
  }

  function mark(element) {
    const [walker, texts] = [document.createTreeWalker(element, NodeFilter.SHOW_TEXT), []];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts.filter((each) => !each.parentElement.closest(".math"))) {
      for (const { 0: word, index } of [...text.data.matchAll(WORD)].reverse()) {
        if (!wanted.some((each) => is(word.toLowerCase(), each))) continue;
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        range.surroundContents(document.createElement("mark"));
      }
    }
  }

  /** A term with its meaning, a line of code, a reference, a row of a table, or a sentence. */
  function snippet(hit) {
    const read = (part) => plainMaths(part.cloneNode(true)).textContent.replace(/#$/, "").trim();
    if (hit.matches("dt")) {
      const meaning = hit.nextElementSibling?.querySelector("p");
      return [hit.querySelector(".descname") ?? hit, meaning].filter(Boolean).map(read).join(": ");
    }
    if (hit.matches(".reference-entry")) return read(hit);
    if (hit.matches("th, td")) return [...hit.parentElement.cells].map(read).filter(Boolean).join(" · ");
    const parts = read(hit).split(hit.matches("pre") ? "\n" : /(?<=\S\S[.?!]”?)\s+(?=[A-Z“(])/);
    return parts.reduce((best, part) => (fit(part) > fit(best) ? part : best)).trim();
  }

  async function look([name, title, hash]) {
    const response = await fetch(`${name}.html`).catch(() => new Response());
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const item = document.createElement("li");
    const href = `${name}.html?${new URLSearchParams({ highlight: query })}${hash}`;
    item.append(Object.assign(document.createElement("a"), { href, innerHTML: title }));
    if (!page.querySelector("article")) return { item, score: 1, place: name };
    const { hit, score } = bestIn(page, hash);
    if (!hit) return {};
    const text = snippet(hit);
    const context = item.appendChild(document.createElement(hit.matches("pre") ? "pre" : "p"));
    context.className = "context";
    context.textContent = text;
    mark(context);
    return { item, score, place: name + text };
  }

  if (document.querySelector(".bd-search-container")) {
    Search.query = async () => {
      const [phrase, terms, ...others] = Search._parseQuery(query);
      // Sphinx indexes numbers, but drops them from a query.
      for (const { typed } of wanted) if (/^\d+$/.test(typed)) terms.add(typed);
      const pages = Search._performSearch(phrase, terms, ...others).reverse();
      // Sphinx would mark these words on whichever page came next.
      localStorage.removeItem("sphinx_highlight_terms");
      const found = (await Promise.all(pages.map(look))).filter(({ item }) => item);
      const results = found.filter(({ place }, i) => i === found.findIndex((other) => other.place === place));
      Search.output.append(...results.sort((one, other) => other.score - one.score).map(({ item }) => item));
      Search.stopPulse();
      const count = results.length === 1 ? "1 result." : `${results.length} results.`;
      Search.status.textContent = results.length ? count : "Nothing was found. Check the spelling, or try fewer words.";
      Search.status.role = "status";
    };
    return;
  }

  const { hit } = bestIn(document, address.hash);
  address.searchParams.delete("highlight");
  history.replaceState(history.state, "", address);
  if (!hit) return;
  mark(hit);
  // Figures and maths move the text as they arrive.
  await new Promise((loaded) => addEventListener("load", loaded));
  await window.MathJax?.startup?.promise;
  hit.dispatchEvent(new Event("beforematch", { bubbles: true }));
  (hit.querySelector("mark") ?? hit).scrollIntoView({ block: "center", behavior: "instant" });
});
