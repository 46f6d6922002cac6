// Fetches the bundles, from the host or from within the single file, and unpacks them.
const STALL_MS = 30000;
const PIECE_BYTES = 1 << 20;
const damaged = new Set(); // bundles of which the browser's cache may hold a bad copy
let decoder; // a promise of the brotli decoder
let received = 0;

const moduleURL = (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

// A stream of one bundle's packed bytes. `onEnd` is called when the last has arrived.
async function packedStream(name, onEnd) {
  const stalled = new AbortController();
  let timer;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(new Error(`${name}: no answer`)), STALL_MS);
  };
  let response;
  if (build.singleFile) {
    await parsed;
    response = await fetch("data:;base64," + byId("bundle-" + name).textContent);
  } else {
    wait();
    response = await fetchFromHost(name, stalled.signal);
  }
  const total = build.start.reduce((sum, one) => sum + build.bundles[one].size, 0);
  const counted = new TransformStream(
    {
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
    },
    undefined,
    { highWaterMark: Infinity }, // the download does not wait for the decoder
  );
  return response.body.pipeThrough(counted);
}

async function fetchFromHost(name, signal) {
  const { file } = build.bundles[name];
  const cache = damaged.has(name) ? "reload" : "default";
  const response = await fetch(file, { signal, cache }).catch(async (error) => {
    if (early && (await isOutOfReach(file))) return useSingleFile();
    throw error;
  });
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  return response;
}

// A sandboxed frame may fetch only from a host that sends CORS headers. And some course platforms
// redirect every file but HTML to another origin, which our policy forbids.
async function isOutOfReach(file) {
  if (origin === "null") return true;
  const answer = await fetch(file, { redirect: "manual", cache: "no-store" }).catch(() => ({}));
  return answer.type === "opaqueredirect";
}

function useSingleFile() {
  location.replace(build.offline + (embed ? "?embed" : "") + location.hash);
  return forever;
}

// "replaced" if the host's copy of this page has moved on to other bundles.
async function whyMissing(name) {
  damaged.add(name);
  if (build.singleFile) return "download";
  const now = await fetch(bareAddress(), { cache: "no-store", signal: AbortSignal.timeout(STALL_MS) })
    .then((answer) => answer.text())
    .catch(() => "");
  return now.includes('"bundles/') && !now.includes(build.bundles[name].file) ? "replaced" : "download";
}

// Not every browser can undo brotli, so its decoder comes first, as gzip, which all can.
async function loadDecoder() {
  const zipped = await packedStream("decoder");
  const files = new Map(await filesOf(zipped.pipeThrough(new DecompressionStream("gzip"))));
  const brotli = await import(moduleURL(files.get("script")));
  await brotli.default({ module_or_path: files.get("wasm") });
  return brotli;
}

// The download starts at once, and the unpacking when `turn` has come.
async function unpackedStream(name, turn, onEnd) {
  const [packed, brotli] = await Promise.all([packedStream(name, onEnd), decoder, turn]);
  const { NeedsMoreOutput, ResultSuccess } = brotli.BrotliStreamResultCode;
  const state = new brotli.DecompressStream();
  let code;
  const unpacking = new TransformStream({
    transform(chunk, out) {
      do {
        const piece = state.decompress(chunk, PIECE_BYTES);
        out.enqueue(piece.buf);
        chunk = chunk.subarray(piece.input_offset);
        code = piece.code;
        piece.free();
      } while (code === NeedsMoreOutput);
    },
    flush() {
      state.free();
      if (code !== ResultSuccess) throw new Error(`${name}: cut short`);
    },
  });
  return packed.pipeThrough(unpacking);
}

// A bundle is a line of JSON, [[path, size], ...], and then the files one after another.
async function filesOf(stream) {
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let end = bytes.indexOf(10) + 1;
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return index.map(([path, size]) => [path, bytes.subarray(end, (end += size))]);
}

const unpack = (name, turn) => unpackedStream(name, turn).then(filesOf);

async function mendCache() {
  const again = [...damaged].map((name) => packedStream(name).then((bytes) => new Response(bytes).blob()));
  await Promise.all(again).catch(() => {});
}
