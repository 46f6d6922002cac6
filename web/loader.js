// Loads the runtime and hands over to Python. It knows nothing about the race.
// The build defines `build` above this: the bundles, and the link of the first frame.
// The syntax stays at ES2017, so that an old browser gets as far as being told that it is old.
const root = document.documentElement;
const byId = (id) => document.getElementById(id);
const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
const embed = build.page === "embed" || (build.singleFile && location.search === "?embed");
const STALL_MS = 30000;
const FIRST = ["scripts", "wasm", "stdlib"];
const SECOND = ["numpy", "app"];
const forever = new Promise(() => {});
let early = []; // controls that were used before Python was ready; null afterwards
let received = 0;
let files; // Python's file system

// --- Until Python takes over ---

// The first frame shows the opening state, so a link to any other hides its numbers.
function readLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const other = [...link].some(([key, value]) => key in build.opening && build.opening[key] !== value);
  root.classList.toggle("blank", other);
  return link;
}

function showTab(name) {
  const chosen = byId("tab-" + name);
  if (!chosen) return;
  byId("app").dataset.tab = name;
  for (const tab of chosen.parentNode.children) tab.setAttribute("aria-selected", tab === chosen);
}

function remember(event) {
  const control = event.target.closest("[data-action]");
  if (!early || !control || (control.tagName === "BUTTON") !== (event.type === "click")) return;
  const copy = control.cloneNode(true);
  if (control.tagName !== "BUTTON") Object.assign(copy, { value: control.value, checked: control.checked });
  early.push(copy);
  if (control.getAttribute("role") === "tab") showTab(control.id.slice(4));
  else control.setAttribute("data-waiting", "");
  root.classList.add("waiting");
}

function stopWaiting() {
  root.classList.remove("waiting");
  for (const control of document.querySelectorAll("[data-waiting]")) control.removeAttribute("data-waiting");
}

function arrive() {
  const link = readLink();
  const language = link.get("lang");
  const other = byId(`${embed ? "embed" : "lab"}-${language}`) || byId(`${embed ? "embed" : "lab"}-en`);
  if (other) {
    byId("page").replaceWith(other.content.cloneNode(true));
    root.lang = other.lang;
  }
  showTab(link.get("tab"));
}

// --- Bundles ---

function showProgress(share) {
  const bar = byId("loading-bar");
  if (bar) bar.value = share;
}

// Shows why, and never settles: nothing that waits for the missing piece can go on.
async function fail(reason, error) {
  await parsed;
  if (!root.dataset.failed) {
    root.dataset.failed = reason;
    byId("failure-detail").textContent = error ? String(error.message || error).slice(-300) : "";
    byId("failure").hidden = false;
  }
  return forever;
}

// A stream of one bundle, unzipped. `onEnd` is called when its last byte has arrived.
async function open(name, onEnd) {
  const { file } = build.bundles[name];
  const stalled = new AbortController();
  let timer;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(new Error(`${file}: no answer`)), STALL_MS);
  };
  let body;
  if (build.singleFile) {
    await parsed;
    body = (await fetch("data:;base64," + byId("bundle-" + name).textContent)).body;
  } else {
    wait();
    const response = await fetch(file, { signal: stalled.signal }).catch((error) => {
      // A sandboxed frame may fetch only from a host that sends CORS headers.
      if (origin === "null" && early) return useSingleFile();
      throw error;
    });
    if (!response.ok) throw new Error(`${file}: ${response.status}`);
    body = response.body;
  }
  const total = [...FIRST, ...SECOND].reduce((sum, one) => sum + build.bundles[one].size, 0);
  const counted = new TransformStream({
    transform(chunk, out) {
      if (!build.singleFile) wait();
      received += chunk.length;
      if (early) showProgress((0.8 * received) / total);
      out.enqueue(chunk);
    },
    flush() {
      clearTimeout(timer);
      if (onEnd) onEnd();
    },
  });
  return body.pipeThrough(counted).pipeThrough(new DecompressionStream("gzip"));
}

