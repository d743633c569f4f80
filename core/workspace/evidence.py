"""What a project knows of a model's present weights: the runs behind them, and their data."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from nndesk.core.analysis.scene import Scene
from nndesk.core.base.errors import NndeskError
from nndesk.core.base.model import Model
from nndesk.core.training.checks import fitted_pair
from nndesk.core.training.record import Frame, Record
from nndesk.core.workspace.entries import DataEntry, Entry, ModelEntry, RunEntry
from nndesk.core.workspace.lineage import ancestry


def runs_behind(entry: ModelEntry) -> list[RunEntry]:
    """Return the runs that led to the present weights, earliest first."""
    runs: list[RunEntry] = []
    for run in ancestry(entry):
        # A design that was merely repeated owes nothing to the one before.
        if not runs or runs[0].record.num_epochs or runs[0].record.settings != run.record.settings:
            runs.insert(0, run)
    runs = runs or list(filter(None, [entry.standing_run]))  # it may have kept epoch 0
    return [run for run in runs if _ends(run.record.frames[0].model) == _ends(entry.model)]


def _ends(model: Model) -> tuple[int, int]:
    """An input or an output can be added without a change of weights."""
    return len(model.input_ranges), model.output_size


def frame_with(record: Record, model: Model) -> Frame | None:
    """Return the moment at which a run had the model's weights: the one that it kept, if so."""
    frames = record.frames[record.kept_index], *reversed(record.frames)
    return next((f for f in frames if np.array_equal(f.model.weights, model.weights)), None)


def present_scene(entry: ModelEntry, entries: Sequence[Entry]) -> Scene:
    """Return the model on the data of the run that made it, or else on the data that it was given.

    Without such a run the samples are undivided, as nothing says which of them it has seen.
    """
    model = entry.model
    data = {each.id: each.data for each in entries if isinstance(each, DataEntry)}
    p, t = data.get(entry.inputs), data.get(entry.targets)
    scene, runs = Scene(model), runs_behind(entry)
    if runs and runs[-1].p.samples:  # an imported record may have come without its data
        run = runs[-1]
        pair = fitted_pair(model, run.p, run.t, run.initial)
        scene = Scene(model, *pair, run.record.split, run.initial, name=run.name)
        if run is entry.standing_run and run.answers:
            scene = replace(scene, answers=run.answers.values)
    elif found := entry.standing_findings:
        scene = Scene(model, found.p, found.t)
    elif p:
        with suppress(NndeskError):  # the data has since been edited, and no longer suits it
            scene = Scene(model, *fitted_pair(model, p, t))
    if runs:
        scene = replace(scene, record=runs[-1].record, frame=frame_with(runs[-1].record, model))
    labelled = t and scene.p and t.samples == scene.p.samples and not model.takes_targets
    return replace(scene, classes=t) if labelled else scene
