"""Start-up beside stock PyScript and an empty p5.js sketch, and the time from click to paint."""

import os
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.hosting import Zipping, hosted
from benchmarks.measure import duration, row, table
from tools import browsers

RUNS = int(os.environ.get("BENCH_RUNS", "7"))
SCHOOL_LINE = {"downloadThroughput": 20e6 / 8, "uploadThroughput": 20e6 / 8, "latency": 20}
WATCH = """
window.ready = new Promise(resolve => new MutationObserver(() => resolve(performance.now()))
  .observe(document, {subtree: true, attributeFilter: ["data-ready"]}));
window.painted = new Promise(resolve => window.reportPaint = resolve);
new PerformanceObserver(list => {
  for (const entry of list.getEntriesByName("first-contentful-paint")) reportPaint(entry.startTime);
}).observe({type: "paint", buffered: true});
"""
AWAIT = """name => Promise.race(
  [window[name], new Promise((_, reject) => setTimeout(reject, 60000, `never ${name}`))])"""
FETCHED_AFTER = """ready => performance.getEntriesByType("resource")
  .filter(one => one.startTime > ready).map(one => new URL(one.name).pathname)"""
# A message posted from an animation frame is delivered once that frame has been drawn.
TIME_INPUT = """kind => { window.answered = new Promise(resolve => addEventListener(kind, event =>
  requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => resolve(performance.now() - event.timeStamp);
    channel.port2.postMessage(0);
  }), {once: true, capture: true})); }"""
IDLE_FRAME = """async () => {
  const frame = () => new Promise(requestAnimationFrame), start = await frame();
  for (let n = 1; n < 60; n++) await frame();
  return (await frame() - start) / 60;
}"""


def visit(context, url, slow=False):
    """Seconds to the first paint and to `data-ready`, and the bytes sent."""
    page = context.new_page()
    page.add_init_script(WATCH)
    if slow:
        tools = context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", {"offline": False, **SCHOOL_LINE})
        tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    Zipping.sent = []
    page.goto(url, wait_until="commit")
    ready = 0 if "/p5/" in url else page.evaluate(AWAIT, "ready")
    result = {"paint": page.evaluate(AWAIT, "painted") / 1000, "ready": ready / 1000}
    late = page.evaluate(FETCHED_AFTER, ready)  # what follows in idle time is not waited for
    page.close()
    return result | {"bytes": sum(size for path, size in Zipping.sent if path not in late)}


def cold(browser, url, slow=False):
    with browser.new_context() as context:
        return visit(context, url, slow)


def compare(title, urls, start):
    runs = {name: [] for name in urls}
    for _ in range(RUNS):
        for name, url in urls.items():
            runs[name].append(start(url))

    def line(label, key, ours, baseline, show=duration):
        mine, theirs = (median(run[key] for run in runs[name]) for name in (ours, baseline))
        ratio = f"{mine / theirs:.2f}" if theirs else "–"
        row(label, show(mine), show(theirs), ratio)

    table(title, "Measure", "Ours", "Baseline", "Ratio")
    line("Ready, against stock PyScript", "ready", "ours", "stock")
    line("Bytes until then", "bytes", "ours", "stock", lambda size: f"{size / 1e6:.2f} MB")
    line("First frame, against p5.js", "paint", "ours", "p5")
    line("Single file ready, against hosted stock", "ready", "file", "stock")


def clicks(browser, url):
    page = browser.new_page()
    page.goto(url)
    page.wait_for_selector("html[data-installed~=more]")
    frame = page.evaluate(IDLE_FRAME)
    spans = {"Next Step": [], "New Data": [], "Data set": [], "Idle text, for comparison": []}

    def timed(name, kind, act):
        page.wait_for_timeout(300)  # a person's pace, which lets the chips' transition end
        page.evaluate(TIME_INPUT, kind)
        act()
        spans[name].append(page.evaluate("window.answered"))

    for turn in range(42):
        page.focus("#data")
        key = "ArrowDown" if turn % 6 < 3 else "ArrowUp"
        timed("Data set", "keydown", lambda key=key: page.keyboard.press(key))
        timed("New Data", "click", lambda: page.click("#new-data"))
        while page.get_attribute("#next", "aria-disabled") == "false":
            timed("Next Step", "click", lambda: page.click("#next"))
        timed("Idle text, for comparison", "click", lambda: page.click("#caption"))
    table(f"Click to paint (a frame is {frame:.1f} ms)", "Control", "Median", "95th percentile")
    for name, times in spans.items():
        row(name, *(f"{span / frame:.2f} frames" for span in quantiles(times, n=20)[9::9]))
    page.close()


def main():
    browsers.ensure_chromium()
    with hosted() as (address, folder), sync_playwright() as playwright:
        urls = {name: f"{address}{name}/index.html" for name in ("ours", "stock", "p5")}
        urls["file"] = (folder / "ours/featrace-offline.html").as_uri()
        browser = browsers.launch(playwright)
        for url in urls.values():  # so that the server has zipped everything
            cold(browser, url)
        compare("Cold start", urls, lambda url: cold(browser, url))
        clicks(browser, urls["ours"])
        compare("At 20 Mbit/s, the CPU slowed 4 times", urls, lambda url: cold(browser, url, True))
        browser.close()
        with TemporaryDirectory() as profile:  # a real profile, for a real disk cache
            path = browsers.chromium(playwright.chromium)
            context = playwright.chromium.launch_persistent_context(profile, executable_path=path)
            for url in urls.values():
                visit(context, url)
            compare("Repeat visit", urls, lambda url: visit(context, url))
            context.close()