// A bundle is a line of JSON, [[path, size], ...], and then the files one after another.
async function unpack(name) {
  try {
    const bytes = new Uint8Array(await new Response(await open(name)).arrayBuffer());
    let end = bytes.indexOf(10) + 1;
    const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
    return index.map(([path, size]) => [path, bytes.subarray(end, (end += size))]);
  } catch (error) {
    return failedDownload(name, error);
  }
}

function failedDownload(name, error) {
  build.bundles[name].failed = true;
  return fail("download", error);
}

function install(entries) {
  const folders = new Set(entries.map(([path]) => path.slice(0, path.lastIndexOf("/") + 1)));
  for (const folder of folders) files.mkdirTree("/app/" + folder);
  for (const [path, bytes] of entries) files.writeFile("/app/" + path, bytes, { canOwn: true });
}

async function retry() {
  // A damaged copy may be in the browser's cache.
  const damaged = Object.values(build.bundles).filter((bundle) => bundle.failed && !build.singleFile);
  const again = damaged.map(({ file }) => fetch(file, { cache: "reload" }).then((one) => one.blob()));
  const patience = new Promise((resolve) => setTimeout(resolve, STALL_MS));
  await Promise.race([Promise.all(again).catch(() => {}), patience]);
  location.reload();
}

function useSingleFile() {
  location.replace(build.offline + (embed ? "?embed" : "") + location.hash);
  return forever;
}

// --- The runtime ---

const moduleURL = (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

async function boot() {
  // numpy waits for the interpreter's bytes, and then downloads while the interpreter starts.
  let interpreterIsHere;
  const later = new Promise((resolve) => (interpreterIsHere = resolve)).then(() =>
    Promise.all(SECOND.map(unpack)),
  );
  const [scripts, stdlib] = [unpack("scripts"), unpack("stdlib")];
  const headers = { "Content-Type": "application/wasm" };
  featrace.wasm = open("wasm", interpreterIsHere)
    .then((stream) => WebAssembly.compileStreaming(new Response(stream, { headers })))
    .catch((error) =>
      error instanceof WebAssembly.CompileError ? fail("old", error) : failedDownload("wasm", error),
    );

  const urls = {};
  for (const [name, bytes] of await scripts) urls[name] = moduleURL(bytes);
  const [pyodide, glue] = await Promise.all([import(urls.pyodide), import(urls.glue)]);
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
      (await later).forEach(install);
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

window.featrace = {
  embed,
  singleFile: build.singleFile,
  crash: (error) => fail("start", error),
  async load(name) {
    root.classList.add("fetching");
    install(await unpack(name));
    root.classList.remove("fetching");
  },
  takeOver() {
    const used = early;
    early = null;
    stopWaiting();
    root.classList.remove("blank", "starting");
    return used;
  },
};

root.classList.add("starting");
root.classList.toggle("embed", embed);
readLink();
parsed.then(arrive);
addEventListener("click", (event) => (event.target.id === "retry" ? retry() : remember(event)));
addEventListener("change", remember);
// PyScript starts Python in promises of its own, so this is the only word of their failure.
addEventListener("unhandledrejection", ({ reason }) => {
  if (early && String(reason && reason.stack).includes("blob:")) fail("start", reason);
});
addEventListener("hashchange", () => {
  if (!early) return;
  early = [];
  stopWaiting();
  showTab(readLink().get("tab") || "race");
  scrollTo(0, 0);
});

const modern = window.DecompressionStream && window.WebAssembly && WebAssembly.Tag && "popover" in root;
if (!modern) fail("old");
else if (location.protocol === "file:" && !build.singleFile) useSingleFile(); // file:// allows no fetch
else boot().catch((error) => fail(error instanceof SyntaxError ? "old" : "start", error));
