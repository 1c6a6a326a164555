// What the parts of the bar above a notebook share.

export const $ = (selector) => document.querySelector(selector);
export const site = new URL("../../", import.meta.url).href;

export function report(state, text) {
  $("#reader").dataset.python = state;
  $("#reader [role=status]").textContent = text;
  $("#run").disabled = $("#hand-in").disabled = state !== "ready";
  $("#run").hidden = state === "busy";
  $("#stop").hidden = state !== "busy";
}

export function warn(text) {
  Object.assign($("#reader [role=alert]"), { textContent: text, hidden: !text });
}

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
