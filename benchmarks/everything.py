"""Every network type, algorithm, panel, importer and exporter, in every way, at three sizes.

    xvfb-run -s '-screen 0 1366x768x24' python benchmarks/everything.py [WORD ...]

Words choose rows, such as `panel` or `newsom`. Times are in ms, after a rehearsal at the largest
size, which loads libraries and compiled loops. Commands run in this process, except in the column
"process": the slowest of them on the small input, as a whole, with the default number of epochs.
Other runs take ten. The window's cells give the time and then the longest stall.

Marks: `growth` is over twice what the job needs, from the usual size to ten times that;
`stall` is 100 ms or more; `start` is a process of a second or more.
"""

import argparse
import io
import os
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path

from jobs import KINDS
from specimens import SIZES
from stopwatch import Timing, opened_window, watch

import nndesk.core as nn
from nndesk.app.main import main

WIDTHS = {"python": 7, "command": 7, "process": 8, "window": 10}
NOTICEABLE = 0.05  # seconds; growth below it is noise
LONGEST_STALL, LONGEST_START = 0.1, 1.0


def quickest(call, clock):
    """Repeat what is quick, since that is where noise tells."""
    times = []
    while len(times) < 3 and sum(times) < NOTICEABLE:
        start = clock()
        call()
        times.append(clock() - start)
    return Timing(min(times))


def run_commands(commands):
    for arguments in commands:
        with redirect_stdout(io.StringIO()), redirect_stderr(said := io.StringIO()):
            if main([str(each) for each in arguments]):
                raise nn.NndeskError(said.getvalue().splitlines()[-1])


def as_process(arguments, clock):
    def now():
        return sum(os.times()[2:4]) if clock is time.process_time else clock()

    start = now()
    command = [sys.executable, "-m", "nndesk.app", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    return Timing(now() - start)


def measure(job, way, window, clock):
    if way == "python":
        return quickest(job.python(), clock)
    if way == "window":
        window.new_project()
        actions = job.clicks(window)
        watch(window)
        return watch(window, *actions, clock=clock)
    if not (commands := job.commands() if way == "command" else job.processes()):
        return None
    if way == "command":
        return quickest(partial(run_commands, commands), clock)
    return max(as_process(each, clock) for each in commands)


def row_of(jobs, ways, window, clock):
    """Return the cells and the marks of one job at the three sizes."""
    cells, marks = [], set()
    jobs[2].python()()
    for way in ways:
        if way == "command":
            run_commands(jobs[0].commands())
        times = [measure(job, way, window, clock) for job in jobs[: 1 if way == "process" else 3]]
        for each in times:
            text = f"{1e3 * each.seconds:.{each.seconds < 0.00995:d}f}" if each else "-"
            cells.append(f"{text}{f'/{1e3 * each.stall:.0f}' if way == 'window' else ''}")
            cells[-1] = cells[-1].rjust(WIDTHS[way])
        if not times[0]:
            continue
        if way == "process":
            marks |= {"start"} if times[0].seconds >= LONGEST_START else set()
        elif times[2].seconds > max(2 * 10 ** jobs[1].power * times[1].seconds, NOTICEABLE):
            marks.add("growth")
        marks |= {"stall"} if max(each.stall for each in times) >= LONGEST_STALL else set()
    return "".join(cells) + "  " + " ".join(sorted(marks))


def table(args, window, folder):
    ways = [way for way in WIDTHS if way in args.ways]
    clock = time.process_time if args.cpu else time.perf_counter
    spans = {way: 1 if way == "process" else 3 for way in ways}
    print(" " * 42 + "".join(way.rjust(WIDTHS[way] * spans[way]) for way in ways))
    sizes = (f"{size:>{WIDTHS[way]},}" for way in ways for size in SIZES[: spans[way]])
    print("samples".rjust(42) + "".join(sizes))
    failures = 0
    for kind, make in KINDS.items():
        for name in make.names:
            if args.words and not any(
                word in (kind, name, name.partition(",")[0]) for word in args.words
            ):
                continue
            jobs = [make(name, size, folder, args.seed) for size in SIZES]
            try:
                text = row_of(jobs, ways, window, clock)
                name += f" ({jobs[0].subject})" if hasattr(jobs[0], "subject") else ""
            except nn.NndeskError as problem:
                text, failures = f"  failed: {problem}", failures + 1
            print(f"{kind} {name}"[:42].ljust(42) + text.rstrip(), flush=True)
    return failures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--ways", nargs="+", choices=WIDTHS, default=list(WIDTHS))
    parser.add_argument("--seed", type=int, default=2027, help="another gives other data")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    arguments, began = parser.parse_args(), time.perf_counter()
    warnings.simplefilter("ignore")
    with opened_window() as manager, tempfile.TemporaryDirectory() as scratch:
        failed = table(arguments, manager, Path(scratch))
    print(f"{time.perf_counter() - began:.0f} s in all")
    sys.exit(bool(failed))
