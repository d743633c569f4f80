"""What the Simulate tab shows: outputs beside their inputs, with intervals and cautions."""

from dataclasses import replace
from typing import NamedTuple

from nndesk.core.analysis.figures import figures
from nndesk.core.analysis.predictions import (
    beside_inputs,
    cautions_on,
    flag_column,
    labelled_outputs,
    side_by_side,
)
from nndesk.core.analysis.ranges import HEADING, Outside
from nndesk.core.analysis.scene import Scene
from nndesk.core.base.errors import NndeskError
from nndesk.core.data.tables import table_of
from nndesk.core.data.tables.writing import Cells
from nndesk.core.data.values import Data
from nndesk.core.network.recalling import as_steps
from nndesk.core.training.checks import fitted_pair
from nndesk.core.workspace.actions import Request, Results, simulated
from nndesk.core.workspace.entries import ModelEntry, Role
from nndesk.core.workspace.held_out import held_out


class Simulation(NamedTuple):
    results: Results
    table: Data
    scene: Scene
    judgement: str
    cautions: list[str]
    outside: Outside
    method: str  # of the intervals

    def columns(self) -> tuple[list[str], list[Cells]]:
        """Return the header and the columns to export."""
        header, columns = table_of(self.table, "y")
        if self.outside:  # in full, where the table had to be brief
            columns[header.index(HEADING)] = self.outside.flags()
        return header, columns


def simulation(entry: ModelEntry, request: Request, level: float | None) -> Simulation:
    """With a `level`, it has prediction intervals, or else a caution that says why not."""
    network = entry.model
    results = simulated(network, request)
    p, t = fitted_pair(
        network, request.required(Role.INPUT), request.data(Role.TARGET), request.initial
    )
    scene = Scene(network, p, t, initial=as_steps(network, p, request.initial)[1])
    shown = labelled_outputs(network, results[Role.OUTPUT], remarks_first=True)
    if shown.rows > network.output_size:  # probabilities read best without exponents
        shown = replace(shown, values=shown.values.round(4))
    outside, method, columns = Outside.of(network, p), "", []
    cautions = [*cautions_on(network, p, results[Role.OUTPUT]), *filter(None, [outside.remark])]
    if level is not None:
        try:
            intervals = held_out(entry).intervals(level)
            method, columns = str(intervals), [intervals.columns(results[Role.OUTPUT].values)]
        except NndeskError as problem:  # the outputs are of use without them
            cautions.append(str(problem))
    columns += [flag_column(outside)] if outside else []
    table = beside_inputs(side_by_side(shown, *columns), p, network.input_names)
    judgement = figures(scene).headline if t else ""
    return Simulation(results, table, scene, judgement, cautions, outside, method)
