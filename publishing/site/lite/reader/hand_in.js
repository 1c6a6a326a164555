// An assignment: its boxes for written answers, and the download that is marked.

import { $, download, warn } from "./bar.js";
import { ask, runCells, wasStopped } from "./running.js";

const PLACEHOLDER = "*Write your answer here.*";
const WRITTEN = ["Question 7", "Question 8"];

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
  const sections = [{ name: "The set-up", cells: [] }];
  for (const cell of cells) {
    const name = cell.type === "markdown" && cell.sharedModel.source.match(/^## (Question \d+|Your answers)/)?.[1];
    if (name) sections.push({ name, prompt: cell.sharedModel.source, cells: [] });
    else sections.at(-1).cells.push(cell);
  }
  return sections.flatMap(({ name, prompt = "", cells }) => {
    const errors = cells.flatMap((cell) => cell.toJSON().outputs ?? []).filter((output) => output.ename);
    const lines = errors.map(({ ename, evalue }) => `a cell failed with ${ename.replace(/.*'(.*)'.*/, "$1")}: ${evalue}`);
    if (cells.some((cell) => wasStopped(model, cell))) lines.push("the cell that you stopped was left out.");
    const parts = prompt.match(/(?<=^- \*\*)\d[a-z]/gm) ?? [];
    const blank = parts.filter((part) => !new RegExp(`^${part} (?!None$)`, "m").test(answers));
    if (!WRITTEN.includes(name)) {
      if (blank.length) lines.push(`there is no answer to ${blank.join(", ")}.`);
    } else if (cells.every((cell) => !cell.sharedModel.source.replace(PLACEHOLDER, "").trim())) {
      lines.push("nothing is written.");
    }
    return lines.map((line) => `${name}: ${line}`);
  });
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
    warn("");
    dialog.showModal();
    await window.jupyterapp.commands.execute("notebook:clear-all-cell-outputs");
    await ask(panel, "%reset -f");
    // The answers are listed last, even if a cell has been added below the list.
    const inOrder = notebook.widgets.toSorted((a, b) => (a.model.id === "answer-list") - (b.model.id === "answer-list"));
    if (!(await runCells(panel, inOrder, () => dialog.open))) return;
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
