// Fits each slide to a screen of 1024 by 768, and lets a clicker or the speaker's window drive it.
// A figure's height attribute counts 100 to the inch. At 128, a label of 9 points is 16 pixels.
const LEAST_FIGURE_SCALE = 1.28;
const [SHORT_HEADING, SHORT_LABEL] = [9, 17]; // characters, which stay on one line of a table

function fit(page) {
  const largest = (property, most, least) => {
    for (let size = most; size >= least; size--) {
      page.style.setProperty(property, `${size}px`);
      if (page.scrollHeight <= page.clientHeight && page.scrollWidth <= page.clientWidth) return;
    }
  };
  for (const cell of page.querySelectorAll("th, td")) {
    cell.classList.toggle("short", cell.textContent.length < (cell.closest("thead") ? SHORT_HEADING : SHORT_LABEL));
  }
  const figure = page.querySelector("img");
  if (figure) figure.style.minHeight = `${Math.ceil(LEAST_FIGURE_SCALE * figure.getAttribute("height"))}px`;
  largest("font-size", figure ? 32 : 42, 24);
  largest("--row-padding", 28, 3);
}

// reveal.js ignores every key while a control has the focus, and a slider would take PageDown.
const release = () => document.hasFocus() && Reveal.getCurrentSlide().firstChild.focus({ preventScroll: true });
addEventListener("slidechanged", release);
addEventListener("keydown", ({ key }) => ["PageDown", "PageUp"].includes(key) && release(), true);
// Some clickers send arrows. Those stay with a control only if it is typed in or reached with Tab.
addEventListener("pointerup", () =>
  setTimeout(() => document.activeElement.matches("select, [type=search]") || release()),
);

// The speaker's window has its own copy of the deck, which tells the projector what was touched.
const controls = () => [...Reveal.getCurrentSlide().querySelectorAll("input, select, button")];
function report({ type, target }) {
  const place = controls().indexOf(target);
  if (place < 0 || target.matches("button") !== (type === "click")) return;
  const states = controls().map(({ value, checked }) => ({ value, checked }));
  top.opener.postMessage({ type, place, states }, "*");
}
function follow({ source, data: { type, place, states } }) {
  if (!states || source.top.opener !== window) return;
  controls().forEach((control, i) => Object.assign(control, states[i]));
  controls()[place].dispatchEvent(new Event(type, { bubbles: true }));
}
addEventListener("message", follow);
if (window !== top && top.opener) ["input", "click"].forEach((type) => addEventListener(type, report, true));

window.MathJax = {
  options: { enableMenu: false },
  startup: {
    async pageReady() {
      await MathJax.startup.defaultPageReady();
      // The speaker's window lacks the style that hides this second copy of each formula.
      for (const copy of document.querySelectorAll(".notes mjx-assistive-mml")) copy.remove();
      document.querySelectorAll(".page").forEach(fit);
      document.body.classList.add("fitted");
      await Reveal.initialize({
        width: 1024,
        height: 768,
        margin: 0,
        center: false,
        controlsLayout: "edges",
        controlsTutorial: false,
        hash: true,
        slideNumber: "c/t",
        transition: "none",
        plugins: [RevealNotes],
      });
    },
  },
};
