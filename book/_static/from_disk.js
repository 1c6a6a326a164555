// What a page opened from a file on disk cannot do by itself: fetch, download, or start JupyterLite.
if (location.protocol === "file:") {
  const root = new URL("../", document.currentScript.src).href;
  let loading;
  // A script is the only kind of file that such a page may load.
  const pages = () =>
    (loading ??= new Promise((done) => {
      const script = Object.assign(document.createElement("script"), { src: `${root}pages.js` });
      script.onload = () => done(window.bookPages);
      document.head.append(script);
    }));
  const pageAt = async (address) => {
    const name = new URL(address, location).href.slice(root.length);
    return (await pages())[name.replace(/^_sources\/|\.\w+$/g, "")];
  };

  // search.js and lookup.js fetch other pages.
  window.fetch = async (address) => new Response((await pageAt(address))?.article ?? "");

  addEventListener("click", async (event) => {
    const run = event.target.closest(".run-chapter a");
    const source = event.target.closest("a[href$='.ipynb']:is(.btn-download-source-button, .kit-links a)");
    if (run || source) event.preventDefault();
    if (run) {
      run.nextElementSibling.role = "alert";
      run.nextElementSibling.innerHTML = "This needs a web server. In the book's folder, run <code>make serve</code>.";
    } else if (source) {
      const href = URL.createObjectURL(new Blob([(await pageAt(source.href)).notebook]));
      Object.assign(document.createElement("a"), { href, download: source.href.split("/").pop() }).click();
    }
  });
}
