"""Studies of a workspace's networks, and adopting what they find."""

from collections.abc import Collection
from dataclasses import replace
from typing import get_type_hints

import numpy as np

from nndesk.core.analysis.study.candidates import for_few_rows, has_layers
from nndesk.core.analysis.study.study import Winner
from nndesk.core.base.model import Model
from nndesk.core.base.params import Settings
from nndesk.core.data.tables.series import Timing
from nndesk.core.data.values import Data
from nndesk.core.models.feedforward import usual_recipe
from nndesk.core.models.model_type import RECIPES
from nndesk.core.models.origin import Call
from nndesk.core.training.checks import fitted_pair
from nndesk.core.training.plan import Plan
from nndesk.core.workspace.entries import DataEntry, ModelEntry, RunEntry, new_id
from nndesk.core.workspace.workspace import Workspace

# What Find best decides for itself. The rest of a network's design, such as its delays, stays.
_SEARCHED = ("hidden", "transfer", "scaling", "deskew", "like_matlab", "init_fcn", "neurons")


def blueprint(entry: ModelEntry) -> tuple[str | Model, Settings]:
    """Return the type and keywords that make networks like this one.

    One that was edited or imported has no such recipe, and stands for itself.
    """
    origin, model = entry.origin, entry.untrained
    match origin:
        case Call("average", ((Call("train", (Call() as best, *_)), *_),)) if (
            best.function in RECIPES
        ):
            return best.function, best.keywords
    if origin and origin.function in RECIPES and origin.result and len(origin.arguments) == 2:
        built = origin.result
        if getattr(built, "graph", built) is getattr(model, "graph", model) or built is entry.start:
            if RECIPES[origin.function].designed and not Plan.of(model.settings).algorithm.designs:
                return origin.function, origin.keywords  # its settings no longer hold the design
            own = RECIPES[origin.function].params()
            shaping = {name: value for name, value in origin.keywords.items() if name in own}
            return origin.function, {**shaping, **_in_use(model), "seed": model.seed}
    return model, {"seed": model.seed}


def sweep_start(
    entry: ModelEntry | None, p: Data, t: Data, varied: Collection[str]
) -> tuple[str | Model, Settings]:
    """Return the blueprint, less what would not suit the other types or algorithms in `varied`."""
    if entry is None:
        gaps = {"fixunknowns": True} if np.isnan(p.values).any() else {}
        return usual_recipe(t).name, {**for_few_rows(t, varied), **gaps}
    kind, keywords = blueprint(entry)
    plan = Plan.of(entry.model.settings)
    own = set(plan.rule.params()) if {"train_fcn", "learn_fcn"} & set(varied) else set()
    if "train_fcn" in varied:
        own |= {*plan.algorithm.params(), *plan.algorithm.stop_defaults}
    if "type" in varied:
        own = set(keywords) - {"seed", "fixunknowns"}
    elif {"depth", "hidden"} & set(varied) and len(keywords.get("transfer", ())) > 2:
        own.add("transfer")  # it names a function for each layer
    return kind, {name: value for name, value in keywords.items() if name not in own}


def search_start(entry: ModelEntry | None, p: Data, t: Data) -> tuple[str, Settings]:
    """Return the type and keywords for Find best: the network's, if its type has hidden layers."""
    kind, keywords = sweep_start(entry, p, t, ())
    own = RECIPES[kind].params() if isinstance(kind, str) else {}
    if (
        not (isinstance(kind, str) and has_layers(kind) and "transfer" in own)
        or "connections" in own
    ):
        usual, needed = search_start(None, p, t)
        taps = {"delays": keywords["delays"]} if any(keywords.get("delays", ())) else {}
        return "newfftd" if taps else usual, {**needed, **taps}
    kept = {*RECIPES[kind].params(), "class_weights"} - set(_SEARCHED)
    return kind, {name: value for name, value in keywords.items() if name in kept}


def adopt(
    workspace: Workspace,
    winner: Winner,
    inputs: DataEntry,
    targets: DataEntry,
    like: ModelEntry | None,
) -> ModelEntry:
    """Add the chosen network in one step, with its data if that has been deleted or edited."""
    data, named = [], Workspace(workspace.entries)
    for used in (inputs, targets):
        now = workspace.get(used.id)
        if not isinstance(now, DataEntry) or now.data is not used.data:
            now = replace(used, name=named.free_name(used.name), id=new_id())
            named.put("", now)
        data.append(now)
    name = named.free_name(f"{like.name.removesuffix('_best')}_best" if like else "best")
    entry = adopted(winner, name, data[0], data[1], like.model if like else None)
    workspace.put(f"Adopt {name}", *data, entry)
    return entry


def _in_use(model: Model) -> Settings:
    known = Plan.of(model.settings).params()
    return {name: value for name, value in model.settings.items() if name in known}


def adopted(
    winner: Winner, name: str, inputs: DataEntry, targets: DataEntry, like: Model | None = None
) -> ModelEntry:
    """Return the entry of the chosen network, with its run and the study's findings.

    It takes over what `like` knows of its table's time and experiment columns.
    """
    findings, origin, record = winner.findings, winner.origin, winner.record
    noted = {
        k: v for k, v in (like.settings if like else {}).items() if k in get_type_hints(Timing)
    }
    model = findings.model.with_settings({**findings.model.settings, **noted})
    start, runs = None, list[RunEntry]()
    if record and (start := origin.result):
        given = inputs.data, targets.data
        runs = [RunEntry(1, record, *fitted_pair(start, *given), start=start, given=given)]
    elif not record:  # an average; training it afresh must not start from what has seen all rows
        start = model.initialized(model.seed)
    return ModelEntry(
        name, model, inputs.id, targets.id, start, tuple(runs), origin=origin, findings=findings
    )
