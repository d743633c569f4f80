"""Asks for far too much, under a cap on memory, and prints each answer that was no quick refusal.

Run it with a folder for its files.
"""

import os
import resource
import signal
import struct
import sys
import time
import warnings
import zipfile
import zlib
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import zoo

import nndesk.core as nn
from nndesk.core.data.tables import read_table
from nndesk.core.models.model_type import RECIPES
from nndesk.core.network.recalling import reads_series
from nndesk.core.training.algorithm import ALGORITHMS
from nndesk.core.training.plan import Plan

LONG = bool(os.environ.get("NNDESK_LONG"))
MEMORY, SECONDS = 1_000_000_000, 5  # beyond what it starts with; of the processor, for each case
HUGE = 10**8, 10**13
P, T, BITS = zoo.P, zoo.T[:1], zoo.BITS[:4, :12]
EXPRESSIONS = [
    *["1:1e12", "zeros(1e6)", "ones(1e6, 1e6)", "eye(1e6)", "rand(1e5)", "linspace(0, 1, 1e12)"],
    *["repmat(1:10, 1e6, 1e6)", "ones(1e5, 1) * ones(1, 1e5)", "(1:1e5)' + (1:1e5)", "0:1e-12:1"],
    *["ind2vec(1e12)", "a = 1; a(1e12) = 2", "sin(" * 9999 + "1" + ")" * 9999],
]


def _sizes(specs):
    """Yield each whole-number parameter with absurd values."""
    for name, spec in specs.items():
        if spec.kind is int and "seed" not in name:
            yield from ((name, size) for size in HUGE[: 1 + LONG])
            if spec.many:
                yield from ((name, size) for size in ([90_000] * 2, "1:1000000000"))


def _build_and_use(kind, **keywords):
    recipe, build = RECIPES[kind], getattr(nn, kind)
    if not recipe.needs_inputs:
        return build(**keywords)
    usual = zoo.specimen(kind)[0] if kind != "boltzmann" else None
    p, t = (P, zoo.CLASSES if recipe.for_classes else T) if recipe.takes_targets else (BITS, None)
    if usual and reads_series(usual):
        p, t = (nn.sequence(T), None) if kind == "narnet" else (nn.sequence(P), nn.sequence(T))
    net = build(p, t, **keywords)
    return nn.train(net, p, t, epochs=1)


def cases(folder):
    """Yield what is asked, how, and whether it must be refused or may just as well be done."""
    for text in EXPRESSIONS:
        yield text[:40], partial(nn.parse, text), True
    for kind, recipe in ((kind, RECIPES[kind]) for kind in RECIPES):
        with suppress(nn.NndeskError):
            _build_and_use(kind)  # compiling takes its time outside the cap
        for name, size in _sizes(recipe.params()):
            yield f"{kind} {name}={size}", partial(_build_and_use, kind, **{name: size}), False
        if recipe.needs_inputs and (LONG or kind in ("newlind", "newrbe", "newfis", "newanfis")):
            for shape in [(30_000, 4), (2, 30_000)][: 1 + recipe.designed]:
                p = np.sign(np.random.default_rng(0).normal(size=shape))
                p[0] += np.arange(shape[1]) * recipe.takes_targets
                yield f"{kind} on {shape}", partial(getattr(nn, kind), p, p[-1:] > 0), False
    yield from _settings()
    yield from _tools()
    for path in _bombs(folder):
        read = {".nndesk": nn.load, ".mat": nn.load, ".wav": nn.read_wav}.get(
            path.suffix, read_table
        )
        yield path.name, partial(read, path), True


def _settings():
    """A run may be long, since it can be stopped; but it must start, and heed its time limit."""
    kinds = ["newff", "newsom", "madaline", "newrb", "newrbf", "boltzmann"]
    nets = [
        getattr(nn, k)(*(P, np.sign(T - 1)) if RECIPES[k].takes_targets else [BITS]) for k in kinds
    ]
    seen = set()
    for algorithm in ALGORITHMS:
        for net in nets:
            data = (P, np.sign(T - 1)) if net.takes_targets else (BITS,)
            train = partial(nn.train, net, *data, train_fcn=algorithm, epochs=2, time=0.01)
            with suppress(nn.NndeskError):
                specs = Plan.of({**net.settings, "train_fcn": algorithm}).params()
                if fresh := {k: spec for k, spec in specs.items() if (k, spec.help) not in seen}:
                    train()
                seen |= {(name, spec.help) for name, spec in specs.items()}
                for name, size in _sizes(fresh):
                    yield f"{algorithm} {name}={size}", partial(train, **{name: size}), False


def _tools():
    net, series, huge = nn.newff(P, T), nn.sequence(T), HUGE[-1]
    calls = {
        "layer": lambda: nn.set_layer(net, 1, size=10**8),
        "input": lambda: nn.set_input(net, 1, size=10**8),
        "delays": lambda: nn.connect(net, 2, 1, delays=range(1, huge)),
        "hidden": lambda: nn.newff(P, T, hidden=range(1, huge)),
        "indices": lambda: nn.train(net, P, T, split="divideind", train_ind="1:1e12"),
        "classes": lambda: nn.ind2vec([huge]),
        "forecast": lambda: nn.forecast(nn.narnet(series), series, steps=huge),
        "taps": lambda: nn.adaptive_filter(T, T, taps=huge),
        "filter delay": lambda: nn.adaptive_filter(T, delay=huge),
        "samples": lambda: nn.sample(nn.boltzmann(BITS), huge),
        "restarts": lambda: nn.study(P, T, restarts=huge),
        "folds": lambda: nn.study(P, T, folds=huge),
        "sweep": lambda: nn.study(P, T, {"hidden": range(1, huge)}),
        "typed sweep": lambda: nn.study(P, T, {"hidden": "1:1e12"}),
        "long sweep": lambda: nn.study(P, T, {"hidden": "1:1e8"}),
        "cities": lambda: nn.tour(huge),
        "functions": lambda: nn.count_separable(huge),
        "truth table": lambda: nn.truth_table(nn.newp(ranges=[[0, 1]] * 60, neurons=1)),
    }
    return ((name, call, True) for name, call in calls.items())


