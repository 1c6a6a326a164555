// Tables and figures that are too wide for the screen.
addEventListener("DOMContentLoaded", () => {
  const article = document.querySelector("article.bd-article");
  if (!article) return;

  // A table of sentences becomes a card for each row. The styles say at what width.
  for (const table of article.querySelectorAll("table.table")) {
    const headings = [...table.querySelectorAll("thead th")].map((cell) => cell.textContent.trim());
    const cells = [...table.querySelectorAll("td")];
    if (headings.length < 3 || cells.every((cell) => cell.textContent.length < 45)) continue;
    table.classList.add("cards");
    for (const cell of cells) {
      cell.dataset.heading = headings[cell.cellIndex];
      cell.classList.toggle("blank", !cell.textContent.trim());
    }
  }

  // Any other says that it scrolls, and keeps its caption and its rows' names in view.
  function pinRowNames(table) {
    const box = table.closest(".output, .pst-scrollable-table-container");
    if (!box?.clientWidth) return;
    const cells = [...table.querySelectorAll("th, td")];
    for (const cell of cells) cell.classList.remove("pinned");
    const scrolls = box.scrollWidth > box.clientWidth + 1;
    box.classList.toggle("scrolls", scrolls);
    if (!scrolls) return;
    box.style.setProperty("--room", `${box.clientWidth}px`);
    const names = [...table.tBodies[0].rows[0].cells].filter((cell, i) => !i || cell.tagName === "TH");
    const fitting = names.filter((cell) => cell.offsetLeft + cell.offsetWidth < 0.7 * box.clientWidth);
    const edge = (fitting.at(-1) ?? names[0]).offsetLeft;
    const lefts = cells.map((cell) => cell.offsetLeft);
    cells.forEach((cell, i) => {
      if (lefts[i] > edge) return;
      cell.style.setProperty("--left", `${lefts[i]}px`);
      cell.classList.add("pinned");
    });
  }
  new ResizeObserver(() => {
    requestAnimationFrame(() => article.querySelectorAll("table").forEach(pinRowNames));
  }).observe(article);

  const viewer = document.createElement("dialog");
  viewer.className = "enlarged";
  viewer.ariaLabel = "Enlarged figure";
  viewer.innerHTML = "<button>Close</button><span>Scroll to see the rest.</span><img>";
  viewer.addEventListener("click", () => viewer.close());
  // The viewer has its own place in the history, so that Back closes it and stays in the chapter.
  viewer.addEventListener("close", () => history.state === "enlarged" && history.back());
  addEventListener("popstate", () => viewer.close());
  for (const figure of article.querySelectorAll(".cell_output img")) {
    const enlarge = () => {
      Object.assign(viewer.querySelector("img"), { src: figure.src, alt: figure.alt });
      document.body.append(viewer);
      viewer.showModal();
      history.pushState("enlarged", "");
    };
    Object.assign(figure, { tabIndex: 0, role: "button", title: "Enlarge", onclick: enlarge });
    figure.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      enlarge();
    });
  }
});
