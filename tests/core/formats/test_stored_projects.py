"""The projects in tests/cases/projects stand for users' files: they are never made again."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import every_type
import numpy as np
import pytest

from nndesk.core.formats.codec import TYPES
from nndesk.core.formats.project import (
    DOCUMENT,
    FORMAT_VERSION,
    read_project,
    read_work,
    write_project,
)
from nndesk.core.models.model_type import RECIPES
from nndesk.core.workspace.descriptions import facts
from nndesk.core.workspace.entries import ModelEntry, Role

STORED = sorted(every_type.FOLDER.glob("*.nndesk"))


def bits(value):
    """Return it as plain values that are equal only if every bit is."""
    if is_dataclass(value):
        return type(value), {f.name: bits(getattr(value, f.name)) for f in fields(value)}
    if isinstance(value, Mapping):
        return [(name, bits(item)) for name, item in value.items()]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, tuple):
        return tuple(map(bits, value))
    return value.hex() if isinstance(value, float) else value


def document(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read(DOCUMENT))


def test_everything_comes_back_bit_for_bit(tmp_path):
    entries, unfinished = every_type.entries(), every_type.unfinished()
    write_project(path := tmp_path / "all.nndesk", entries, unfinished=unfinished)
    again, still_open, _ = read_work(path)
    assert bits(still_open) == bits(unfinished)
    for one, other in zip(entries, again, strict=True):
        assert bits(one) == bits(other), one.name
    assert bits(every_type.outputs(again)) == bits(every_type.outputs(entries))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_stored_project_opens_and_gives_its_outputs(path):
    entries, expected = read_project(path), json.loads(path.with_suffix(".json").read_text())
    found = every_type.outputs(entries)
    assert list(found) == list(expected)
    for name, y in found.items():
        scale = np.abs(expected[name]).max()
        np.testing.assert_allclose(y, expected[name], rtol=0, atol=1e-9 * scale, err_msg=name)
    models = {entry.name: entry for entry in entries if isinstance(entry, ModelEntry)}
    assert all(map(facts, models.values()))
    assert models["trained"].standing_run.record.num_epochs == 3
    assert models["trained"].origin.keywords["hidden"] == (2,)
    assert len(models["studied"].standing_findings.standings) == 2
    assert models["studied"].standing_optimum.intervals.level == 0.8


def test_the_stored_projects_hold_all_that_can_be_stored():
    """If this fails, add the new thing to every_type.py, and run that."""
    documents = [document(path) for path in STORED]
    assert {each["version"] for each in documents} == set(range(1, FORMAT_VERSION + 1))
    objects = [stored for each in documents for stored in each["objects"]]
    assert not set(TYPES) - {stored["type"] for stored in objects}
    assert not {stored["fields"].get("kind") for stored in objects} - {*RECIPES, "average", None}
    assert not set(Role) - {Role.NETWORK, *(stored["fields"].get("role") for stored in objects)}