def _packed(start, piece, times, end=b""):
    """Return raw deflate of a repeated piece, its size and its checksum, packing it only once."""
    packer, crc = zlib.compressobj(9, wbits=-15), zlib.crc32(start)
    head, body = (packer.compress(b) + packer.flush(zlib.Z_FULL_FLUSH) for b in (start, piece))
    packed = head + body * times + packer.compress(end) + packer.flush()
    return packed, len(start) + len(piece) * times + len(end), crc


def _zip(path, members, name, bomb, honest):
    """A zip that is not `honest` gives the bomb's size as 1,000 bytes."""
    packed, size, crc = bomb
    with path.open("wb") as stream, zipfile.ZipFile(stream, "w") as archive:
        for each, content in {**members, name: packed}.items():
            archive.writestr(each, content)
        member = archive.getinfo(name)
        member.compress_type, member.CRC = zipfile.ZIP_DEFLATED, crc
        member.file_size = size if honest else 1000
        stream.seek(member.header_offset)
        stream.write(member.FileHeader(zip64=False))
    return path


def _members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _bombs(folder):
    for suffix in ("nndesk", "xlsx"):
        nn.save(folder / f"plain.{suffix}", {"p": [1, 2]})
    project, book = _members(folder / "plain.nndesk"), _members(folder / "plain.xlsx")
    ods = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
    }
    sheet, xml = "xl/worksheets/sheet1.xml", book["xl/worksheets/sheet1.xml"]
    table = b'<office:document-content><table:table table:name="a"><table:table-row'
    cell = b'<table:table-cell office:value-type="float" office:value="1"'
    end = b"</table:table-row></table:table></office:document-content>"
    for suffix, members, name, start in [
        ("nndesk", project, "project.json", b'["'),
        ("nndesk", project, "numbers.npy", project["numbers.npy"]),
        ("xlsx", book, sheet, b'<worksheet><sheetData><row><c t="inlineStr"><is><t>'),
        (
            "ods",
            ods,
            "content.xml",
            table + b'><table:table-cell office:value-type="string"><text:p>',
        ),
    ]:
        others = {each: content for each, content in members.items() if each != name}
        for honest in (True, False):
            path = folder / f"{Path(name).stem}_{'honest' if honest else 'false'}.{suffix}"
            yield _zip(path, others, name, _packed(start, b"a" * 10**6, 3000), honest)
    with zipfile.ZipFile(folder / "plain.ods", "w") as archive:
        for each, content in (ods | {"content.xml": table + b">" + cell + b"/>" + end}).items():
            archive.writestr(each, content)
    read_table(folder / "plain.ods")  # or the others would be refused for their form
    far = xml.replace(b'r="3"', b'r="1048576"').replace(b'r="A3"', b'r="XFD1048576"')
    repeated = b' table:number-rows-repeated="1000000">%b table:number-columns-repeated="16000"/>'
    for name, members in {
        "far_cell.xlsx": book | {sheet: far},
        "repeated.ods": ods | {"content.xml": table + repeated % cell + end},
    }.items():
        with zipfile.ZipFile(folder / name, "w") as archive:
            for each, content in members.items():
                archive.writestr(each, content)
        yield folder / name

    header = b"MATLAB 5.0 MAT-file".ljust(124) + b"\x00\x01IM"
    for name, side, packs in [("zeros.mat", 19_000, True), ("claims.mat", 40_000, False)]:
        size = 8 * side**2 % 2**32
        array = struct.pack("<4I2I2i2H4s2I", 6, 8, 6, 0, 5, 8, side, side, 1, 1, b"x", 9, size)
        content = struct.pack("<2I", 14, len(array) + size * packs) + array
        if packs:
            packed = b"\x78\xda" + _packed(content, bytes(10**6), size // 10**6)[0]
            content = struct.pack("<2I", 15, len(packed)) + packed
        (folder / name).write_bytes(header + content)
        yield folder / name
    form = struct.pack("<I2H2I2H", 16, 1, 1, 8000, 16_000, 2, 16)
    (folder / "claims.wav").write_bytes(
        b"RIFF\xff\xff\xff\xffWAVEfmt " + form + b"data\xf0\xff\xff\xff"
    )
    yield folder / "claims.wav"


class Slow(BaseException):
    pass


def _too_slow(*_):
    raise Slow


def main(folder):
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGPROF, _too_slow)
    hard = resource.getrlimit(resource.RLIMIT_AS)[1]
    for name, call, is_refused in cases(folder):
        print(
            f"{time.process_time():.1f} s: {name}", file=sys.stderr, flush=True
        )  # should the process die
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + MEMORY, hard))
        try:
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            call()
            if is_refused:
                print(f"{name}: not refused", flush=True)
        except nn.NndeskError as problem:
            print("  ", str(problem)[:150], file=sys.stderr)
            if len(str(problem)) > 600 or "alloc" in str(problem):
                print(f"{name}: unclear, {str(problem)[:100]}", flush=True)
        except (Exception, Slow) as problem:
            print(f"{name}: {problem!r:.150}", flush=True)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            resource.setrlimit(resource.RLIMIT_AS, (hard, hard))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
