// Paper has no folds, so they open for printing and close again afterwards.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("article details:not([open])");
  for (const fold of closed) fold.open = true;
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
});
