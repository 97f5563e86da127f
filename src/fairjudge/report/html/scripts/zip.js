// Several files as one ZIP archive, since a browser lets a page save only one file unasked.

const UTF8_NAMES = 0x800;
const FIRST_DATE = 0x21; // 1 January 1980, so that the same report gives the same archive

/**
 * Numbers of two bytes each, or of four where they are given as [number].
 * @param {(number | number[])[]} values
 */
function fields(values) {
  const words = values.flatMap((value) => (Array.isArray(value) ? [value[0] & 0xffff, value[0] >>> 16] : value));
  return Uint8Array.from(words.flatMap((word) => [word & 0xff, word >>> 8]));
}

/** @param {[name: string, text: string][]} files */
export async function zip(files) {
  /** @type {BlobPart[][]} */
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [path, text] of files) {
    const name = new TextEncoder().encode(path);
    // Gzip is a header of 10 bytes, the deflated data, and then the checksum and size that ZIP needs too.
    const gzip = await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
    const [data, trailer] = [gzip.slice(10, -8), new DataView(gzip.slice(-8))];
    const sizes = [[trailer.getUint32(0, true)], [data.byteLength], [trailer.getUint32(4, true)]];
    const common = [20, UTF8_NAMES, 8, 0, FIRST_DATE, ...sizes, name.length, 0];
    entries.push(fields([[0x04034b50], ...common]), name, data);
    directory.push(fields([[0x02014b50], 20, ...common, 0, 0, 0, [0], [offset]]), name);
    offset += 30 + name.length + data.byteLength;
  }
  const end = fields([[0x06054b50], 0, 0, files.length, files.length, [new Blob(directory).size], [offset], 0]);
  return new Blob([...entries, ...directory, end]);
}
