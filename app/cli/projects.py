"""`nndesk sim` and `nndesk info`, which read a project, a .mat or a fuzzy system."""

import argparse
import re
import sys
from collections.abc import Sequence

import numpy as np

from nndesk.app.cli.printing import print_json, remark
from nndesk.app.cli.series import forecast_columns, refuse_time_options
from nndesk.app.cli.tables import load_table
from nndesk.core.analysis.intervals import Intervals
from nndesk.core.analysis.predictions import (
    answers_by_number,
    cautions_on,
    cluster_numbers,
    labelled_outputs,
)
from nndesk.core.analysis.ranges import HEADING, Outside
from nndesk.core.base.errors import NndeskError, count, listing, suggestion
from nndesk.core.base.model import Model
from nndesk.core.data.alignment import aligned_inputs
from nndesk.core.data.tables import Table, table_of, write_csv
from nndesk.core.data.tables.matching import match_inputs
from nndesk.core.data.tables.series import Timing, arrange
from nndesk.core.data.tables.writing import Cells
from nndesk.core.data.values import Data
from nndesk.core.formats.files import read_entries
from nndesk.core.network.echo import past_warm_up, warm_up_of, with_echo
from nndesk.core.network.recalling import reads_series
from nndesk.core.training.calls import respond
from nndesk.core.workspace.descriptions import as_json, facts, headline
from nndesk.core.workspace.entries import DataEntry, Entry, ModelEntry, Role
from nndesk.core.workspace.held_out import held_out


def simulate(args: argparse.Namespace) -> None:
    entry, table = chosen_network(args, read_entries(args.file, remark)), load_table(args)
    network, timing = entry.model, None
    if args.interval is not None and args.steps is not None:
        raise NndeskError(
            "Intervals are for one step ahead, so --interval does not go with --steps."
        )
    intervals = None if args.interval is None else held_out(entry).intervals(args.interval)
    if reads_series(network):
        timing = Timing.of(table, args.time, args.group, network.settings)
    else:
        refuse_time_options(args)
    if timing and reads_series(network) and args.steps is not None:
        header, columns, remarks = forecast_columns(args, network, table, timing)
        remark(*remarks)
    elif args.future:
        raise NndeskError("--future goes with --steps.")
    else:
        header, columns = _output_columns(network, table, timing, intervals)
    write_csv(sys.stdout, header, columns)


def _output_columns(
    network: Model, table: Table, timing: Timing | None, intervals: Intervals | None
) -> tuple[list[str], list[Cells]]:
    """Return a line for each row of the table, in its order; blank where there is no output."""
    matched = match_inputs(table, network)
    remark(*(re.sub("^Dropped", "No output for", each) for each in matched.remarks))
    p, rows = matched.data, matched.kept
    if timing:
        steps = arrange(table, rows, timing)
        remark(*steps.remarks)
        p, rows = steps.laid(p), steps.rows
    brief = answers_by_number(network, p)
    found = cluster_numbers(network, p) if brief else respond(network, p).outputs
    fed = aligned_inputs(network, with_echo(network, p))
    outside = Outside.of(network, fed)
    remark(*cautions_on(network, fed, found), outside.remark)
    outputs = np.full((found.rows, matched.total), np.nan)
    outputs[:, rows] = past_warm_up(network, found).values
    if warm_up := warm_up_of(network):
        if p.rows < fed.rows:
            remark("The table lacks the series, so the loop starts from rest.")
        remark(f"No output for the first {count(warm_up, 'step')} of a sequence: they start it.")
    shown = Data(outputs, variables=found.variables)
    header, columns = table_of(shown if brief else labelled_outputs(network, shown), "y")
    for each in timing.time_columns(table) if timing else []:
        header.append(each.name)
        columns.append(each.cleaned())
    if outside:
        flags = np.full(matched.total, "", object)
        flags[rows] = outside.flags()
        header.append(HEADING)
        columns.append(flags.tolist())
    if intervals:
        remark(str(intervals))
        names, ends = table_of(intervals.columns(outputs), "y")
        header, columns = header + names, columns + ends
    return header, columns


def chosen_network(args: argparse.Namespace, entries: Sequence[Entry]) -> ModelEntry:
    networks = {e.name: e for e in entries if isinstance(e, ModelEntry)}
    if not networks:
        raise NndeskError(f"{args.file} holds no network.")
    if args.network is None and len(networks) > 1:
        raise NndeskError(f"{args.file} holds {listing(networks)}; choose one with --network.")
    name = args.network or next(iter(networks))
    if name not in networks:
        raise NndeskError(f"{args.file} holds no network {name}; {suggestion(name, networks)}")
    return networks[name]


def info(args: argparse.Namespace) -> None:
    entries = read_entries(args.file, remark)
    if args.json:
        networks = [as_json(entry) for entry in entries if isinstance(entry, ModelEntry)]
        data = [as_json(entry) for entry in entries if isinstance(entry, DataEntry)]
        print_json({"networks": networks, "data": data})
        return
    for role in Role:
        if listed := [entry for entry in entries if entry.role is role]:
            print(role.heading)
        for entry in listed:
            print(f"  {entry.name}: {headline(entry)}")
            for heading, text in facts(entry).items() if isinstance(entry, ModelEntry) else ():
                print(f"    {heading}: {text}")
