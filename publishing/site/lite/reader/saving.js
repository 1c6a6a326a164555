// The reader's work: kept in this browser, and taken out of it and brought back as a file.

import { $, download, site, warn } from "./bar.js";
import { ask } from "./running.js";

const WIDGET = "application/vnd.jupyter.widget-view+json";
const LIST_FILES = "print(*(e.name for e in __import__('os').scandir() if e.is_file()), sep='\\n')";

const contents = () => window.jupyterapp.serviceManager.contents;
const fromSite = async (name) => (await fetch(`../${name}`, { cache: "no-cache" })).json();
const title = (notebook) => [notebook.cells[0].source].flat().join("").split("\n")[0];

export function tidy(notebook) {
  for (const cell of notebook.cells) {
    if (cell.cell_type === "markdown") {
      // Only now is the site's address known.
      const linked = cell.source.replaceAll("](../", `](${site}`);
      if (linked !== cell.source) cell.source = linked;
    } else if (cell.outputs?.some((output) => output.data?.[WIDGET])) {
      // A slider dies with its kernel.
      cell.outputs = [];
      cell.execution_count = null;
    }
  }
}

/** Save after each change, one save at a time. Give a function that ends this. */
export function keepSaved(context) {
  let [unsaved, saving, ended] = [false, false, false];
  context.model.contentChanged.connect(async () => {
    unsaved = true;
    if (saving) return;
    for (saving = true; unsaved && !ended; await new Promise((done) => setTimeout(done, 150))) {
      unsaved = false;
      await context.save().catch(() => warn("This browser could not save. Use Files to download a copy."));
    }
    saving = false;
  });
  addEventListener("beforeunload", (event) => unsaved && !ended && event.preventDefault());
  addEventListener("keydown", () => navigator.storage?.persist(), { once: true });
  return () => {
    ended = true;
    context.model.dirty = false;
  };
}

/** Only the newest tab may edit a notebook, so none can overwrite another's work. */
export function yieldToNewerTab(path, endSaving) {
  const dialog = $("#elsewhere-dialog");
  const tabs = new BroadcastChannel(site + path);
  tabs.postMessage("opened");
  tabs.onmessage = () => {
    endSaving();
    dialog.showModal();
  };
  dialog.querySelector("button").onclick = dialog.onclose = () => location.reload();
}

export async function warnIfRevised({ context, model }) {
  const original = await fromSite(`files/${encodeURIComponent(context.path)}`).catch(() => null);
  if (!original || original.metadata.edition === model.getMetadata("edition")) return;
  warn("This is your saved copy, and the original has been revised since. You can keep it, or get the new version from Files.");
  $("#restore").textContent = "Get the new version";
}

export function offerFiles(panel, endSaving) {
  const { context, model } = panel;
  const [dialog, chooser] = [$("#files-dialog"), $("#files-dialog input")];
  const mayReplace = () => confirm("This replaces the work on screen. To keep that, cancel and download a copy.");
  $("#files").disabled = false;
  $("#files").onclick = () => {
    dialog.showModal();
    listOtherCopies(context.path);
    listWrittenFiles(panel);
  };
  $("#download").onclick = () => {
    const copy = model.toJSON();
    // These answers may be stale. With none, the marker asks for the notebook to be handed in.
    for (const cell of copy.cells) if (cell.id === "answer-list") cell.outputs = [];
    download(context.path.replace(/\.ipynb$/, "_copy.ipynb"), JSON.stringify(copy, null, 1));
  };
  $("#restore").onclick = async () => {
    if (!mayReplace()) return;
    endSaving();
    await contents().delete(context.path);
    location.reload();
  };
  $("#clear").onclick = () => {
    window.jupyterapp.commands.execute("notebook:clear-all-cell-outputs");
    dialog.close();
  };
  $("#open").onclick = () => chooser.click();
  chooser.onchange = async () => {
    const [file] = chooser.files;
    chooser.value = "";
    try {
      const copy = JSON.parse(await file.text());
      const same = title(copy) === title(model.toJSON());
      if (!same && !confirm(`${file.name} begins "${title(copy)}". Open it here all the same?`)) return;
      if (!mayReplace()) return;
      copy.metadata.kernelspec = model.getMetadata("kernelspec");
      model.fromJSON(copy);
      tidy(model.sharedModel);
      model.sharedModel.clearUndoHistory();
      warn(`Opened ${file.name}. Run all cells to carry on.`);
    } catch {
      warn(`${file.name} is damaged, or is not a notebook. Nothing was changed.`);
    }
    dialog.close();
  };
}

function list(paragraph, names, item) {
  paragraph.hidden = !names.length;
  paragraph.querySelector("span").replaceChildren(...names.map(item));
}

async function listOtherCopies(path) {
  const [held, ours] = await Promise.all([contents().get(""), fromSite("api/contents/all.json")]);
  const known = [path, ...ours.content.map((file) => file.path)];
  const names = held.content.map((file) => file.path).filter((name) => !known.includes(name));
  list($("#others"), names, (name) => {
    const href = `index.html?path=${encodeURIComponent(name)}`;
    return Object.assign(document.createElement("a"), { href, textContent: name });
  });
}

async function listWrittenFiles(panel) {
  const printed = $("#reader").dataset.python === "ready" ? await ask(panel, LIST_FILES) : "";
  list($("#written"), printed.split("\n").filter(Boolean), (name) => {
    const onclick = async () => {
      const hex = await ask(panel, `print(__import__('pathlib').Path(${JSON.stringify(name)}).read_bytes().hex())`);
      download(name, Uint8Array.from(hex.match(/\w\w/g) ?? [], (pair) => parseInt(pair, 16)));
    };
    return Object.assign(document.createElement("button"), { onclick, textContent: name });
  });
}
