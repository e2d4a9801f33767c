"""npm run test:interchange: contcat reads what pyarrow, polars and DuckDB write, and they read what it writes.

It needs a python3 that has all three, such as conda-forge's `pyarrow polars python-duckdb`.
"""
import datetime
import decimal
import pathlib
import random
import subprocess
import sys
import tempfile

import duckdb
import polars
import pyarrow
import pyarrow.dataset
import pyarrow.parquet

COMMAND = pathlib.Path(__file__).parents[2] / "dist/cli/contcat.js"

# Enough for several pages, LZ4 blocks and batches.
ROWS = 30_000


def make_table():
    draw = random.Random(1)
    start = datetime.datetime(2020, 1, 2, 3, 4, 5)

    def column(value, kind=None, nulls=True):
        return pyarrow.array([None if nulls and row % 37 == 5 else value(row) for row in range(ROWS)], kind)

    return pyarrow.table({
        "id": column(lambda row: row, nulls=False),
        "a": column(lambda _: draw.random(), nulls=False),
        "b": column(lambda _: draw.randrange(1, 1000), pyarrow.uint32(), nulls=False),
        "c": column(lambda _: draw.randrange(64) / 8, pyarrow.float32(), nulls=False),
        "name": column(lambda row: f"Môn, a name of some length {row}"),
        "level": column(lambda row: "xyz"[row % 3], nulls=False).dictionary_encode(),
        "big": column(lambda row: 2**62 + row),
        "small": column(lambda row: row % 200 - 100, pyarrow.int8()),
        "absent": column(lambda _: None, pyarrow.float64()),
        "flag": column(lambda row: row % 3 == 0),
        "day": column(lambda row: start.date() + datetime.timedelta(row)),
        "moment": column(lambda row: start + datetime.timedelta(microseconds=1_000_003 * row)),
        "exact": column(lambda row: decimal.Decimal(row - 500).scaleb(-2), pyarrow.decimal128(12, 2)),
        "list": column(lambda row: list(range(row % 3)), pyarrow.list_(pyarrow.int64())),
    })


def as_passed_through(table):
    """Decimals and lists become text. Rows are put in order, as partitions regroup them."""
    columns = table.sort_by("id").select(TABLE.column_names).to_pydict()
    columns["exact"] = [None if value is None else str(value) for value in columns["exact"]]
    columns["list"] = [None if value is None else str(value).replace(" ", "") for value in columns["list"]]
    return columns


def write_ipc(path, new, codec):
    with new(str(path), TABLE.schema, options=pyarrow.ipc.IpcWriteOptions(compression=codec)) as writer:
        writer.write_table(TABLE, max_chunksize=12_000)


def write_duckdb(path, options):
    duckdb.from_arrow(TABLE).query("source", f"COPY source TO '{path}' (FORMAT parquet, {options})")


def writers():
    frame = polars.from_arrow(TABLE)
    for codec in ["none", "snappy", "gzip", "brotli", "lz4", "zstd"]:
        for version in ["1.0", "2.0"]:
            options = {"compression": codec, "data_page_version": version, "row_group_size": 25_000}
            yield f"pyarrow-{codec}-{version}.parquet", lambda path: pyarrow.parquet.write_table(TABLE, path, **options)
    for codec in [None, "lz4", "zstd"]:
        yield f"pyarrow-{codec}.arrow", lambda path: write_ipc(path, pyarrow.ipc.new_file, codec)
        yield f"pyarrow-{codec}.arrows", lambda path: write_ipc(path, pyarrow.ipc.new_stream, codec)
    for codec in ["uncompressed", "snappy", "gzip", "brotli", "lz4", "zstd"]:
        yield f"polars-{codec}.parquet", lambda path: frame.write_parquet(path, compression=codec)
        for version in ["v1", "v2"]:
            options = f"COMPRESSION {codec}, PARQUET_VERSION {version}"
            yield f"duckdb-{codec}-{version}.parquet", lambda path: write_duckdb(path, options)
    for codec in ["uncompressed", "lz4", "zstd"]:
        yield f"polars-{codec}.arrow", lambda path: frame.write_ipc(path, compression=codec)
        yield f"polars-sink-{codec}.arrow", lambda path: frame.lazy().sink_ipc(path, compression=codec)
        yield f"polars-{codec}.arrows", lambda path: frame.write_ipc_stream(path, compression=codec)
    yield "pyarrow-folder", lambda path: pyarrow.parquet.write_to_dataset(TABLE, path, ["level"])
    yield "polars-folder", lambda path: frame.write_parquet(path, partition_by="level")
    yield "duckdb-folder", lambda path: write_duckdb(path, "PARTITION_BY (level)")


READERS = [
    ("pyarrow", "parquet", pyarrow.parquet.read_table),
    ("pyarrow", "arrow", lambda path: pyarrow.ipc.open_file(path).read_all()),
    ("pyarrow", "arrows", lambda path: pyarrow.ipc.open_stream(path).read_all()),
    ("polars", "parquet", lambda path: polars.read_parquet(path).to_arrow()),
    ("polars", "arrow", lambda path: polars.read_ipc(path).to_arrow()),
    ("polars", "arrows", lambda path: polars.read_ipc_stream(path).to_arrow()),
    ("DuckDB", "parquet", lambda path: pyarrow.table(duckdb.read_parquet(str(path)).arrow())),
]


def check(name, source, out, read):
    arguments = ["score", source, "--parts", "a,b,c", "--lambda", "1,2,3", "--out", out]
    run = subprocess.run(["node", COMMAND, *arguments], capture_output=True, text=True)
    problem = run.stderr.strip()
    if run.returncode == 0:
        columns = as_passed_through(read(out))
        problem = ", ".join(f"{key} differs" for key in EXPECTED if columns[key] != EXPECTED[key])
    print(f"{name}: {problem or 'the same'}")
    return not problem


TABLE = make_table()
EXPECTED = as_passed_through(TABLE)

with tempfile.TemporaryDirectory() as temporary:
    folder = pathlib.Path(temporary)
    results = []
    for name, write in writers():
        write(folder / name)
        results.append(check(name, folder / name, folder / "out.arrow", READERS[1][2]))
    for tool, extension, read in READERS:
        source = folder / "pyarrow-snappy-1.0.parquet"
        results.append(check(f"our {extension} in {tool}", source, folder / f"ours-{tool}.{extension}", read))

print(f"{sum(results)} of {len(results)} are the same.")
sys.exit(0 if all(results) else 1)
