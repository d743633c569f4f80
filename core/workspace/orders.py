"""A study as its form asks for it, in values that can be stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from nndesk.core.analysis.study.calls import Groups, searching, sweeping
from nndesk.core.analysis.study.study import Study
from nndesk.core.base.model import Model
from nndesk.core.base.params import Settings
from nndesk.core.base.storable import storable
from nndesk.core.data.values import Data
from nndesk.core.training.checks import paired
from nndesk.core.workspace.entries import DataEntry, new_id

LABELS, AGREEING = "labels", "agreeing"


@storable("grouping")
@dataclass(frozen=True, eq=False)
class Grouping:
    """Which samples are held out together."""

    source: str = ""  # LABELS, AGREEING, or the id of `other`
    rows: tuple[int, ...] = ()  # of the inputs, in which the samples of a group agree
    other: Data | None = None
    sentence: str = ""  # for the method

    def labels(self, p: Data) -> Groups:
        if self.source == LABELS:
            return p.labels
        if self.source == AGREEING:
            return p.values[list(self.rows)]
        return self.other.values if self.other else None


@storable("order")
@dataclass(frozen=True, eq=False)
class Order:
    inputs: DataEntry
    targets: DataEntry
    kind: str | Model
    settings: Settings
    grouping: Grouping
    sweep: Mapping[str, str] | None = None  # the typed values of each parameter; None: Find best
    id: str = field(default_factory=new_id)

    def prepare(self) -> Study:
        """Check it and lay the folds out, which is work for a thread."""
        p = self.inputs.data
        t, groups = paired(p, self.targets.data), self.grouping.labels(p)
        if self.sweep is None:
            return searching(p, t, str(self.kind), groups, self.settings)
        return sweeping(p, t, self.sweep, self.kind, groups, self.settings)
