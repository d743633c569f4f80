"""Work that has not reached the workspace yet. Only the copy for after a crash holds it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from nndesk.core.analysis.study.study import Winner
from nndesk.core.base.params import Settings
from nndesk.core.base.storable import storable
from nndesk.core.training.record import Record
from nndesk.core.workspace.entries import ModelEntry
from nndesk.core.workspace.orders import Order

Boxes = Mapping[str, Any]  # what was typed or drawn, by where: texts, `Data`, and tuples of them


@storable("draft")
@dataclass(frozen=True)
class Draft:
    entry: str  # the id of the one whose tab it is in, or a tool's title; empty for the New dialog
    boxes: Boxes


@storable("open_study")
@dataclass(frozen=True)
class OpenStudy:
    """One that runs, whose fits are in a journal; or one whose network is not adopted."""

    network: ModelEntry | None
    order: Order
    winner: Winner | None


@storable("open_race")
@dataclass(frozen=True)
class OpenRace:
    network: ModelEntry
    sources: Mapping[str, str]  # the ids of its data, by role
    limits: Settings
    entrants: Mapping[str, str]  # each with why it could not start, if so
    records: Mapping[str, Record]


Unfinished = Draft | OpenStudy | OpenRace
