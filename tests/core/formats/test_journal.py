import os

import numpy as np
import pytest

from nndesk.core.analysis.study.fits import Fitted
from nndesk.core.formats import journal
from nndesk.core.formats.journal import Journal, read_journal

OUTPUTS = np.asfortranarray([[0.1, np.nan, 5e-324], [1 / 3, -0.0, 1e300]])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.fits"


def test_fits_come_back_bit_for_bit_and_are_written_once(path):
    fits, kept = {"a": Fitted(0.5, 1 / 3, 7, OUTPUTS, validated=True)}, Journal(path)
    kept.keep({"study": fits})
    inode, start = path.stat().st_ino, path.read_bytes()
    fits["b"] = Fitted(0.1, problem='It said "no".\n')
    kept.keep({"study": fits})
    assert path.stat().st_ino == inode and path.read_bytes().count(start) == 1
    a, b = read_journal(path)["study"].values()
    assert a.outputs.tobytes() == OUTPUTS.tobytes() and a.outputs.shape == (2, 3)
    assert (a.own_error, a.weights, a.validated) == (1 / 3, 7, True)
    assert vars(b) == vars(fits["b"])
    kept.keep({"other": fits})
    assert list(read_journal(path)) == ["other"]


def test_a_kill_at_any_byte_leaves_the_lines_before_it(path):
    Journal(path).keep({"study": {key: Fitted(1.0, outputs=OUTPUTS) for key in "ab"}})
    whole = path.read_bytes()
    for end in range(len(whole)):
        path.write_bytes(whole[:end] + bytes(end % 2))
        assert len(read_journal(path).get("study", ())) >= whole[:end].count(b"\n")


def test_it_is_whole_again_after_a_full_disk(path, monkeypatch):
    fits, kept = {"a": Fitted(1.0)}, Journal(path)
    kept.keep({"study": fits})
    fits["b"] = Fitted(2.0)

    def full(descriptor):
        os.ftruncate(descriptor, path.stat().st_size - 9)
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(os, "fsync", full)
        kept.keep({"study": fits})
    kept.keep({"study": fits})
    assert list(read_journal(path)["study"]) == ["a", "b"]


def test_another_version_makes_its_own_fits(path, monkeypatch):
    Journal(path).keep({"study": {"a": Fitted(1.0)}})
    monkeypatch.setattr(journal, "VERSION", "99")
    assert read_journal(path) == {}
