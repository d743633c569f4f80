from dataclasses import replace

import nndesk.core as nn
from nndesk.core.network.editing import add_input
from nndesk.core.workspace.entries import ModelEntry, RunEntry
from nndesk.core.workspace.evidence import present_scene


def test_a_run_does_not_speak_for_a_network_that_has_since_got_another_input():
    p, t = nn.Data([[0, 1, 2, 3]]), nn.Data([[0, 1, 4, 9]])
    net, record = nn.train(nn.newff(p, t), p, t, epochs=2)
    entry = ModelEntry("net", net, runs=(RunEntry(1, record, p, t),))
    assert present_scene(entry, ()).record is record
    assert present_scene(replace(entry, model=add_input(net, 1)), ()).record is None
