"""The fits of running studies, a line each, so that keeping one more costs only that line."""

import json
import os
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import numpy as np

from nndesk.core.analysis.study.fits import Fits, Fitted
from nndesk.core.base.version import VERSION
from nndesk.core.formats.atomic import replacing

_FIGURES = "seconds", "own_error", "weights", "problem", "validated"


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._counts: dict[str, int] = {}  # of each study's fits in the file

    def keep(self, studies: Mapping[str, Fits]) -> None:
        """Bring the file up to date. Other threads may add fits meanwhile."""
        studies = {study: fits.copy() for study, fits in studies.items()}
        counts = {study: len(fits) for study, fits in studies.items()}
        if counts == self._counts:
            return
        before, self._counts = self._counts, {}  # after a failure, it is written anew
        if before.keys() == counts.keys():
            with self._path.open("ab") as stream:
                _write(stream, studies, before)
                stream.flush()
                os.fsync(stream.fileno())
        else:
            with replacing(self._path) as anew:
                _write(anew, studies, {})
        self._counts = counts


def _write(stream: BinaryIO, studies: Mapping[str, Fits], written: Mapping[str, int]) -> None:
    for study, fits in studies.items():
        for key, fitted in islice(fits.items(), written.get(study, 0), None):
            y = fitted.outputs
            outputs = y is not None and (y.shape, b64encode(y.astype("<f8").tobytes()).decode())
            figures = [getattr(fitted, name) for name in _FIGURES]
            stream.write(json.dumps([VERSION, study, key, figures, outputs]).encode() + b"\n")


def read_journal(path: Path) -> dict[str, Fits]:
    """Return the fits by study, up to any line that was cut short.

    Those of another version are left to be made again, since its folds or training may differ.
    """
    studies: dict[str, Fits] = {}
    with suppress(OSError, TypeError, ValueError), path.open("rb") as lines:
        for version, study, key, figures, outputs in map(json.loads, lines):
            if version == VERSION:
                shape, packed = outputs or (None, "")
                y = np.frombuffer(b64decode(packed), "<f8").reshape(shape) if outputs else None
                named = dict(zip(_FIGURES, figures, strict=True))
                studies.setdefault(study, {})[key] = Fitted(**named, outputs=y)
    return studies
