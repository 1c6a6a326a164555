// Two ways to read a chapter: with its code, or with only the argument.
{
  const CODE = ".about-code, .cell_input";
  const address = new URL(location);
  const root = document.documentElement;
  const linked = address.searchParams.get("code");
  // A link decides for its own page, and for later ones until the reader has chosen.
  if (linked && !localStorage.getItem("code")) localStorage.setItem("code", linked);
  let button;

  const show = (view) => {
    root.dataset.code = view;
    if (button) button.textContent = view === "hidden" ? "Show the code" : "Hide the code";
  };
  show(linked ?? localStorage.getItem("code") ?? "shown");

  addEventListener("DOMContentLoaded", () => {
    if (location.pathname.endsWith("/committee.html")) {
      for (const link of document.querySelectorAll("article a[href*='#cell-id=']")) link.search = "?code=hidden";
    }
    button = document.querySelector(".views button");
    // A page with no switch, such as the tool of Chapter 14, always has its code.
    if (!button) return show("shown");
    button.parentElement.hidden = false;
    show(root.dataset.code);
    button.onclick = () => {
      show(root.dataset.code === "hidden" ? "shown" : "hidden");
      localStorage.setItem("code", root.dataset.code);
      history.replaceState(history.state, "", location.pathname + location.hash);
    };
    const note = { className: "how-to-read", textContent: "The exercises that need code are hidden." };
    document.querySelector("#exercises > h2")?.after(Object.assign(document.createElement("p"), note));
    for (const section of document.querySelectorAll("section.about-code")) {
      document.querySelectorAll(`nav a[href="#${section.id}"]`).forEach((link) => link.classList.add("about-code"));
    }

    // A search or a link may lead to something about the code.
    const reveal = (target) => target?.closest(CODE) && show("shown");
    const followLink = () => reveal(document.getElementById(decodeURIComponent(location.hash.slice(1))));
    addEventListener("beforematch", ({ target }) => reveal(target.querySelector("mark") ?? target));
    addEventListener("hashchange", followLink);
    followLink();
  });
}
