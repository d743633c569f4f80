import nndesk.core as nn
from nndesk.core.analysis.recall import probes_of
from nndesk.core.analysis.scene import Scene
from nndesk.core.network.delays import States


def test_start_states_are_probes_only_if_they_fit():
    net = nn.newhop(patterns := [[1, -1], [1, 1], [-1, 1]])
    for typed, expected in [("{[1;0;1]}", [[1], [0], [1]]), ("{[1;0]}", patterns)]:
        scene = Scene(net, initial=States(None, nn.parse(typed)))
        assert probes_of(scene).values.tolist() == expected
