// An assignment: its boxes for written answers, and the download that is marked.

import { $, download } from "./bar.js";
import { ask, runCells, wasStopped } from "./running.js";

const PLACEHOLDER = "*Write your answer here.*";

const isWritten = (cell) => cell.type === "markdown" && /^starter-\d/.test(cell.id);

/** A written answer looks like a box, and one click opens it for typing. */
function showBoxes(notebook) {
  const outline = () => notebook.widgets.forEach((cell) => cell.toggleClass("written", isWritten(cell.model)));
  notebook.modelContentChanged.connect(outline);
  outline();
  notebook.node.addEventListener("click", ({ target }) => {
    const cell = notebook.widgets.find((each) => each.node.contains(target));
    if (!cell || !isWritten(cell.model) || !target.closest(".jp-RenderedMarkdown")) return;
    if (cell.model.sharedModel.source === PLACEHOLDER) cell.model.sharedModel.setSource("");
    cell.rendered = false;
    notebook.mode = "edit";
  });
}

/** What is blank or failed, in the notebook's order. */
function faults(model) {
  const cells = [...model.cells];
  const listed = cells.findLast((cell) => cell.id === "answer-list")?.toJSON().outputs ?? [];
  const answers = listed.flatMap((output) => output.text ?? []).join("");
  const found = [];
  let where = "The set-up";
  for (const cell of cells) {
    const { source, outputs = [] } = cell.toJSON();
    where = source.match(/^## (Question \d+|Your answers)/)?.[1] ?? where;
    const error = outputs.find((output) => output.ename);
    if (error) found.push(`${where}: a cell failed with ${error.ename.replace(/.*'(.*)'.*/, "$1")}: ${error.evalue}`);
    if (wasStopped(model, cell)) found.push(`${where}: the cell that you stopped was left out.`);
    if (isWritten(cell) && !source.replace(PLACEHOLDER, "").trim()) found.push(`${where}: nothing is written.`);
    if (cell.type !== "code" || !/^starter-\d/.test(cell.id)) continue;
    const prompt = cells.find((each) => each.id === cell.id.replace("starter", "question"));
    const parts = prompt?.sharedModel.source.match(/(?<=^- \*\*)\d[a-z]/gm) ?? [];
    const blank = parts.filter((part) => !new RegExp(`^${part} (?!None$)`, "m").test(answers));
    if (blank.length) found.push(`${where}: there is no answer to ${blank.join(", ")}.`);
  }
  if (!listed.length) found.push("The last cell, hand_in(answers, working), listed nothing, so nothing can be marked.");
  return found;
}

export function offerHandIn(panel) {
  const { context, model, content: notebook } = panel;
  const dialog = $("#hand-in-dialog");
  const form = dialog.querySelector("form");
  const say = (text, lines) => {
    form.querySelector("p").textContent = text;
    const items = lines.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
    form.querySelector("ul").replaceChildren(...items);
  };
  showBoxes(notebook);
  $("#hand-in").hidden = false;
  $("#hand-in").onclick = async () => {
    form.student.value = model.getMetadata("student") ?? "";
    form.download.disabled = true;
    say("Running your notebook afresh, from the top. If that never ends, choose Keep working, then Stop.", []);
    dialog.showModal();
    await window.jupyterapp.commands.execute("notebook:clear-all-cell-outputs");
    await ask(panel, "%reset -f");
    if (!(await runCells(panel, [...notebook.widgets], () => dialog.open))) return;
    const lines = faults(model);
    say(lines.length ? "You can still download it, but:" : "Every part has an answer.", lines);
    form.download.textContent = lines.length ? "Download anyway" : "Download";
    form.download.disabled = false;
  };
  form.student.oninput = () => model.setMetadata("student", form.student.value.trim());
  form.onsubmit = ({ submitter }) => {
    if (submitter !== form.download) return;
    const who = model.getMetadata("student").replace(/[^\p{L}\p{N}@.-]+/gu, "_");
    download(context.path.replace(/\.ipynb$/, `_${who}.ipynb`), model.toString());
  };
}
