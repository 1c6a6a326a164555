// A term's definition or a citation's entry, shown beside its link on a hover, a focus or a tap.

/** Turn the maths in a passage from another page into text, as MathJax may not be loaded here. */
function plainMaths(passage) {
  for (const maths of passage.querySelectorAll(".math")) {
    const text = maths.textContent.slice(2, -2).replace(/\\text|\\(?=%)|[{}]/g, "");
    const [, symbol, below] = text.match(/^(\w)_(\w+)$/) ?? [null, text.includes("\\") ? "…" : text];
    const italic = Object.assign(document.createElement("i"), { textContent: symbol });
    if (below) italic.append(Object.assign(document.createElement("sub"), { textContent: below }));
    maths.replaceWith(italic);
  }
  return passage;
}

addEventListener("DOMContentLoaded", () => {
  const [LINGER_MILLISECONDS, GAP] = [250, 8];
  const card = Object.assign(document.createElement("span"), { className: "look-up", popover: "auto", role: "note" });
  if (!card.showPopover) return;
  const pages = {};
  let [asked, timer, touched] = [null, 0, false];

  async function show(link) {
    const address = link.href.split("#")[0];
    asked = link;
    pages[address] ??= fetch(address).then((response) => response.text());
    const page = new DOMParser().parseFromString(await pages[address].catch(() => ""), "text/html");
    const entry = page.getElementById(link.hash.slice(1));
    if (!entry || asked !== link) return false;
    const term = entry.matches("dt");
    const words = plainMaths(term ? entry.nextElementSibling.querySelector("p") : entry);
    const name = Object.assign(document.createElement("b"), { textContent: term ? `${entry.firstChild.data}. ` : "" });
    const more = Object.assign(document.createElement("a"), { href: link.href, className: "more" });
    more.textContent = term ? "In the glossary" : "In the references";
    card.replaceChildren(name, ...words.childNodes, more);
    link.after(card); // so that Tab leads into it
    card.showPopover();

    const { left, top, bottom } = link.getBoundingClientRect();
    const below = bottom + card.offsetHeight + GAP < innerHeight;
    const right = document.documentElement.clientWidth - card.offsetWidth - GAP;
    card.style.left = `${scrollX + Math.max(GAP, Math.min(left, right))}px`;
    card.style.top = `${scrollY + (below ? bottom + GAP : top - card.offsetHeight - GAP)}px`;
    return true;
  }

  function hide() {
    asked = null;
    card.remove();
  }

  function soon(action) {
    clearTimeout(timer);
    timer = setTimeout(action, LINGER_MILLISECONDS);
  }

  const byMouse = (action) => (event) => event.pointerType === "mouse" && soon(action);
  card.onpointerenter = () => clearTimeout(timer);
  card.onpointerleave = byMouse(hide);
  addEventListener("pointerdown", (event) => (touched = event.pointerType !== "mouse"));
  addEventListener("keydown", ({ key }) => key === "Escape" && hide());
  addEventListener("focusin", ({ target }) => card.contains(target) || target === asked || hide());
  for (const link of document.querySelectorAll("article a:is(.term, .cited)")) {
    link.onpointerenter = byMouse(() => show(link));
    link.onpointerleave = byMouse(hide);
    link.onfocus = () => link.matches(":focus-visible") && show(link);
    link.onclick = async (event) => {
      if (!touched) return;
      event.preventDefault();
      if (!(await show(link))) location.assign(link.href);
    };
  }
});
