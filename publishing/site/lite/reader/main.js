// A chapter or an assignment in JupyterLite, with our bar in place of Jupyter's menus.

import { $, report, site } from "./bar.js";
import { offerHandIn } from "./hand_in.js";
import { runCells, startPython, watchLoading } from "./running.js";
import { keepSaved, offerFiles, tidy, warnIfRevised, yieldToNewerTab } from "./saving.js";

// Jupyter's own shortcuts are off, since with them a stray letter deletes or converts a cell.
const SHORTCUTS = [
  ["Shift Enter", "notebook:run-cell-and-select-next", ".jp-Cell"],
  ["Accel Enter", "notebook:run-cell", ".jp-Cell"],
  ["Enter", "notebook:enter-edit-mode", ".jp-mod-commandMode .jp-Cell:focus"],
  ["ArrowUp", "notebook:move-cursor-up", ".jp-mod-commandMode .jp-Cell:focus"],
  ["ArrowDown", "notebook:move-cursor-down", ".jp-mod-commandMode .jp-Cell:focus"],
  ["Escape", "notebook:enter-command-mode", ".jp-Notebook.jp-mod-editMode"],
  ["Tab", "completer:invoke-notebook", ".jp-mod-editMode .jp-mod-completer-enabled:not(.jp-mod-at-line-beginning)"],
  ["Accel S", "reader:already-saved", "body"],
];

const query = new URLSearchParams(location.search);

new ResizeObserver(() => {
  document.body.style.setProperty("--reader-height", `${$("#reader").offsetHeight}px`);
  dispatchEvent(new Event("resize"));
}).observe($("#reader"));
$("#back").href = site;
watchLoading();

while (!window.jupyterapp?.shell.currentWidget) await new Promise((done) => setTimeout(done, 50));
const { commands, shell } = window.jupyterapp;
const panel = shell.currentWidget;
const { content: notebook, context } = panel;
await context.ready;
shell.menu.hide();
commands.addCommand("reader:already-saved", { execute() {} });
for (const [key, command, selector] of SHORTCUTS) commands.addKeyBinding({ keys: [key], command, selector });

tidy(panel.model.sharedModel);
const endSaving = keepSaved(context);
yieldToNewerTab(context.path, endSaving);
offerFiles(panel, endSaving);
warnIfRevised(panel);
if (notebook.widgets.some((cell) => /^question-\d/.test(cell.model.id))) {
  offerHandIn(panel);
  $("#back").href += "book/teaching.html#the-course-kit";
} else if (/^\d\d_\w+\.ipynb$/.test(context.path)) {
  $("#back").href += `notebooks/${context.path.replace("ipynb", "html")}`;
}

// An exercise's button names its cell, which needs those above it to have run.
const exercise = notebook.widgets.findIndex((cell) => cell.model.id === query.get("cell"));
if (exercise >= 0) notebook.scrollToItem(exercise, "center");
await startPython(panel);
if (exercise >= 0 && (await runCells(panel, notebook.widgets.slice(0, exercise)))) {
  notebook.activeCellIndex = exercise;
  await notebook.scrollToItem(exercise, "center");
  notebook.mode = "edit";
  report("ready", "Put your answer in the cell, and run it.");
}
