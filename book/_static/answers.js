// Predictions: the answer stays hidden until the reader chooses, skips, searches or follows a link.
addEventListener("DOMContentLoaded", () => {
  const SKIPPED = "yes";

  /** Show an answer. Its buttons then keep the choice that was made, if any. */
  function reveal(answer, choice) {
    const choices = answer.previousElementSibling.querySelector(".choices");
    if (!answer.hidden) return;
    answer.hidden = false;
    const buttons = [...choices.querySelectorAll("button:not(.skip)")];
    const chosen = buttons.find((button) => button.textContent === choice);
    for (const button of buttons) Object.assign(button, { ariaPressed: button === chosen, ariaDisabled: true });
    choices.querySelector(".skip").hidden = true;
    const verdict = chosen?.matches("[data-right]") ? "Well predicted." : "Not so. Here is what happens.";
    choices.querySelector("[role=status]").textContent = chosen ? verdict : "";
  }

  for (const answer of document.querySelectorAll(".predicted")) {
    const choices = answer.previousElementSibling.querySelector(".choices");
    const name = `seen ${location.pathname} ${answer.dataset.cell}`;
    choices.hidden = false;
    answer.setAttribute("hidden", "until-found");
    // A tab that was opened on an earlier release has the same name in its session's storage.
    const kept = localStorage.getItem(name) ?? sessionStorage.getItem(name);
    if (kept) reveal(answer, kept);
    choices.addEventListener("click", ({ target }) => {
      if (!target.matches("button") || !answer.hidden) return;
      const choice = target.matches(".skip") ? SKIPPED : target.textContent;
      reveal(answer, choice);
      localStorage.setItem(name, choice);
    });
  }

  function uncover(part) {
    for (let fold = part; fold; fold = fold.parentElement) {
      if (fold.matches(".predicted")) reveal(fold);
      if (fold.matches("details")) fold.open = true;
    }
  }

  function followLink() {
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    if (!target?.closest(".predicted, details")) return;
    uncover(target);
    target.scrollIntoView();
  }
  followLink();
  addEventListener("hashchange", followLink);
  // The browser's Find sends this, and so does search.js.
  addEventListener("beforematch", ({ target }) => uncover(target));
});
