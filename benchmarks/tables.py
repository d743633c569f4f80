"""Time reading and writing a 100,000 x 50 table beside numpy.

python benchmarks/tables.py
"""

import io
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from time import process_time

import numpy as np

from nndesk.core.data.tables import read_table, write_csv

ROWS, COLUMNS = 100_000, 50
NAMES = [f"v{column}" for column in range(COLUMNS)]


def best(work, repeats=3):
    times = []
    for _ in range(repeats):
        start = process_time()
        work()
        times.append(process_time() - start)
    return min(times)


def forms(numbers):
    """Yield the same numbers as people save them, starting with the form that numpy reads."""

    def text(values):
        stream = io.StringIO()
        write_csv(stream, NAMES, list(values.T))
        return stream.getvalue()

    plain = text(numbers)
    yield "plain", plain
    yield "UTF-8 header", plain.replace("v0", "T (°C)")
    yield "semicolons, decimal commas", plain.replace(",", ";").replace(".", ",")
    yield "names and classes", "".join(f"s{n},{x},c{n % 3}\n" for n, x in enumerate(plain.split()))
    yield "tabs and CRLF", plain.replace(",", "\t").replace("\n", "\r\n")
    yield "spaces", plain.replace(",", "  ")
    yield "a comma at each line's end", plain.replace("\n", ",\n")
    yield "empty lines", plain.replace("\n", "\n\n")
    yield "all in quotes", '"' + plain.replace(",", '","').replace("\n", '"\n"')[:-1]
    times = ["time", *np.datetime64("2024-01-01T00:00:00") + 60 * np.arange(ROWS)]
    yield "times", "".join(map("{},{}\n".format, times, plain.split()))
    yield "a column of percentages", plain.replace("\n", "%\n")
    chance = np.random.default_rng(1).random(numbers.shape)
    for share in (0.002, 0.1):
        yield f"{share:.1%} blank cells", text(np.where(chance < share, np.nan, numbers))
    yield "1% NA", text(np.where(chance < 0.01, np.inf, numbers)).replace("inf", "NA")


def workbook_times(path, numbers):
    """Return ours and that of pandas with the same parser."""
    import pandas as pd

    pd.DataFrame(numbers, columns=NAMES).to_excel(path, index=False)
    return best(partial(read_table, path)), best(partial(pd.read_excel, path, engine="calamine"))


def main():
    numbers = np.random.default_rng(0).normal(100, 30, (ROWS, COLUMNS)).round(4)
    with tempfile.TemporaryDirectory() as folder:
        path, peer = Path(folder, "table.csv"), None
        for name, text in forms(numbers):
            path.write_bytes(text.encode())
            peer = peer or best(partial(np.loadtxt, path, delimiter=",", skiprows=1))
            ours = best(partial(read_table, path))
            print(f"read, {name}: {ours:.2f} s, {ours / peer:.1f} x np.loadtxt on the plain file")
        ours = best(lambda: write_csv(io.StringIO(), NAMES, list(numbers.T)), 1)
        peer = best(lambda: np.savetxt(io.StringIO(), numbers, "%.17g", ","), 1)
        print(f"write: {ours:.2f} s, {ours / peer:.1f} x np.savetxt")
        if find_spec("pandas"):
            ours, peer = workbook_times(Path(folder, "table.xlsx"), numbers[: ROWS // 5])
            print(f"read, a fifth as xlsx: {ours:.2f} s, {peer / ours:.1f} x as fast as pandas")


if __name__ == "__main__":
    main()
