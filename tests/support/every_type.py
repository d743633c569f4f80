"""Makes a project that every later version must open, and the outputs that it must give.

`python tests/support/every_type.py` adds a pair of files beside the earlier ones.
"""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import zoo

import nndesk.core as nn
from nndesk.core.base.variables import Variable
from nndesk.core.formats.project import write_project
from nndesk.core.models.model_type import RECIPES, Examples
from nndesk.core.models.origin import construction
from nndesk.core.network.recalling import reads_series
from nndesk.core.training.loop import Run
from nndesk.core.training.plan import Plan, adapting
from nndesk.core.workspace import actions
from nndesk.core.workspace.entries import DataEntry, LessonEntry, ModelEntry, Role
from nndesk.core.workspace.orders import AGREEING, Grouping, Order
from nndesk.core.workspace.unfinished import Draft, OpenRace, OpenStudy
from nndesk.core.workspace.workspace import Workspace

FOLDER = Path(__file__).parents[1] / "cases" / "projects"
PROBES = 6


def _zoo(workspace):
    """Each model `x` has its inputs in `x_p`."""
    machine = nn.boltzmann(zoo.BITS[:3, :8]), zoo.BITS[:3, 40:].T
    for name in [*(name for name in zoo.NAMES if name != "penguins"), "boltzmann"]:
        model, p = machine if name == "boltzmann" else zoo.specimen(name)[:2]
        p = (nn.sequence if reads_series(model) else nn.Data)(p[:PROBES].T)
        inputs = DataEntry(f"{name}_p", Role.INPUT, p)
        workspace.put("Add", inputs, ModelEntry(name, model, inputs.id))


def _worked(workspace, name, kind, sources, adapted=False, **keywords):
    """Build and train a network as the window does."""
    data = {role: DataEntry(f"{name}_{role}", role, each) for role, each in sources.items()}
    p, t = sources[Role.INPUT], sources[Role.TARGET]
    model = RECIPES[kind].build(Examples(p, t), keywords)
    origin = construction(RECIPES[kind], Examples(p, t), keywords, model)
    workspace.put("Add", *data.values(), entry := ModelEntry(name, model, origin=origin))
    request = actions.Request(data, actions.default_names(name))
    plan = adapting(model.settings, 2) if adapted else Plan.of(model.settings)
    run = Run(model, p, t, plan, request.initial, every_epoch=adapted)
    run.advance()
    results = actions.simulated(run.model, request, run.outputs if adapted else None)
    actions.store_run(workspace, entry, request, run, results, False, adapted)


@cache
def entries():
    workspace = Workspace()
    p, t = nn.Data(zoo.P[:, :30]), nn.Data(zoo.T[:1, :30])
    named = replace(p, variables=tuple(map(Variable, zoo.AWKWARD_NAMES[-3:])))
    _worked(workspace, "trained", "newff", {Role.INPUT: named, Role.TARGET: t}, hidden=2, epochs=3)
    series = {Role.INPUT: nn.sequence(zoo.P[:1, :9]), Role.TARGET: nn.sequence(zoo.T[:1, :9])}
    states = {Role.INPUT_STATES: nn.parse("{0.5 -1}")}
    _worked(workspace, "adapted", "newlin", series | states, True, delays=[0, 2])
    _worked(workspace, "looped", "newelm", series, hidden=2, epochs=2)

    settings = {"folds": 3, "restarts": 2, "epochs": 2, "workers": 1}
    found = nn.study(p, t, {"hidden": [1, 2]}, **settings)
    inputs = DataEntry("studied_p", Role.INPUT, p)
    best = nn.optimise(found, p, t, maximise=1, level=0.8)
    studied = ModelEntry("studied", found.model, inputs.id, findings=found, optimum=best)
    workspace.put("Add", inputs, studied)

    odd = nn.Data([[np.nan, np.inf, -0.0, 5e-324]], labels=("a", "é", "", "温"))
    cells = nn.parse(typed := "{[1;2] [3;4]; 5 6}")
    workspace.put(
        "Add", DataEntry("odd", Role.ERROR, odd), DataEntry("cells", Role.INPUT, cells, typed)
    )
    lesson = LessonEntry("Lab 1", "Press **Train**.", (studied.id,), "Train", ("errors",))
    workspace.put("Add", lesson)
    _zoo(workspace)
    return workspace.contents


@cache
def unfinished():
    """Return what a copy for after a crash holds beside the entries."""
    named = {entry.name: entry for entry in entries()}
    network, data = named["trained"], (named["trained_input"], named["trained_target"])
    settings = {"folds": 3, "restarts": 1, "epochs": 2, "workers": 1}
    order = Order(*data, "newff", settings, Grouping(AGREEING, (0, 1)), {"hidden": "1, 2"})
    (study := order.prepare()).run()
    records = {"trainlm": network.runs[0].record}
    return (
        Draft(data[0].id, {"text": "[1 2", "seed": 0}),
        OpenStudy(network, order, study.winner()),
        OpenRace(network, {"input": data[0].id}, {"epochs": 3}, {"trainlm": ""}, records),
    )


def outputs(entries):
    """Return what each model gives for the inputs that it is linked to."""
    data = {entry.id: entry.data for entry in entries if isinstance(entry, DataEntry)}
    models = (entry for entry in entries if isinstance(entry, ModelEntry))
    return {e.name: np.asarray(nn.sim(e.model, data[e.inputs])) for e in models}


if __name__ == "__main__":
    earlier = len(list(FOLDER.glob("*.nndesk")))
    path, made = FOLDER / f"project{earlier + 1}.nndesk", entries()
    write_project(path, made, unfinished=unfinished())
    lines = (f'"{name}": {json.dumps(y.tolist())}' for name, y in outputs(made).items())
    path.with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
