// Blobs, and the encoding of a capture file. docs/capture-format.md specifies it.

const FILE_MAGIC = [0x89, ...new TextEncoder().encode('SHCAP\r\n')];
const FILE_VERSION = 1;
const MAX_INDEX_SIZE = 64 * 2 ** 20;
const MAX_PAYLOAD_SIZE = 2 ** 32 - 1;

/** An error whose message is meant for the user. */
class CaptureError extends Error {}

class DataBlob {
  /**
   * @param {Uint8Array<ArrayBufferLike>} bytes
   * @param {number} deltaStride The bytes in a texel, or 0 for data that is no image.
   */
  constructor(bytes, deltaStride) {
    this.bytes = bytes;
    this.deltaStride = deltaStride;
  }
}

/** @type {Map<string, WeakRef<DataBlob>>} */
const blobsByHash = new Map();

/**
 * Returns a blob with the content of `bytes`, which must not change afterwards. Equal blobs are shared.
 * @param {Uint8Array<ArrayBufferLike>} bytes
 * @param {number} [deltaStride]
 * @returns {DataBlob}
 */
function internBlob(bytes, deltaStride = 0) {
  let hash = 0;
  for (let i = 0; i < bytes.length; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  const key = `${bytes.length}:${hash}`,
    existing = blobsByHash.get(key)?.deref();
  let matchLength = 0;
  while (existing && matchLength < bytes.length && existing.bytes[matchLength] === bytes[matchLength]) {
    matchLength++;
  }
  if (existing && matchLength === bytes.length) return existing;
  const blob = new DataBlob(bytes, deltaStride);
  blobsByHash.set(key, new WeakRef(blob));
  return blob;
}

/**
 * Returns the record for `blob`. Differences between neighboring texels compress better than the texels.
 * @param {DataBlob} blob
 * @returns {Uint8Array<ArrayBuffer>}
 */
function encodeRecord({ bytes, deltaStride }) {
  const record = new Uint8Array(8 + 8 * Math.ceil(bytes.length / 8)),
    header = new DataView(record.buffer);
  header.setUint32(0, bytes.length, true);
  header.setUint32(4, deltaStride, true);
  record.set(bytes, 8);
  for (let i = deltaStride; deltaStride && i < bytes.length; i++) record[8 + i] -= bytes[i - deltaStride];
  return record;
}

/**
 * Returns the file for `index`, in which each DataBlob is replaced by its number.
 * @param {object} index
 * @returns {Promise<Blob>}
 */
async function encodeCapture(index) {
  /** @type {Map<DataBlob, number>} */
  const numbers = new Map();
  const text = new TextEncoder().encode(
    JSON.stringify(index, (_key, value) => {
      if (typeof value === 'string') return value.toWellFormed();
      if (!(value instanceof DataBlob)) return value;
      if (!numbers.has(value)) numbers.set(value, numbers.size);
      return numbers.get(value);
    }),
  );
  if (text.length > MAX_INDEX_SIZE) {
    throw new CaptureError('the commands exceed the limit of 64 MB; capture fewer frames');
  }
  const blobs = [new DataBlob(text, 0), ...numbers.keys()];
  const { readable, writable } = new CompressionStream('gzip');
  const compressed = new Response(readable).arrayBuffer(),
    writer = writable.getWriter();
  let payloadSize = 0;
  for (const blob of blobs) {
    const record = encodeRecord(blob);
    payloadSize += record.length;
    if (payloadSize > MAX_PAYLOAD_SIZE) {
      throw new CaptureError('the capture exceeds the limit of 4 GB; capture fewer frames');
    }
    await writer.write(record);
  }
  await writer.close();
  const header = new DataView(Uint8Array.of(...FILE_MAGIC, ...new Uint8Array(8)).buffer);
  header.setUint32(8, FILE_VERSION, true);
  header.setUint32(12, payloadSize, true);
  return new Blob([header, await compressed], { type: 'application/octet-stream' });
}
