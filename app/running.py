"""Runs a subcommand, or else the window, and turns its problems into exit codes."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from functools import partial

from nndesk.app.cli.parser import parse_arguments
from nndesk.app.cli.printing import remark
from nndesk.core.base.compiled import COMPILING, compile_began
from nndesk.core.base.errors import NndeskError
from nndesk.core.workspace.entries import Entry, ModelEntry

BAD_INPUT = 2
INTERRUPTED = 130


def _plots_of(entry: ModelEntry, entries: Sequence[Entry]) -> dict[str, str]:
    """A report's plots are all that a command needs Qt for."""
    from nndesk.app.panels.offscreen import plots_of

    return plots_of(entry, entries)


def _carry_out(args: Namespace) -> None:
    args.plots_of = _plots_of
    unsubscribe = compile_began.subscribe(partial(remark, COMPILING))
    try:
        args.command(args)
    finally:
        unsubscribe()
    sys.stdout.flush()


def run(arguments: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    try:
        args = parse_arguments(arguments)
        if args.command is None:
            from nndesk.app.manager.launch import launch

            return launch(args.file)
        _carry_out(args)
    except NndeskError as problem:
        print(f"nndesk: {problem}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("nndesk: There is not enough memory for this.", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # a reader such as `head` has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
