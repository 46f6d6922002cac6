// Starts Python, and gives it `window.featrace`: the few things that it cannot do for itself.
const installs = new Map(); // a promise for each bundle that Python has asked for
let files; // Python's file system
let ownSource; // the single file, as it was before anything changed it

// Never settles: nothing that waits for the missing piece can go on.
async function failToStart(reason, error) {
  await offerRetry(reason, error);
  await mendCache();
  location.reload();
  return forever;
}

const orFail = (name, promise) =>
  promise.catch(async (error) =>
    failToStart(error instanceof WebAssembly.CompileError ? "old" : await whyMissing(name), error),
  );

function install(entries) {
  const folders = new Set(entries.map(([path]) => path.slice(0, path.lastIndexOf("/") + 1)));
  for (const folder of folders) files.mkdirTree("/app/" + folder);
  for (const [path, bytes] of entries) files.writeFile("/app/" + path, bytes, { canOwn: true });
}

async function boot() {
  decoder = orFail("decoder", loadDecoder());
  const urls = {};
  const imported = orFail("scripts", unpack("scripts")).then((scripts) => {
    for (const [name, bytes] of scripts) urls[name] = moduleURL(bytes);
    return Promise.all([import(urls.pyodide), import(urls.glue)]);
  });
  // The decoder is slow until the browser has optimised it, which it does while those are imported.
  const needed = (name) => orFail(name, unpack(name, imported));
  // The rest waits for the interpreter's bytes, and then downloads while the interpreter starts.
  let interpreterIsHere;
  const rest = new Promise((resolve) => (interpreterIsHere = resolve)).then(() =>
    Promise.all(["numpy", "app"].map(needed)),
  );
  const headers = { "Content-Type": "application/wasm" };
  const compile = (stream) => WebAssembly.compileStreaming(new Response(stream, { headers }));
  featrace.wasm = orFail("wasm", unpackedStream("wasm", imported, interpreterIsHere).then(compile));
  const stdlib = needed("stdlib");

  const [pyodide, glue] = await imported;
  const python = pyodide
    .loadPyodide(
      Object.assign({}, build.pyodide, {
        createPyodideModule: glue.default,
        async fsInit(fileSystem) {
          files = fileSystem;
          install(await stdlib);
        },
      }),
    )
    .then(async (interpreter) => {
      (await rest).forEach(install);
      showProgress(0.9);
      return interpreter;
    });
  featrace.loadPyodide = () => python;

  await parsed;
  const interpreter = moduleURL(
    `export const version = "${pyodide.version}", loadPyodide = featrace.loadPyodide`,
  );
  const script = Object.assign(document.createElement("script"), { type: "py", textContent: build.python });
  script.setAttribute("config", JSON.stringify({ interpreter }));
  document.body.append(script);
  await Promise.all([import(urls.pyscript), python]);
}

// Resolves to nothing once the bundle is installed, or to what went wrong.
function installOnce(name) {
  if (!installs.has(name)) {
    const done = (entries) => {
      install(entries);
      root.dataset.installed = `${root.dataset.installed || ""} ${name}`;
    };
    const failed = (error) => {
      installs.delete(name);
      return { name, error };
    };
    installs.set(name, unpack(name).then(done).catch(failed));
  }
  return installs.get(name);
}

const firstFailure = async (names) => (await Promise.all(names.map(installOnce))).find(Boolean);

// Installs bundles that the reader is waiting for. It rejects only if they give up.
async function load(...names) {
  root.classList.add("fetching");
  const failure = await firstFailure(names);
  root.classList.remove("fetching");
  if (!failure) return;
  const reason = await whyMissing(failure.name);
  if (early) await failToStart(reason, failure.error);
  if (!(await offerRetry(reason, failure.error))) throw failure.error;
  await load(...names);
}

// A copy of the single file that holds this blob of built-in tables, and opens on this link.
async function offlineFile(tables, link) {
  const copy = ownSource ? ownSource.cloneNode(true) : await fetchSingleFile();
  const gap = `gap${Math.random()}`;
  copy.querySelector("#built-in").textContent = gap;
  copy.dataset.link = link;
  await new Promise((resume) => setTimeout(resume)); // parsing and writing each take a while, so the page gets a turn
  const [before, after] = copy.outerHTML.split(gap);
  return new Blob(["<!doctype html>", before, tables, after], { type: "text/html" });
}

async function fetchSingleFile() {
  const answer = await fetch(build.offline);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (!page.getElementById("bundle-wasm")) throw new Error(`${build.offline}: ${answer.status}`);
  return page.documentElement;
}

function takeOver() {
  const used = early;
  early = null;
  stopWaiting();
  hideRace(false);
  root.classList.remove("starting");
  return used;
}

function start() {
  const classes = root.className;
  parsed.then(() => {
    if (build.singleFile) ownSource = Object.assign(root.cloneNode(true), { className: classes });
    new MutationObserver(translate).observe(root, { attributeFilter: ["lang"] });
    showFirstFrame();
  });
  if (root.dataset.link && !location.hash) history.replaceState(history.state, "", `${bareAddress()}#${root.dataset.link}`);
  root.classList.add("starting");
  root.classList.toggle("embed", embed);
  root.classList.toggle("framed", window.top !== window);
  readLink();
  addEventListener("click", remember);
  addEventListener("change", remember);
  addEventListener("hashchange", followEarlyLink);
  if (bareAddress() === "about:srcdoc") addEventListener("click", stayInFrame);
  // PyScript starts Python in promises of its own, so this is the only word of their failure.
  addEventListener("unhandledrejection", ({ reason }) => {
    if (early && String(reason && reason.stack).includes("blob:")) failToStart("start", reason);
  });

  const modern = window.DecompressionStream && window.WebAssembly && WebAssembly.Tag && "popover" in root;
  if (!modern) failToStart("old");
  else if (location.protocol === "file:" && !build.singleFile) useSingleFile(); // file:// allows no fetch
  else boot().catch((error) => failToStart(error instanceof SyntaxError ? "old" : "start", error));
}

window.featrace = {
  embed,
  singleFile: build.singleFile,
  address: /^https?:/.test(location.href) ? bareAddress() : "", // "" if no one else could open it
  crash: (error) => failToStart("start", error),
  load,
  fetchQuietly: async (...names) => !(await firstFailure(names)),
  offlineFile,
  takeOver,
};
if (build.page) start(); // else this is the shell itself, opened without a build
