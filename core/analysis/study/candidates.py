"""The networks that a study compares, and how a sweep lists them."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

from nndesk.core.base import limits
from nndesk.core.base.decimals import with_points
from nndesk.core.base.errors import NndeskError, suggestion
from nndesk.core.base.model import Model
from nndesk.core.base.params import Param, Settings
from nndesk.core.data.classes import classes_of
from nndesk.core.data.expressions import evaluate_field
from nndesk.core.data.values import Data
from nndesk.core.models.model_type import RECIPES, Examples
from nndesk.core.models.origin import Call, construction
from nndesk.core.training.calls import afresh
from nndesk.core.training.plan import Plan, revised

DEPTH = Param(
    name="depth",
    default=1,
    label="Hidden layers",
    help="How many hidden layers, each of the first one's size.",
    kind=int,
    at_least=0,
    at_most=20,
)
TYPE = Param(name="type", default="newff", label="Network type", help="", kind=str, choices=RECIPES)
_OF_THE_STUDY = ("seed", "split", "test_ratio", "train_ind", "val_ind", "test_ind", "neurons")
FEW_TO_VALIDATE = 50  # rows; a handful of validation rows would stop training almost at random
Sweep = Mapping[str, Any]  # by parameter: its values, or text such as "2:12"


@dataclass(frozen=True, eq=False)
class Candidate:
    kind: str | Model  # a type; or a model whose design stays, and whose settings vary
    keywords: Settings
    varied: Settings  # what sets it apart from the others, by parameter

    @property
    def label(self) -> str:
        named = ", ".join(
            f"{name} {spelt(value) if value != () else 'none'}"
            for name, value in self.varied.items()
        )
        return named or (self.kind if isinstance(self.kind, str) else self.kind.kind)

    @property
    def is_random(self) -> bool:
        """Whether another seed gives another model."""
        if isinstance(self.kind, str):
            return not RECIPES[self.kind].designed
        return not Plan.of(self.kind.settings).algorithm.designs

    def settings(self, p: Data, t: Data) -> Settings:
        """Return its training settings, without building it."""
        if isinstance(self.kind, str):
            return RECIPES[self.kind].split_keywords(Examples(p, t), self.keywords)[1]
        return revised(self.kind.settings, {k: v for k, v in self.keywords.items() if k != "seed"})

    def made(self, p: Data, t: Data, restart: int) -> Call:
        """Return the call that builds it for these rows, with the model as its result."""
        keywords = {**self.keywords, **self._without_test_rows(self.settings(p, t))}
        keywords["seed"] = int(keywords.get("seed", 0)) + restart
        if isinstance(self.kind, str):
            recipe, examples = RECIPES[self.kind], Examples(p, t)
            return construction(recipe, examples, keywords, recipe.build(examples, keywords))
        return Call("afresh", (self.kind, p, t), keywords, afresh(self.kind, p, t, **keywords))

    @staticmethod
    def _without_test_rows(settings: Settings) -> Settings:
        """The folds do the testing. Restarts share their validation rows, so as to compare."""
        division = Plan.of(settings).division.values()
        if "train_ind" in division:
            return {"split": "dividerand", "test_ratio": 0.0, "split_after_weights": False}
        wished = {"test_ratio": 0.0, "split_after_weights": False}
        return {name: value for name, value in wished.items() if division.get(name, value) != value}


def spelt(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{' '.join(map(spelt, value))}]" if len(value) != 1 else spelt(value[0])
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def sweepable(base: Candidate, p: Data, t: Data) -> dict[str, Param]:
    """Return the parameters that a sweep can vary."""
    found: dict[str, Param] = {}
    if isinstance(base.kind, str):
        own = RECIPES[base.kind].params()
        found = {"hidden": own["hidden"], "depth": DEPTH} if has_layers(base.kind) else {}
        found |= {**own, "type": TYPE}
    found |= Plan.of(base.settings(p, t)).params()
    sized = isinstance(base.kind, str) and RECIPES[base.kind].params().get("neurons")
    kept = {"neurons"} if sized and sized.label != "Output neurons" else set()
    return {name: spec for name, spec in found.items() if name not in set(_OF_THE_STUDY) - kept}


def for_few_rows(t: Data, named: Collection[str]) -> Settings:
    """Return how to train if no type was asked for, and `named` holds nothing of another way."""
    bayesian = {"train_fcn": "trainbr", "epochs": 100}
    other_ways = {"type", "train_fcn", "like_matlab", "split", "val_ratio", "max_fail"}
    suits = t.samples < FEW_TO_VALIDATE and not (classes_of(t) or other_ways & {*named})
    return bayesian if suits else {}


def has_layers(kind: str | Model) -> bool:
    """Whether it is a type that takes the sizes of its hidden layers."""
    specs = RECIPES[kind].params() if isinstance(kind, str) else {}
    return "hidden" in specs and specs["hidden"].many


def swept(base: Candidate, sweep: Sweep, p: Data, t: Data) -> list[Candidate]:
    """Return a candidate for each combination of values, all of them checked."""
    specs, axes = sweepable(base, p, t), {}
    for name, given in sweep.items():
        if name not in specs:
            raise NndeskError(f"A sweep cannot vary {name} here; {suggestion(name, specs)}")
        axes[name] = values_of(specs[name], given)
    if (number := prod(map(len, axes.values()))) > limits.CANDIDATES:
        raise NndeskError(f"That makes {number:,} candidates; the limit is {limits.CANDIDATES:,}.")
    found = [_varied(base, dict(zip(axes, row, strict=True))) for row in product(*axes.values())]
    for candidate in found:
        candidate.settings(p, t)
    return found


def _varied(base: Candidate, varied: Settings) -> Candidate:
    keywords = {**base.keywords, **varied}
    kind = keywords.pop("type", base.kind)
    if "type" in varied and not RECIPES[kind].takes_targets:
        raise NndeskError(f"A study needs types that learn from targets, and {kind} does not.")
    if (depth := keywords.pop("depth", None)) is not None:
        hidden = RECIPES[kind].params()["hidden"]
        keywords["hidden"] = hidden.check(keywords.get("hidden", hidden.default))[:1] * depth
    return replace(base, kind=kind, keywords=keywords, varied=varied)


def values_of(spec: Param, given: Any) -> list[Any]:
    """Read the values of one parameter. In text, a list goes in brackets: "5, 10, [5 5]"."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = _typed_values(spec, str(given))
    values: dict[Any, None] = {}
    for value in given:
        if spec.name.endswith("delays") and not isinstance(value, Iterable):
            value = f"{min(spec.default, default=1)}:{value:g}"  # one number is the longest delay
        values[spec.check(value)] = None
        if len(values) > limits.CANDIDATES:
            raise NndeskError(f"A sweep of {spec.name} takes up to {limits.CANDIDATES:,} values.")
    if not values:
        raise NndeskError(f"Give {spec.name} at least one value, such as 2:12 or 5, 10, 20.")
    return list(values)


def _typed_values(spec: Param, text: str) -> Iterator[Any]:
    text = re.sub(r"\s*:\s*", ":", with_points(text) if spec.kind is float else text)
    for item in re.findall(r"\[[^\]]*\]|(?:[^\s,;(]|\([^)]*\))+", text):
        if spec.kind not in (int, float) or (spec.many and item.startswith("[")):
            yield item
        else:
            yield from map(float, evaluate_field(item).values.ravel()[: limits.CANDIDATES + 1])
