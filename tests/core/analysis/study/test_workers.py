import os
import subprocess
import sys

import pytest

KILLED = """
import os, pathlib, sys
import nndesk.core as nn
from nndesk.core.analysis.study import workers
from nndesk.core.analysis.study.workers import _pool

workers.LARGE, folder = 0, pathlib.Path(sys.argv[1])
parcel = workers._Parcel(nn.Data([1, 2]), folder / "p.npy")
_pool(1).submit(workers._sent_fits, [], [parcel] * 2, folder / "stop").result()
print(_pool(1).submit(os.getpid).result(), flush=True)
os._exit(0)
"""


@pytest.mark.skipif(os.name != "posix", reason="only POSIX gives an orphan another parent")
def test_workers_end_with_a_parent_that_had_no_time_to_end_them(tmp_path):
    # They share its output, which so stays open for as long as any of them lives.
    (folder := tmp_path / "study").mkdir()
    ended = subprocess.run([sys.executable, "-c", KILLED, folder], capture_output=True, timeout=60)
    assert int(ended.stdout) != os.getpid()
    assert not folder.exists(), "they clear away the copy of the data"
