// The page until Python takes over: the first frame, its language, and what is said of a failure.
// The three scripts share one scope, and know nothing about the race. Their syntax stays at
// ES2017, so that an old browser gets as far as being told that it is old.
const root = document.documentElement;
const byId = (id) => document.getElementById(id);
const build = byId("build") ? JSON.parse(byId("build").textContent) : {};
const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
const embed = build.page === "embed" || (build.singleFile && location.search === "?embed");
const bareAddress = () => location.href.split("#")[0];
const forever = new Promise(() => {});
let early = []; // controls that were used before Python was ready; null afterwards

// The first frame shows the opening state, so a link to any other hides it, from every reader.
function readLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  hideRace([...link].some(([key, value]) => key in build.opening && build.opening[key] !== value));
  return link;
}

function hideRace(hidden) {
  root.classList.toggle("blank", hidden);
  const board = byId("board");
  if (!board) return;
  board.toggleAttribute("inert", hidden);
  hidden ? board.setAttribute("aria-hidden", "true") : board.removeAttribute("aria-hidden");
}

function showTab(name) {
  const chosen = byId("tab-" + name);
  if (!chosen) return;
  byId("app").dataset.tab = name;
  for (const tab of chosen.parentNode.children) tab.setAttribute("aria-selected", tab === chosen);
}

function showFirstFrame() {
  const kind = embed ? "embed" : "lab";
  const language = new URLSearchParams(location.hash.slice(1)).get("lang");
  const other = byId(`${kind}-${language}`) || byId(`${kind}-en`);
  if (other) {
    byId("app").replaceWith(other.content.cloneNode(true));
    root.lang = other.lang;
  }
  showTab(readLink().get("tab"));
}

function translate() {
  const sentences = build.sentences[root.lang] || {};
  for (const element of document.querySelectorAll("[data-say]")) {
    const english = element.dataset.say || element.textContent.trim().replace(/\s+/g, " ");
    element.dataset.say = english;
    element.textContent = sentences[english] || english;
  }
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

function followEarlyLink() {
  if (!early) return;
  early = [];
  stopWaiting();
  showTab(readLink().get("tab") || "race");
  scrollTo(0, 0);
}

// In a frame made from `srcdoc`, a link to "#…" would lead to the page around it.
function stayInFrame(event) {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.defaultPrevented) return;
  event.preventDefault();
  location.hash = link.getAttribute("href");
}

function showProgress(share) {
  const bar = byId("loading-bar");
  if (bar) bar.value = share;
}

// Says why, and resolves to whether the reader wants another try.
async function offerRetry(reason, error) {
  await parsed;
  if (root.dataset.failed) return early ? forever : false; // one failure is on show already
  const dialog = byId("failure");
  root.dataset.failed = reason;
  for (const line of dialog.querySelectorAll("[data-reason]")) line.hidden = line.dataset.reason !== reason;
  byId("failure-detail").textContent = error ? String(error.message || error).slice(-300) : "";
  byId("new-version").href = location.href;
  // Only a running page is held still: the first frame stays readable.
  early ? dialog.setAttribute("open", "") : dialog.showModal();
  const again = await new Promise((resolve) => {
    byId("retry").onclick = () => resolve(true);
    byId("give-up").onclick = byId("new-version").onclick = dialog.oncancel = () => resolve(false);
  });
  if (!early) dialog.close();
  if (!early) delete root.dataset.failed;
  return again;
}
