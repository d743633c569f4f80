"""Workspace entries as JSON and two arrays, and back. Reading never runs code.

Each object is stored once, after those that it refers to, under its tag and with its fields by
name. Tags and field names are the file format: renaming one needs a new version and a migration.
A field that a file lacks takes its default, so adding one does not.
"""

import math
import sys
from collections.abc import Mapping
from dataclasses import fields
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

import nndesk.core.models
import nndesk.core.workspace.unfinished  # noqa: F401 (their types register as storable)
from nndesk.core.base import limits
from nndesk.core.base.arrays import Indices, Matrix
from nndesk.core.base.model import Model
from nndesk.core.base.storable import STORABLE
from nndesk.core.base.variables import Variable
from nndesk.core.data.scaling import Compress, FillUnknowns, KeepRows, Processing, Rescale, Rotate
from nndesk.core.data.splits import Split
from nndesk.core.data.values import Data
from nndesk.core.formats import soundness
from nndesk.core.network.delays import States
from nndesk.core.network.graph import Connection, Graph, Input, Layer, Output
from nndesk.core.network.network import Network
from nndesk.core.network.standalone import Standalone
from nndesk.core.training.record import Frame, Record
from nndesk.core.workspace.entries import DataEntry, ModelEntry, RunEntry

TYPES: dict[str, type] = STORABLE | {
    "network": Network,
    "data_entry": DataEntry,
    "model_entry": ModelEntry,
    "run": RunEntry,
    "data": Data,
    "variable": Variable,
    "graph": Graph,
    "input": Input,
    "layer": Layer,
    "connection": Connection,
    "output": Output,
    "processing": Processing,
    "rescale": Rescale,
    "keep_rows": KeepRows,
    "fill_unknowns": FillUnknowns,
    "rotate": Rotate,
    "compress": Compress,
    "states": States,
    "record": Record,
    "frame": Frame,
    "split": Split,
}
POOLS = {"numbers": np.dtype("<f8"), "indices": np.dtype("<i8")}
_TAGS = {kind: tag for tag, kind in TYPES.items()}


class Encoder:
    def __init__(self) -> None:
        self.objects: list[dict[str, Any]] = []
        self.pools: dict[str, list[np.ndarray]] = {pool: [] for pool in POOLS}
        self.sizes = dict.fromkeys(POOLS, 0)
        self._done: dict[int, tuple[object, Any]] = {}  # holding the value keeps its id unique

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": str(value)}
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, tuple | list | range):
            return [self.encode(item) for item in value]
        if id(value) not in self._done:
            self._done[id(value)] = value, self._store(value)
        return self._done[id(value)][1]

    def _store(self, value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray):
            pool = "numbers" if value.dtype.kind == "f" else "indices"
            self.pools[pool].append(value)
            self.sizes[pool] += value.size
            return {"pool": pool, "start": self.sizes[pool] - value.size, "shape": value.shape}
        if isinstance(value, Mapping):
            tag, items = "map", dict(value)
        else:
            tag, items = _TAGS[type(value)], {f.name: getattr(value, f.name) for f in fields(value)}
        encoded = {name: self.encode(item) for name, item in items.items()}
        self.objects.append({"type": tag, "fields": encoded})
        return {"object": len(self.objects) - 1}


class Decoder:
    """Raises LookupError, TypeError or ValueError on a document that `Encoder` did not write."""

    def __init__(self, objects: list[dict[str, Any]], pools: dict[str, np.ndarray]) -> None:
        self._pools = pools
        self._objects: list[Any] = []
        for stored in objects:
            try:
                items = {name: self.decode(item) for name, item in dict(stored["fields"]).items()}
                made = items if stored["type"] == "map" else _make(stored["type"], items)
            except Exception as problem:  # it spoils only what refers to it
                made = problem
            self._objects.append(made)

    def decode(self, value: Any) -> Any:
        match value:
            case list():
                return tuple(self.decode(item) for item in value)
            case {"object": index}:
                if isinstance(made := self._objects[index], Exception):
                    raise made.with_traceback(None)
                return made
            case {"pool": pool, "start": start, "shape": shape}:
                if min([start, *shape]) < 0 or max(shape, default=0) > limits.UNPACKED_BYTES // 8:
                    raise ValueError("an array has an impossible size")
                return self._pools[pool][start : start + math.prod(shape)].reshape(shape)
            case {"float": text}:
                return float(text)
        return value


def _make(tag: str, items: dict[str, Any]) -> Any:
    hints = _hints(TYPES[tag])
    for name, item in items.items():
        if (isinstance(hints[name], type) and issubclass(hints[name], Enum)) or (
            hints[name] in (int, bool) and isinstance(item, int) and abs(item) <= sys.maxsize
        ):
            items[name] = hints[name](item)
        elif not _fits(item, hints[name]):
            raise TypeError(f"the {name} of a {tag} is of the wrong kind")
    with np.errstate(all="ignore"):
        soundness.check(made := TYPES[tag](**items))
    return made


_hints = cache(get_type_hints)


def _fits(value: Any, hint: Any) -> bool:
    if hint in (Indices, Matrix):
        return isinstance(value, np.ndarray) and (hint == Matrix or value.dtype.kind == "i")
    origin = get_origin(hint) or hint
    if origin in (UnionType, Union):
        return any(_fits(value, option) for option in get_args(hint))
    if origin is tuple:
        return isinstance(value, tuple) and all(_fits(item, get_args(hint)[0]) for item in value)
    if origin is Model:
        return isinstance(value, Network | Standalone)
    if origin in (int, float):
        return abs(value) <= sys.maxsize if isinstance(value, int) else isinstance(value, origin)
    return isinstance(value, origin if isinstance(origin, type) else np.ndarray)
