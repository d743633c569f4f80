import csv
import io
import json
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import nndesk.core as nn
from nndesk.app.main import main

STRENGTH = "Compressive strength (MPa)"


@pytest.fixture
def run(capsys):
    def call(*arguments, code=0):
        assert main([str(argument) for argument in arguments]) == code
        return capsys.readouterr()

    return call


@pytest.fixture
def project(tmp_path):
    return tmp_path / "out.nndesk"


def rows(text):
    return list(csv.reader(io.StringIO(text)))


def test_train_sim_and_info(run, tables, project, concrete):
    table = tables / "concrete.csv"
    out, err = run("train", table, "--targets", 9, "--out", project, "--json")
    assert "1,030 samples, 8 inputs, 1 target" in err and "Stopped at epoch" in err
    result = json.loads(out)
    assert result["type"] == "newff" and result["figures"]["test"][STRENGTH]["RMSE"] < 7.5

    header, *lines = rows(run("sim", project, table).out)
    in_python, _ = nn.train(nn.newff(*concrete), *concrete)
    assert header == [STRENGTH]
    assert_array_equal(np.array(lines, float).T, nn.sim(in_python, concrete[0]))

    assert "8-10-1, 101 weights" in run("info", project).out
    assert json.loads(run("info", project, "--json").out)["networks"][0]["outputs"] == [STRENGTH]


def test_classes_give_a_label_first_and_a_line_for_every_row(run, tables, project, tmp_path):
    table = tables / "penguins.csv"
    assert "accuracy" in run("train", table, "--targets", "Species", "--out", project).out.lower()
    original = rows(table.read_text(encoding="utf-8"))
    (tmp_path / "new.csv").write_text("\n".join(";".join(row[:0:-1]) for row in original))
    out, err = run("sim", project, tmp_path / "new.csv")
    header, *lines = rows(out)
    assert header == ["species", "species=Adelie", "species=Chinstrap", "species=Gentoo"]
    assert len(lines) == 344 and lines[3] == [""] * 4 and err
    assert sum(a[0] == b[0] for a, b in zip(lines, original[1:], strict=True)) > 325


def test_settings_and_seed_reach_the_network(run, tables, project):
    sets = ["hidden=4,3", "transfer=logsig", "train_fcn=trainscg", "epochs=5", "split=none"]
    options = [word for each in sets for word in ("--set", each)]
    table = tables / "stackloss.csv"
    run("train", table, "--targets", 4, "--inputs", "1,2", "--seed", 3, "--out", project, *options)
    (net,) = json.loads(run("info", project, "--json").out)["networks"]
    assert net["layers"][:2] == [
        {"size": 4, "transfer": "logsig"},
        {"size": 3, "transfer": "tansig"},
    ]
    assert (net["seed"], len(net["inputs"])) == (3, 2)
    assert net["runs"][0]["epochs"] == 5 and net["runs"][0]["split"] == {"train": 21}


def test_newlind_gives_the_published_stack_loss_fit(run, tables, project):
    run("train", tables / "stackloss.csv", "--targets", 4, "--type", "newlind", "--out", project)
    assert nn.load(project)["net"].weights == pytest.approx(
        [-39.9197, 0.7156, 1.2953, -0.1521], abs=1e-4
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--targets nothing", "nothing"),
        ("--targets 9 --set hidden", "NAME=VALUE"),
        ("--targets 9 --set hidden=lots", "whole numbers"),
        ("--targets 9 --type newf", "did you mean newff"),
        ("--targets 9 --type newlin", "diverged"),
        ("--targets 9 --seed -1", "Seed"),
        ("", "--targets"),
    ],
)
def test_bad_input_exits_with_a_sentence_and_writes_nothing(
    run, tables, project, arguments, message
):
    project.write_bytes(b"earlier")
    out, err = run(
        "train", tables / "concrete.csv", "--out", project, "--force", *arguments.split(), code=2
    )
    assert not out and message in err.splitlines()[-1] and project.read_bytes() == b"earlier"


def test_sim_needs_to_know_which_network(run, project, tmp_path):
    line = nn.newlind([0, 1], [1, 3])
    nn.save(project, {"a": line, "b": line})
    (table := tmp_path / "x.txt").write_text("0.5\n2\n")
    assert "--network" in run("sim", project, table, code=2).err
    lines = rows(run("sim", project, table, "--network", "b").out)
    assert [float(line[0]) for line in lines[1:]] == pytest.approx([2, 5])
    assert "damaged" in run("info", table, code=2).err


def test_a_small_run_loads_no_heavy_library(tables, project):
    script = "import sys; from nndesk.app.main import main; main(sys.argv[1:]); print(*sys.modules)"
    arguments = ["train", tables / "stackloss.csv", "--targets", "4", "--out", project]
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, check=True
    )
    assert not {"PySide6", "numba", "scipy", "lark"} & set(done.stdout.decode().split())


def test_fixunknowns_keeps_rows_with_blank_inputs(run, project, tmp_path):
    (table := tmp_path / "gaps.csv").write_text("a,b,y\n1,2,3\n2,,4\n3,1,4\n4,5,9\n,1,3\n")
    err = run("train", table, "--targets", "y", "--set", "fixunknowns=true", "--out", project).err
    assert "5 samples" in err
    outputs = [float(line[0]) for line in rows(run("sim", project, table).out)[1:]]
    assert outputs == pytest.approx([3, 4, 4, 9, 3], abs=0.01)


def test_out_replaces_an_earlier_result_but_not_other_work(run, tables, project):
    arguments = "train", tables / "stackloss.csv", "--targets", 4, "--out", project
    run(*arguments)
    run(*arguments)
    nn.save(project, {"mine": [1]})
    assert "--force" in run(*arguments, code=2).err and "mine" in nn.load(project)


def test_a_class_that_no_output_picks_is_explained(run, project, tmp_path):
    (table := tmp_path / "a.csv").write_text("x,kind\n1,a\n2,a\n3,b\n4,c\n5,c\n")
    run("train", table, "--type", "newp", "--targets", "kind", "--out", project)
    printed = run("sim", project, table)
    blanks = sum(line.startswith(",") for line in printed.out.splitlines())
    assert blanks and f"kind is blank for {blanks} sample" in printed.err


def test_running_out_of_memory_is_said_plainly(run, monkeypatch):
    monkeypatch.setattr("nndesk.app.cli.tables.read_table", lambda *_, **__: np.empty(2**58))
    assert "not enough memory" in run("data", "a.csv", code=2).err
