"""An append-only file of batches. Whatever stops the writer, every batch before the last is whole."""

import struct
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

import pyarrow as pa

HEADER = struct.Struct("<QI")
BATCH = pa.schema({"name": pa.string(), "table": pa.large_binary()})


def append(path: Path, tables: Mapping[str, pa.Table]) -> int:
    """Add one batch of named tables, and return the file's new size."""
    body = _encoded(pa.table([list(tables), [_encoded(table) for table in tables.values()]], BATCH))
    with path.open("ab") as file:
        file.write(HEADER.pack(len(body), zlib.crc32(body)) + body)
        return file.tell()


def batches(content: bytes) -> Iterator[dict[str, pa.Table]]:
    """The batches in a journal's bytes, up to the first that is torn."""
    position = 0
    while position + HEADER.size <= len(content):
        size, checksum = HEADER.unpack_from(content, position)
        position += HEADER.size + size
        body = content[position - size : position]
        if not body or len(body) < size or zlib.crc32(body) != checksum:
            return
        yield {row["name"]: _decoded(row["table"]) for row in _decoded(body).to_pylist()}


def _encoded(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue())


def _decoded(data: bytes) -> pa.Table:
    return pa.ipc.open_stream(data).read_all()
