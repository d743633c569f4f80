"""What the network tabs do to a workspace. Each action is one step of undo."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from nndesk.core.analysis.predictions import answers_by_number, cluster_numbers
from nndesk.core.base.arrays import Matrix
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.model import Model
from nndesk.core.base.params import Settings
from nndesk.core.data.tables.times import as_series
from nndesk.core.data.values import Data
from nndesk.core.network.delays import States
from nndesk.core.network.echo import closeloop, openloop, past_warm_up
from nndesk.core.network.network import Network
from nndesk.core.training.algorithm import Stop
from nndesk.core.training.calls import respond
from nndesk.core.training.checks import fitted_pair
from nndesk.core.training.loop import Run
from nndesk.core.training.plan import revised
from nndesk.core.training.record import Frame, Record
from nndesk.core.workspace.entries import DataEntry, ModelEntry, Role, RunEntry
from nndesk.core.workspace.workspace import Workspace

RESULT_SUFFIXES = {
    Role.OUTPUT: "outputs",
    Role.ERROR: "errors",
    Role.INPUT_STATES: "inputStates",
    Role.LAYER_STATES: "layerStates",
}
Results = dict[Role, Data]


@dataclass(frozen=True)
class Request:
    """The data for one Train, Adapt or Simulate, and the names for what comes out."""

    sources: Mapping[Role, DataEntry]
    names: Mapping[Role, str] = field(default_factory=dict)

    def data(self, role: Role) -> Data | None:
        return self.sources[role].data if role in self.sources else None

    def required(self, role: Role) -> Data:
        if (data := self.data(role)) is None:
            raise NndeskError(f"Choose {role.heading.lower()} first; New and Import add some.")
        return data

    @property
    def initial(self) -> States:
        return States(self.data(Role.INPUT_STATES), self.data(Role.LAYER_STATES))

    def check_names(self, workspace: Workspace) -> None:
        """Refuse names that would overwrite anything but an earlier result of the same kind."""
        if len(set(self.names.values())) < len(self.names):
            raise NndeskError("Each result needs a name of its own.")
        for role, name in self.names.items():
            old = workspace.find(name)
            workspace.check_name(name, old.id if old and old.role is role else "")


def default_names(network_name: str) -> dict[Role, str]:
    return {role: f"{network_name}_{suffix}" for role, suffix in RESULT_SUFFIXES.items()}


def simulated(model: Model, request: Request, answers: Matrix | None = None) -> Results:
    """Return outputs, errors and final states. `answers` stand in for the simulated outputs."""
    p, t = request.required(Role.INPUT), request.data(Role.TARGET)
    p, t = fitted_pair(model, p, t, request.initial)
    if answers_by_number(model, p):
        return {Role.OUTPUT: cluster_numbers(model, p)}
    simulation = respond(model, p, request.initial)
    y = simulation.outputs if answers is None else replace(simulation.outputs, values=answers)
    y = past_warm_up(model, y, request.initial)
    results = {Role.OUTPUT: y}
    if t is not None:
        with np.errstate(invalid="ignore"):
            results[Role.ERROR] = replace(y, values=t.values - y.values)
    final = {Role.INPUT_STATES: simulation.final.inputs, Role.LAYER_STATES: simulation.final.layers}
    return results | {role: data for role, data in final.items() if data is not None}


def store_results(workspace: Workspace, entry: ModelEntry, request: Request, new: Results) -> None:
    workspace.put(f"Simulate {entry.name}", *_result_entries(workspace, request, new))


def store_run(
    workspace: Workspace,
    entry: ModelEntry,
    request: Request,
    run: Run,
    results: Results,
    afresh: bool,
    adapted: bool = False,
) -> None:
    """Give the network its trained weights, add the run to its history, and list the results."""
    answers = results[Role.OUTPUT] if adapted and run.outputs is not None else None
    past = RunEntry(entry.next_run, run.record(), run.p, run.t, request.initial, answers)
    trained = _after(entry, request, run, replace(past, adapted=adapted), run.model, afresh)
    workspace.put(f"Train {entry.name}", trained, *_result_entries(workspace, request, results))


def as_recovered(record: Record) -> Record:
    """Return the record of a run in progress as it would stand after a crash."""
    summary = f"Recovered as it was at epoch {record.num_epochs:,}, when nndesk ended."
    return replace(record, stop=record.stop or Stop.USER.value, summary=record.summary or summary)


def as_if_stopped(
    entry: ModelEntry, request: Request, run: Run, afresh: bool, adapted: bool = False
) -> ModelEntry:
    """Return the entry with what a run has reached so far. The run may go on meanwhile."""
    record = as_recovered(run.record())
    past = RunEntry(entry.next_run, record, run.p, run.t, request.initial, adapted=adapted)
    return _after(entry, request, run, past, record.frames[record.kept_index].model, afresh)


def _after(
    entry: ModelEntry, request: Request, run: Run, past: RunEntry, model: Model, afresh: bool
) -> ModelEntry:
    past = replace(past, start=run.first, given=run.given)
    known = request.sources.get(Role.TARGET)  # a model without targets keeps its known classes
    return replace(
        entry,
        model=model.with_settings(entry.model.settings),
        start=run.first if afresh else entry.untrained,
        runs=(*entry.runs, past),
        inputs=request.sources[Role.INPUT].id,
        targets=known.id if known else entry.targets,
    )


def use_moment(workspace: Workspace, entry: ModelEntry, run: RunEntry, frame: Frame) -> None:
    """Give the network the weights that it had at one moment of a run."""
    model = frame.model.with_settings(entry.model.settings)
    action = f"Use {frame.describe().lower()} of {run.name}"
    workspace.put(action, replace(entry, model=model, start=entry.untrained))


def keep_model(workspace: Workspace, entry: ModelEntry, model: Model, action: str) -> None:
    """Make `model`, settings and all, the network, as if training had led to it."""
    workspace.put(f"{action} for {entry.name}", replace(entry, model=model, start=entry.untrained))


def toggle_loop(workspace: Workspace, entry: ModelEntry) -> None:
    """Close an open NAR or NARX loop, or open a closed one. The weights stay."""
    change, verb = (openloop, "Open") if entry.network.graph.is_closed else (closeloop, "Close")
    start = change(entry.start) if isinstance(entry.start, Network) else None
    workspace.put(
        f"{verb} the loop of {entry.name}", replace(entry, model=change(entry.network), start=start)
    )


def make_sequences(workspace: Workspace, entries: Sequence[DataEntry], in_time: bool) -> None:
    """Take the columns of data as time steps, or as separate samples."""
    changed = (
        replace(e, data=as_series(e.data) if in_time else replace(e.data, lengths=()), source="")
        for e in entries
    )
    workspace.put("Make a sequence" if in_time else "Make samples", *changed)


def forget_run(workspace: Workspace, entry: ModelEntry, run: RunEntry) -> None:
    runs = tuple(other for other in entry.runs if other is not run)
    workspace.put(f"Delete {run.name}", replace(entry, runs=runs))


def change_settings(workspace: Workspace, entry: ModelEntry, changes: Settings) -> None:
    settings = revised(entry.model.settings, changes)
    if settings != entry.model.settings:
        changed = replace(entry, model=entry.model.with_settings(settings))
        workspace.put(f"Set {', '.join(changes)} of {entry.name}", changed)


def restart_from(workspace: Workspace, entry: ModelEntry, model: Model, action: str) -> None:
    """Make `model` the network, and its weights those that Train Afresh starts from."""
    workspace.put(f"{action} of {entry.name}", replace(entry, model=model, start=None))


def set_input_ranges(workspace: Workspace, entry: ModelEntry, model: Model) -> None:
    start = (
        entry.start.with_input_ranges(model.input_ranges)
        if isinstance(entry.start, Network)
        else None
    )
    workspace.put(f"Set the input ranges of {entry.name}", replace(entry, model=model, start=start))


def _result_entries(workspace: Workspace, request: Request, results: Results) -> list[DataEntry]:
    entries = []
    for role, data in results.items():
        name, old = request.names[role], workspace.find(request.names[role])
        if old and old.role is role:
            entries.append(DataEntry(name, role, data, id=old.id))
        else:  # the name may have gone to something else while the run lasted
            entries.append(DataEntry(workspace.free_name(name) if old else name, role, data))
    return entries
