"""A reader that takes the layout of records from docs/format.md, and nothing from the product."""

import ctypes
import io
import re
import struct

from product import query
from written_frame import ROOT, xxh128

TEXT, VULKAN_TEXT = (ROOT / "docs/format.md").read_text().split("## Vulkan's steps")
TEXTS = {"d3d12": TEXT, "vulkan": TEXT + VULKAN_TEXT}
RECORDS = {
    api: dict(re.findall(r"^\| (\d+) \| \w+ \| ?`?([^`|]*)`? \|", text, re.M))
    for api, text in TEXTS.items()
}
PARTS = {
    api: dict(re.findall(r"^\| ([A-Z]\w+) \| `([^`]*)` \|", text, re.M))
    for api, text in TEXTS.items()
}
FIELD = re.compile(r"([\w\[\]]+) (\w+)")
# Direct3D's structures are only measured: the sum of their members' widths.
SIZES = {"bool": 1, "u8": 1, "u16": 2, "u32": 4, "u64": 8, "Id": 8, "Hash": 16}
SIZES |= {"D3D12_RESOURCE_DESC": 48, "D3D12_HEAP_PROPERTIES": 20, "D3D12_HEAP_DESC": 40}
SIZES |= {"D3D12_DESCRIPTOR_HEAP_DESC": 16, "D3D12_COMMAND_QUEUE_DESC": 16}
DEPTH_FORMATS = (20, 40, 45, 55)
DESCRIPTORS = 11


class Stream(io.BytesIO):
    def __init__(self, data, version, api):
        super().__init__(data)
        self.version, self.api = version, api


def read(stream, kind):
    if kind == "text":
        return bytes(read(stream, "u8[]")).decode()
    if kind.endswith("[]"):
        return [read(stream, kind[:-2]) for _ in range(read(stream, "u32"))]
    if kind == "D3D12_CLEAR_VALUE":
        return stream.read(5 if read(stream, "u32") in DEPTH_FORMATS else 16)
    fields = PARTS[stream.api].get(kind)
    if fields and stream.version == 1:
        return read_fields(stream, fields)
    if fields:
        return read_whole(stream.read(read(stream, "u32")), fields, stream.version, stream.api)
    data = stream.read(SIZES[kind])
    assert len(data) == SIZES[kind]
    return int.from_bytes(data, "little")


def read_fields(stream, fields):
    first, _, appended = fields.partition(";")
    values = {name: read(stream, kind) for kind, name in FIELD.findall(first)}
    if stream.version > 1 and stream.tell() < len(stream.getvalue()):
        values |= {name: read(stream, kind) for kind, name in FIELD.findall(appended)}
    return values


def read_whole(data, fields, version, api):
    stream = Stream(data, version, api)
    values = read_fields(stream, fields)
    assert stream.read() == b"", f"there is more than is documented: {fields}"
    return values


def record_of(kind, data, version, api="d3d12"):
    if kind == DESCRIPTORS and api == "d3d12":
        return {}  # Its views' unions need d3d12.idl.
    return read_whole(data, RECORDS[api][str(kind)], version, api)


def blob_of(file, name):
    ((ids,),) = query(file, "SELECT chunks FROM blobs WHERE hash = ?", name)
    whole = b""
    for (chunk,) in struct.iter_unpack("<q", ids):
        ((size, data),) = query(file, "SELECT size, data FROM chunks WHERE id = ?", chunk)
        part = ctypes.create_string_buffer(size)
        ctypes.CDLL("libzstd.so.1").ZSTD_decompress(
            part, ctypes.c_size_t(size), data, ctypes.c_size_t(len(data))
        )
        whole += part.raw
    assert f"{xxh128(whole):032x}" == name
    return whole


def pages_match_their_checksums(file):
    data = file.read_bytes()
    pages = [data[at : at + 8192] for at in range(0, len(data), 8192)]
    return data[24:28] == data[92:96] == b"SEAL" and all(
        struct.pack("<Q", xxh128(page[:-8]) % 2**64 ^ number) == page[-8:]
        for number, page in enumerate(pages)
    )


def spool_chunks(data, version):
    stream = io.BytesIO(data)
    assert stream.read(16) == b"FRAMESPOOL\r\n" + struct.pack("<I", version)
    while header := stream.read(32):
        check, kind, size, high, low = struct.unpack("<IIQQQ", header)
        chunk = stream.read(size)
        assert (xxh128(header[4:]) % 2**32, xxh128(chunk)) == (check, high << 64 | low)
        yield kind, chunk
