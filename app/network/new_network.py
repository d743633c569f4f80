"""The Network tab of "Create Network or Data"."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QWidget

from nndesk.app.network.data_choice import DataChoice
from nndesk.app.network.diagram import Diagram, Drawable
from nndesk.app.network.layers_editor import LayersEditor
from nndesk.app.widgets.basics import STRETCH, Message, button, column, label, row, styled
from nndesk.app.widgets.choice import Choice
from nndesk.app.widgets.forms import ParamForm, add_row, form_layout, scrolling
from nndesk.app.widgets.keys import took_enter
from nndesk.app.widgets.tasks import TaskRunner
from nndesk.core.base.errors import NndeskError, count
from nndesk.core.base.model import Model
from nndesk.core.base.params import Settings
from nndesk.core.data.expressions import evaluate
from nndesk.core.data.values import Data
from nndesk.core.models.anfis import Sizes
from nndesk.core.models.feedforward import usual_recipe
from nndesk.core.models.model_type import RECIPES, Examples, ModelType, Remediable
from nndesk.core.models.origin import construction
from nndesk.core.models.recipe import Recipe
from nndesk.core.network.echo import warm_up_of
from nndesk.core.network.fuzzy.system import FuzzySystem
from nndesk.core.network.network import Network
from nndesk.core.network.standalone import Standalone
from nndesk.core.training.cautions import remarks_on
from nndesk.core.training.checks import transpositions
from nndesk.core.training.plan import Plan, objection_to
from nndesk.core.workspace.actions import make_sequences
from nndesk.core.workspace.entries import DataEntry, ModelEntry, Role
from nndesk.core.workspace.measurements import Measurements, measurements
from nndesk.core.workspace.workspace import Workspace

_FITTED = ("scaling", "maxfrac", "fixunknowns")  # these need data


def _attempt(job: Callable[[], Model]) -> Model | Remediable:
    """A task that fails gives only its message, which would lose the remedy."""
    try:
        return job()
    except Remediable as problem:
        return problem


class NewNetworkPage(QWidget):
    """A type, its data and its parameters, beside a diagram of what they would build."""

    created = Signal(str)

    def __init__(self, workspace: Workspace, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._workspace, self._tasks = workspace, TaskRunner(self)
        self._keywords: dict[str, Any] = {}
        self._remedy: Settings = {}
        self._type_chosen = False
        self._network: Model | None = None

        self.name_edit = QLineEdit(workspace.free_name("network", numbered=True))
        self.name_message = Message()
        self.type = Choice()
        self.type.offer(RECIPES)
        self.inputs = DataChoice(workspace, Role.INPUT, "(input ranges only)")
        self.targets = DataChoice(workspace, Role.TARGET, "(none)")
        self.all_columns = QCheckBox()
        self.all_columns.setChecked(True)
        self.all_columns.setToolTip("This type learns from all the measurements, without targets.")
        self._whole: Measurements | None = None
        self.ranges = QLineEdit("[-1 1; -1 1]")
        self.ranges.setToolTip("A row [lowest highest] for each input, or minmax(p)")
        self.layers = LayersEditor()
        self.form = ParamForm(self._set)
        self.about = label(look="muted", wrap=True)
        self.diagram, self._facts = Diagram(), Message()
        self._facts.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._facts.setContentsMargins(0, 10, 0, 0)
        self.message = Message()
        self.transpose_buttons = {
            which: button(f"Transpose the {which}", partial(self._transpose, which))
            for which in ("targets", "inputs", "inputs and targets")
        }
        self.sequence_button = button("Treat the Data as a Sequence", self._make_sequences)
        self.remedy_button = button("", self._take_remedy)
        self.defaults_button = button("Restore Defaults", self._restore_defaults)
        self.create_button = button("Create", self.create_network, "primary")
        self.buttons = row(self.defaults_button, STRETCH, self.create_button)
        self._lay_out()

        self.name_edit.textChanged.connect(self._check_name)
        self.type.activated.connect(self._choose_type)
        self.all_columns.clicked.connect(self._refresh)
        self.ranges.textEdited.connect(self._refresh)
        self.inputs.changed.connect(self._follow_data)
        self.targets.changed.connect(self._follow_data)
        self._follow_data()
        self._restore_defaults()
        self.layers.changed.connect(self._refresh)

    def _lay_out(self) -> None:
        self._top = form_layout()
        add_row(self._top, "Name", self.name_edit)
        self._top.addRow(self.name_message)
        add_row(self._top, "Network Type", self.type)
        add_row(self._top, "Input data", self.inputs)
        add_row(self._top, "Input ranges", self.ranges)
        add_row(self._top, "Target data", self.targets)
        self._top.addRow(self.all_columns)
        left = column(self._top, self.layers, self.form, STRETCH, spacing=5)
        left.setContentsMargins(0, 0, 8, 0)
        settings = scrolling(left)
        settings.setFixedWidth(450)
        card = styled(QFrame(), "card")
        card.setLayout(inside := column(self.about, self.diagram, self._facts, margin=10))
        inside.setStretchFactor(self.diagram, 1)
        inside.setStretchFactor(self._facts, 1)
        fixes = *self.transpose_buttons.values(), self.sequence_button, self.remedy_button
        right = column(card, self.message, *fixes, spacing=6)
        right.setStretchFactor(card, 1)
        self.setLayout(column(row(settings, right), self.buttons, margin=12))

    @property
    def help(self) -> str:
        return self._recipe.name

    @property
    def _recipe(self) -> type[ModelType]:
        return RECIPES[self.type.currentData()]

    @property
    def _layered(self) -> bool:
        return {"hidden", "transfer"} <= self._recipe.params().keys()

    @property
    def _targets_set_the_size(self) -> bool:
        recipe = self._recipe
        return bool(self.targets.entry) and issubclass(recipe, Recipe) and recipe.sized_by_targets()

    @property
    def _sources(self) -> tuple[DataEntry | None, DataEntry | None]:
        if self._whole and self.all_columns.isChecked():
            return self._whole.inputs, self._whole.classes
        return self.inputs.entry, self.targets.entry

    @property
    def _examples(self) -> Examples:
        p, t = (each.data if each else None for each in self._sources)
        return Examples(p, t)

    def use(self, entries: tuple[DataEntry, ...]) -> None:
        """Offer a network for data that has just been imported."""
        self._type_chosen = False
        self.all_columns.setChecked(True)
        self.targets.pick("")  # those of an earlier table do not belong to these rows
        for entry in entries:
            (self.inputs if entry.role is Role.INPUT else self.targets).pick(entry.id)
        stem = entries[0].name.rpartition("_")[0] or entries[0].name
        self.name_edit.setText(self._workspace.free_name(f"{stem}_net"))
        self.create_button.setFocus()
        self._follow_data()

    def create_network(self) -> None:
        self._check_name()
        if not self.form.commit() or self.name_message.is_error:
            return
        if self._layered and self.layers.has_mistake:
            return
        with self.message.catching():
            network = self._network if self._network and not self._tasks.busy else self._job()()
            ids = (each.id if each else "" for each in self._sources)
            name, origin = (
                self.name_edit.text().strip(),
                construction(self._recipe, *self._arguments(), network),
            )
            entry = ModelEntry(name, network, next(ids), next(ids), origin=origin)
            new = [each for each in self._sources if each and not self._workspace.get(each.id)]
            self._workspace.put(f"Create {entry.name}", *new, entry)
            self.name_edit.setText(self._workspace.free_name("network", numbered=True))
            self.created.emit(entry.id)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not took_enter(self, event, self.form, self.create_network):
            super().keyPressEvent(event)

    def _check_name(self) -> None:
        with self.name_message.catching():
            self._workspace.check_name(self.name_edit.text().strip())

    def _follow_data(self) -> None:
        usual = usual_recipe(self._data(self.targets)).name
        if not self._type_chosen and self.type.currentData() != usual:
            self.type.choose(usual)
            self._restore_defaults()
        self._refresh()

    def _choose_type(self) -> None:
        self._type_chosen = True
        self._restore_defaults(keep=("seed", "like_matlab"))  # first: each pick shows the form
        if not self._recipe.needs_inputs:
            self.inputs.pick("")
            self.targets.pick("")
        p, t = self._data(self.inputs), self._data(self.targets)
        if (
            p
            and t
            and not self._recipe.takes_targets
            and p.samples != t.samples
            and p.rows != t.rows
        ):
            self.targets.pick("")  # neither the classes of these inputs nor patterns for them

    def _restore_defaults(self, keep: tuple[str, ...] = ()) -> None:
        self._keywords = {name: value for name, value in self._keywords.items() if name in keep}
        if self._layered:
            self.layers.reset(self._recipe.params()["hidden"].default)
        self._refresh()

    def _set(self, name: str, value: Any) -> None:
        keywords = {**self._keywords, name: value}
        self._recipe.split_keywords(Examples(), keywords)  # refuses a bad setting
        self._keywords = keywords
        self._refresh()

    @staticmethod
    def _data(choice: DataChoice) -> Data | None:
        return choice.entry.data if choice.entry else None

    def _job(self) -> Callable[[], Model]:
        """Return the function that builds the network as it is set now."""
        return partial(self._recipe.build, *self._arguments())

    def _arguments(self) -> tuple[Examples, Settings]:
        p, t = self._examples.p, self._examples.t
        keywords = dict(self._keywords)
        if self._layered:
            keywords |= self.layers.keywords(with_targets=t is not None)
        elif self._targets_set_the_size:
            keywords.pop("neurons", None)
        ranges = (
            None
            if p or not self._recipe.needs_inputs
            else evaluate(self.ranges.text(), self._workspace.variables())
        )
        return Examples(p, t, ranges), keywords

    def _refresh(self) -> None:
        p, t = self._data(self.inputs), self._data(self.targets)
        self._offer_all_columns()
        from_ranges = self._recipe.needs_inputs and not self._recipe.designed
        self._top.setRowVisible(self.ranges, p is None and from_ranges)
        self.layers.setVisible(self._layered)
        self.layers.suggest(self._workspace.own_transfers())
        self.about.setText(f"{self._recipe.__doc__}\n{self._recipe.formula}")
        fixes = transpositions(p, t) if p and t else {}
        for which, fix in self.transpose_buttons.items():
            fix.setVisible(which in fixes)
        self._network = None
        self.sequence_button.hide()
        self.remedy_button.hide()
        self._show_form()
        try:
            self._tasks.start(
                partial(_attempt, self._job()), self._show_outcome, self._show_problem
            )
        except NndeskError as problem:
            self._tasks.cancel()
            self._show_problem(problem)

    def _offer_all_columns(self) -> None:
        p, t = self.inputs.entry, self.targets.entry
        suits = not self._recipe.takes_targets
        self._whole = measurements(self._workspace, p, t) if p and suits else None
        if self._whole:
            self.all_columns.setText(self._whole.change.replace("&", "&&"))
        self._top.setRowVisible(self.all_columns, self._whole is not None)

    def _show_form(self) -> None:
        examples = self._examples
        recipe, settings = self._recipe.split_keywords(examples, self._keywords)
        plan, own = Plan.of(settings), dict(recipe.params())
        for name in ("hidden", "transfer", "neurons") if self._layered else recipe.unused:
            del own[name]
        if self._targets_set_the_size:
            own.pop("neurons", None)
        if examples.p is None:
            own = {name: spec for name, spec in own.items() if name not in _FITTED}
        if recipe.values().get("scaling") != "processpca":
            own.pop("maxfrac", None)
        offered = {name: replace(plan.params()[name], rare=False) for name in recipe.offered}
        params = offered | own
        last = {
            name: params.pop(name) for name in ("scaling", "seed", "like_matlab") if name in own
        }
        objection = partial(objection_to, self._network) if self._network else None
        self.form.show_params(params | last, plan.values() | recipe.values(), objection)

    def _show_outcome(self, outcome: Model | Remediable) -> None:
        if isinstance(outcome, Remediable):
            self._show_problem(outcome)
            self._remedy = outcome.keywords
            self.remedy_button.setText(outcome.action)
            self.remedy_button.show()
        else:
            self._show_network(outcome)

    def _show_network(self, network: Model) -> None:
        self._network, t = network, self._data(self.targets)
        if t and warm_up_of(network) and t.rows != network.output_size:
            t = None  # a NAR network's series is its inputs
        self._show_form()
        self.diagram.show_network(network if isinstance(network, Drawable) else None)
        self.diagram.setVisible(isinstance(network, Drawable))
        facts = network.facts() if isinstance(network, Standalone) else {}
        self._facts.say("\n\n".join(f"{heading}: {text}" for heading, text in facts.items()), "")
        if isinstance(network, Network):
            graph = network.graph
            self.layers.show_output(graph.layers[-1].size, graph.layers[-1].transfer)
            self.sequence_button.setVisible(bool(t and graph.has_delays and not t.is_sequence))
        warnings = remarks_on(network, t, t.samples if t else 0)
        sizes = [count(data.samples, "sample")] if (data := t or self._examples.p) else []
        sizes += [count(len(network.input_ranges), "input")]
        fuzzy = Sizes.of(network) if isinstance(network, FuzzySystem) else None
        if network.output_size:  # or training will add them
            weights = fuzzy or count(len(network.weights), "weight")
            sizes += [count(network.output_size, "output"), str(weights)]
        if fuzzy and t and fuzzy.linear > t.values.size:
            warnings.append("That is more than the samples can settle: try fewer rules.")
        self.message.say(
            " ".join([", ".join(sizes) + ".", *warnings]), "warning" if warnings else "muted"
        )

    def _show_problem(self, problem: object) -> None:
        self.diagram.show_network(None)
        self._facts.say()
        self.message.complain(problem)

    def _take_remedy(self) -> None:
        self._keywords |= self._remedy
        self._refresh()

    def _make_sequences(self) -> None:
        entries = [choice.entry for choice in (self.inputs, self.targets) if choice.entry]
        make_sequences(self._workspace, entries, in_time=True)

    def _transpose(self, which: str) -> None:
        choices = [
            c for name, c in [("inputs", self.inputs), ("targets", self.targets)] if name in which
        ]
        entries = [choice.entry for choice in choices if choice.entry]
        turned = (replace(entry, data=Data(entry.data.values.T), source="") for entry in entries)
        self._workspace.put(f"Transpose the {which}", *turned)
