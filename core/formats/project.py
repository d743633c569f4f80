"""The project file: a zip of one JSON document and two .npy arrays."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib import format as npy

from nndesk.core.base import limits
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.version import VERSION
from nndesk.core.formats.atomic import replacing
from nndesk.core.formats.codec import POOLS, Decoder, Encoder
from nndesk.core.workspace.entries import Content
from nndesk.core.workspace.unfinished import Unfinished
from nndesk.core.workspace.workspace import Contents, Workspace

SUFFIX = ".nndesk"
FORMAT_VERSION = 1
DOCUMENT = "project.json"

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
)


class ChangedElsewhere(NndeskError):
    """The file is no longer the one that was opened or last saved."""


class Work(NamedTuple):
    entries: Contents
    unfinished: tuple[Unfinished, ...]
    unreadable: int = 0  # more pieces of unfinished work, which never cost the entries


def write_project(
    path: str | Path,
    entries: Iterable[Content],
    over: str = "",
    unfinished: tuple[Unfinished, ...] = (),
) -> str:
    """Return the new file's fingerprint. With `over`, replace only a file of that fingerprint."""

    def check() -> None:
        if over and fingerprint(path) not in ("", over):
            raise ChangedElsewhere(f"{Path(path).name} has been changed outside this window.")

    check()
    encoder = Encoder()
    document = _document(encoder, Work(tuple(entries), unfinished))
    if refusal := _too_large(len(document), len(document) + 8 * sum(encoder.sizes.values())):
        raise NndeskError(f"{Path(path).name} {refusal}. Delete some data or runs, and save again.")
    with replacing(path, check) as stream, zipfile.ZipFile(stream, "w") as archive:
        is_small = len(document) < limits.LARGE_ZIP  # a large one might pack too well to open
        packing = zipfile.ZIP_DEFLATED if is_small else zipfile.ZIP_STORED
        archive.writestr(DOCUMENT, document, packing, compresslevel=1)
        for pool, dtype in POOLS.items():
            header = {"descr": dtype.str, "fortran_order": False, "shape": (encoder.sizes[pool],)}
            with archive.open(f"{pool}.npy", "w", force_zip64=True) as member:
                npy.write_array_header_1_0(member, header)
                for array in encoder.pools[pool]:
                    member.write(np.ravel(array).astype(dtype, copy=False).view(np.uint8).data)
    return _fingerprint(archive)


def _document(encoder: Encoder, work: Work) -> str:
    head = {
        "format": "nndesk",
        "version": FORMAT_VERSION,
        "written_by": VERSION,
        "entries": encoder.encode(work.entries),
        "unfinished": encoder.encode(work.unfinished),
    }
    objects = ", ".join(json.dumps(each) for each in encoder.objects)  # other threads run between
    return f'{json.dumps(head)[:-1]}, "objects": [{objects}]}}'


def fingerprint(path: str | Path) -> str:
    """Return what tells a project from one of other content; nothing if there is no file."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _fingerprint(archive)
    except FileNotFoundError:
        return ""
    except _DAMAGE:
        return "unreadable"


def _fingerprint(archive: zipfile.ZipFile) -> str:
    """Checksums, since times of change are coarse on some disks, and syncing touches them."""
    return "".join(f"{member.CRC:08x}" for member in archive.infolist())


def read_project(path: str | Path) -> Contents:
    return read_work(path).entries


def read_work(path: str | Path) -> Work:
    try:
        stream = Path(path).open("rb")  # noqa: SIM115
    except OSError as problem:
        raise NndeskError(f"Cannot open {path}: {problem.strerror}.") from problem
    try:
        with stream, zipfile.ZipFile(stream) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            refusal = (
                _too_large(archive.getinfo(DOCUMENT).file_size, unpacked)
                or limits.overpacked(unpacked, os.fstat(stream.fileno()).st_size)
                or _too_new(document := json.loads(_member(archive, DOCUMENT)))
            )
            if not refusal:
                return _work(archive, document)
    except _DAMAGE as problem:
        cause = "a part is missing" if isinstance(problem, LookupError) else str(problem)
        refusal = f"is damaged, or is not an nndesk project ({cause.rstrip('.')[:300]})"
    raise NndeskError(f"{Path(path).name} {refusal}.")


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """Unpack no more than the size that was checked, whatever the packed bytes hold."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is packed in an unknown way")
    with archive.open(member) as stream:
        return stream.read(member.file_size)


def _too_large(document: int, whole: int) -> str:
    if whole > limits.UNPACKED_BYTES:
        limit = f"{limits.UNPACKED_BYTES / 1e9:g} GB"
        return f"would unpack to {whole / 1e9:.1f} GB; the limit is {limit}"
    if document > limits.DOCUMENT_BYTES:
        limit = f"{limits.DOCUMENT_BYTES / 1e6:g} MB"
        return f"would unpack to {document / 1e6:.0f} MB of names and runs; the limit is {limit}"
    return ""


def _too_new(document: dict[str, Any]) -> str:
    if document["version"] <= FORMAT_VERSION:
        return ""
    return (
        f"was saved by a newer nndesk ({document['written_by']}, format {document['version']}); "
        f"this is nndesk {VERSION}, so update it to open the file"
    )


def _work(archive: zipfile.ZipFile, document: dict[str, Any]) -> Work:
    pools = {pool: _array(_member(archive, f"{pool}.npy"), dtype) for pool, dtype in POOLS.items()}
    decoder = Decoder(document["objects"], pools)
    entries, listed = decoder.decode(document["entries"]), document.get("unfinished", [])
    unfinished = []
    for stored in listed:
        with suppress(NndeskError, *_DAMAGE):
            if isinstance(piece := decoder.decode(stored), Unfinished):
                unfinished.append(piece)
    if not all(isinstance(entry, Content) for entry in entries):
        raise TypeError("it lists something that is neither data nor a network")
    if len({e.id for e in entries}) < len(entries) or len({e.name for e in entries}) < len(entries):
        raise ValueError("two of its entries have one name")
    for entry in Workspace(entries).entries:
        Workspace().check_name(entry.name)
    return Work(tuple(entries), tuple(unfinished), len(listed) - len(unfinished))


def _array(content: bytes, dtype: np.dtype) -> np.ndarray:
    """Read a .npy by its bytes, so that a false header cannot ask for memory."""
    stream = io.BytesIO(content)
    npy.read_magic(stream)
    npy.read_array_header_1_0(stream)
    return np.frombuffer(content, dtype, offset=stream.tell())
