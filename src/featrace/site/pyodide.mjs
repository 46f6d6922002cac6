// Runs WORK/main.py in Pyodide under Node: node pyodide.mjs PYODIDE WORK LIBRARY
// WORK appears as /build, and modules are looked for in WORK/LIBRARY first, from the very start.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, work, library] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
try {
  const python = await loadPyodide({
    env: {
      PYTHONPATH: `/build/${library}`,
      PYTHONHASHSEED: "0",
      PYTHONDONTWRITEBYTECODE: "1",
      PYTHONNODEBUGRANGES: "1", // smaller bytecode: a traceback names lines, but not columns
    },
    fsInit(files) {
      files.mkdir("/build");
      files.mount(files.filesystems.NODEFS, { root: work }, "/build");
    },
  });
  await python.runPythonAsync(readFileSync(join(work, "main.py"), "utf8"));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
