// Running cells: what Python is doing, and stopping it.

import { $, report, warn } from "./bar.js";

const LOADING = "Python is loading: about 45 MB the first time. You can read meanwhile.";
const RUN_KEY = matchMedia("(pointer: coarse)").matches ? "▶" : "Shift+Enter";
const READY = `Python is ready, on your own computer. ${RUN_KEY} runs a cell.`;

export function watchLoading() {
  const loading = () => $("#reader").dataset.python === "loading";
  report("loading", LOADING);
  setTimeout(() => {
    if (loading()) report("loading", "Python is still loading. If your connection is fast, reload the page.");
  }, 90_000);
  new BroadcastChannel("python-failed").onmessage = ({ data }) => {
    const advice = "Check your connection and reload the page. The book itself reads without it.";
    if (loading()) report("failed", `Python could not load (${data}). ${advice}`);
  };
}

/** Run code that is in no cell, and give what it prints. */
export async function ask({ sessionContext }, code) {
  const request = sessionContext.session.kernel.requestExecute({ code, store_history: false });
  let printed = "";
  request.onIOPub = ({ content }) => (printed += content.text ?? "");
  await request.done;
  return printed;
}

const stoppedCode = (model) => model.getMetadata("stopped") ?? [];
export const wasStopped = (model, cell) => stoppedCode(model).includes(cell.sharedModel.source);

/** Run these cells in turn, past any error, but none that was stopped and is still the same. */
export async function runCells(panel, cells, wanted = () => true) {
  for (const cell of cells) {
    if (!wanted() || $("#reader").dataset.python === "loading") return false;
    if (cell.model.type !== "code" || wasStopped(panel.model, cell.model)) continue;
    panel.content.activeCellIndex = panel.content.widgets.indexOf(cell);
    panel.content.deselectAll();
    await window.jupyterapp.commands.execute("notebook:run-cell");
  }
  return $("#reader").dataset.python !== "loading";
}

export async function startPython(panel) {
  const { sessionContext: session, model } = panel;
  let running;
  const warmUp = async () => {
    await ask(panel, "__import__('fairnb.explore');");
    report("ready", READY);
  };
  await session.ready;
  await warmUp();

  session.iopubMessage.connect((_, { header, content }) => {
    if (header.msg_type !== "execute_input") return;
    running = content.code;
    const others = stoppedCode(model).filter((code) => code !== running);
    if (others.length < stoppedCode(model).length) model.setMetadata("stopped", others);
  });
  session.statusChanged.connect((_, status) => {
    if ($("#reader").dataset.python === "loading") return;
    if (status === "busy") report("busy", "Python is busy.");
    if (status !== "idle") return;
    running = undefined;
    report("ready", READY);
  });
  $("#run").onclick = async () => {
    warn("");
    await window.jupyterapp.commands.execute("notebook:run-all-cells");
    const failed = [...model.cells].findIndex((cell) => cell.toJSON().outputs?.some((output) => output.ename));
    if (failed < 0) return;
    warn("A cell failed, so those below it have not run.");
    panel.content.activeCellIndex = failed;
    panel.content.scrollToItem(failed, "start");
  };
  // Python in a browser cannot be interrupted, so it is replaced.
  $("#stop").onclick = async () => {
    if (running) model.setMetadata("stopped", [...stoppedCode(model), running]);
    report("loading", "Stopped. Python is starting again.");
    warn("Your cells are safe, but Python has forgotten its variables. Mend the cell that you stopped, and run all cells.");
    await session.restartKernel();
    await warmUp();
  };
}
