// JupyterLite loads this in place of Pyodide. It starts the real one, with the site's wheels added
// to its lock file, so that a chapter needs no install cell.

const here = (path) => new URL(path, import.meta.url).href;

const get = (address) => fetch(address, { cache: "no-cache" });

async function start(options) {
  const site = await (await get(here("python.json"))).json();
  const home = here(site.pyodide);
  const [runtime, lock, startup] = await Promise.all([
    import(`${home}pyodide.mjs`),
    fetch(`${home}pyodide-lock.json`).then((response) => response.json()),
    get(here("startup.py")).then((response) => response.text()),
  ]);
  const wheels = {};
  for (const [name, wheel] of Object.entries(site.packages)) {
    lock.packages[name] = { ...wheel, file_name: here(wheel.file_name) };
    wheels[name.replaceAll("-", "_")] = here(wheel.file_name);
  }
  const pyodide = await runtime.loadPyodide({
    ...options,
    indexURL: home,
    packageBaseUrl: home,
    lockFileContents: lock,
    // The kernel's own list only tells it what not to install.
    packages: ["fairnb"],
    env: {
      PYTHONSTARTUP: "/tmp/startup.py",
      FAIRNB_SEEDS: here("seeds/"),
      FAIRNB_WHEELS: JSON.stringify(wheels),
    },
  });
  // Pyodide only logs a package that fails to arrive.
  const absent = ["fairnb", ...site.packages.fairnb.depends].filter(
    (name) => !(name in pyodide.loadedPackages),
  );
  if (absent.length) throw new Error(`${absent.join(", ")} did not arrive`);
  // With names of its own, which a reader neither sees nor resets.
  pyodide.FS.writeFile("/tmp/startup.py", `exec(${JSON.stringify(startup)}, {})`);
  return pyodide;
}

export async function loadPyodide(options) {
  // If its own core fails to arrive, Pyodide waits for ever. So every download is watched.
  const plainFetch = fetch;
  const lost = new Promise((_, reject) => {
    globalThis.fetch = (...request) => {
      const pending = plainFetch(...request);
      pending.then(({ ok, status, url }) => ok || reject(new Error(`${status} from ${url}`)), reject);
      return pending;
    };
  });
  try {
    return await Promise.race([start(options), lost]);
  } catch (error) {
    new BroadcastChannel("python-failed").postMessage(error.message);
    throw error;
  } finally {
    globalThis.fetch = plainFetch;
  }
}
