// A worker that undoes brotli, so that the page can start Python meanwhile. The build puts the
// decoder's script before this one: from file://, a worker can neither be a module nor import one.
const PIECE_BYTES = 1 << 18;
const states = new Map(); // of each stream that has begun

// Takes a stream's next chunk, or nothing at its end.
function unpack(id, chunk) {
  const { NeedsMoreOutput, ResultSuccess } = BrotliStreamResultCode;
  if (!states.has(id)) states.set(id, { stream: new DecompressStream() });
  const state = states.get(id);
  if (!chunk) {
    states.delete(id);
    state.stream.free();
    return postMessage({ id, error: state.code === ResultSuccess ? "" : "cut short" });
  }
  do {
    const result = state.stream.decompress(chunk, PIECE_BYTES);
    const piece = result.buf;
    postMessage({ id, piece }, [piece.buffer]);
    chunk = chunk.subarray(result.input_offset);
    state.code = result.code;
    result.free();
  } while (state.code === NeedsMoreOutput);
}

onmessage = ({ data: { wasm, id, chunk } }) => {
  if (wasm) return initSync({ module: wasm });
  try {
    unpack(id, chunk);
  } catch (error) {
    postMessage({ id, error: String(error) });
  }
};
