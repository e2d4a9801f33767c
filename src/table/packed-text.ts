const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** UTF-8 takes at most so many bytes for one unit of a string. */
const MOST_BYTES = 3;

/** Parquet puts a length of so many bytes before each text. */
const WIDEST_GAP = 4;

/** Undefined unless the bytes are ASCII. */
export function asciiOf(bytes: Uint8Array): string | undefined {
  const text = decoder.decode(bytes);
  return text.length === bytes.length && !text.includes('\ufffd') ? text : undefined;
}

/** Bytes that many cells share. If they are ASCII, one string serves all the cells. */
export class TextPool {
  readonly bytes: Uint8Array;
  /** Set if the bytes are rows of delimited text, with no quotes and no line breaks in cells. */
  delimiter: string | undefined;
  private ascii: string | false | undefined;

  constructor(bytes: Uint8Array, text?: string) {
    this.bytes = bytes;
    this.ascii = text === undefined ? undefined : text.length === bytes.length && text;
  }

  static of(text: string): TextPool {
    return new TextPool(encoder.encode(text), text);
  }

  /** Pays before many cells are read. */
  decodeAll(): void {
    this.ascii ??= asciiOf(this.bytes) ?? false;
  }

  textAt(start: number, end: number): string {
    return this.ascii ? this.ascii.slice(start, end) : decoder.decode(this.bytes.subarray(start, end));
  }
}

/** A column of text that is still UTF-8. Making a string of every cell would take most of the time of a run. */
export class PackedText {
  readonly pool: TextPool;
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  readonly length: number;

  constructor(pool: TextPool, starts: Int32Array, ends: Int32Array) {
    this.pool = pool;
    this.starts = starts;
    this.ends = ends;
    this.length = starts.length;
  }

  /** Cells that follow one another, with `offsets` at each start and at the last end. */
  static at(pool: TextPool, offsets: Int32Array): PackedText {
    return new PackedText(pool, offsets.subarray(0, -1), offsets.subarray(1));
  }

  static of(texts: readonly string[]): PackedText {
    const all = texts.join('');
    const pool = TextPool.of(all);
    const offsets = new Int32Array(texts.length + 1);
    if (pool.bytes.length === all.length) {
      for (let row = 0; row < texts.length; row++) offsets[row + 1] = offsets[row] + texts[row].length;
      return PackedText.at(pool, offsets);
    }
    const bytes = new Uint8Array(MOST_BYTES * all.length);
    for (const [row, text] of texts.entries())
      offsets[row + 1] = offsets[row] + encoder.encodeInto(text, bytes.subarray(offsets[row])).written;
    return PackedText.at(new TextPool(bytes), offsets);
  }

  /** The pieces' cells in new bytes, with `gap` bytes of any value before each. The default is the gap that they have. */
  static joined(pieces: readonly PackedText[], gap = pieces[0].gap() ?? 0): PackedText {
    const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
    const [starts, ends] = [new Int32Array(length), new Int32Array(length)];
    let [row, size] = [0, 0];
    for (const piece of pieces) {
      size = piece.layOut(starts.subarray(row), ends.subarray(row), size, gap);
      row += piece.length;
    }
    const bytes = new Uint8Array(size);
    row = 0;
    for (const piece of pieces) {
      if (piece.gap() === gap) bytes.set(piece.pool.bytes.subarray(piece.starts[0], piece.ends.at(-1)), starts[row]);
      else piece.copyTo(bytes, starts.slice(row, row + piece.length));
      row += piece.length;
    }
    return new PackedText(new TextPool(bytes), starts, ends);
  }

  /** The bytes between neighbours, if they are few and always as many. */
  private gap(): number | undefined {
    const { starts, ends } = this;
    const gap = starts[1] - ends[0];
    for (let row = 2; row < starts.length; row++) if (starts[row] - ends[row - 1] !== gap) return undefined;
    return gap >= 0 && gap <= WIDEST_GAP ? gap : undefined;
  }

  /** Gives each cell a new place, and returns the end of the last. */
  private layOut(newStarts: Int32Array, newEnds: Int32Array, from: number, gap: number): number {
    const { starts, ends } = this;
    let at = from;
    for (let row = 0; row < starts.length; row++) {
      newStarts[row] = at + gap;
      at += gap + ends[row] - starts[row];
      newEnds[row] = at;
    }
    return at;
  }

  /** Copies each cell to its place, and moves the place past it. */
  copyTo(out: Uint8Array, places: Int32Array): void {
    const { starts, ends } = this;
    const [source, target] = [this.pool.bytes, out].map(
      ({ buffer, byteOffset, length }) => new DataView(buffer, byteOffset, length),
    );
    for (let row = 0; row < starts.length; row++) {
      const end = ends[row];
      let from = starts[row];
      let to = places[row];
      for (; from + 4 <= end; from += 4, to += 4) target.setInt32(to, source.getInt32(from, true), true);
      for (; from < end; from++, to++) target.setUint8(to, source.getUint8(from));
      places[row] = to;
    }
  }

  textAt(row: number): string {
    return this.pool.textAt(this.starts[row], this.ends[row]);
  }

  slice(start: number, end: number): PackedText {
    return new PackedText(this.pool, this.starts.subarray(start, end), this.ends.subarray(start, end));
  }

  unpack(): string[] {
    this.pool.decodeAll();
    const texts = new Array<string>(this.length);
    for (let row = 0; row < this.length; row++) texts[row] = this.textAt(row);
    return texts;
  }
}
