import csv
import json
import os
import re
import shutil
import signal
import subprocess
import time

import pytest
from playwright.sync_api import expect
from support import COMMAND, run

import iternlu
from iternlu import ExperimentError, SettingsError
from iternlu.experiments.compare import compare
from iternlu.experiments.layout import records

GRID = """
seeds = 2
sizes = [8, "all"]
intents = "first"
[settings]
epochs = 4
[[systems]]
system = "crf"
name = "=CRF <b>|_"
[[systems]]
system = "iternlu"
inference_iterations = [1, 2]
settings = { encoder = "words", hidden_size = 8, iterations = [1, 2], tied = [true, false] }
[[systems]]
system = "joint-bert"
settings = { encoder = "./nowhere" }
"""


def test_a_comparison_keeps_its_runs_reports_failures_and_resumes(experiment, tmp_path):
    path, output = experiment(GRID), tmp_path / "out"
    done = run("compare", path, "-o", output, "--jobs", 2, text=True)
    found = json.loads(done.stdout)
    assert (done.returncode, len(found["rows"]), len(found["failures"])) == (1, 10, 4)
    assert "cannot load the encoder" in found["failures"][0]["error"]
    assert "Traceback" not in done.stderr
    assert [row["examples"] for row in found["rows"]] == [8] * 5 + [24] * 5

    crf = found["rows"][5]
    folders = [output / "runs" / name for name in crf["runs"].split()]
    assert json.loads((folders[1] / "settings.json").read_text())["settings"]["seed"] == 1
    rescored = iternlu.score(tmp_path / "toy/test.jsonl", folders[0] / "predictions.jsonl")
    assert rescored.slot_f1 == crf["slot_f1"] > 0

    notes = (output / "results.md").read_text()
    for stated in (crf["data_hash"][:16], "a#b counts as a", "Seeds: 0, 1", ": words.", "epochs=4"):
        assert stated in notes
    assert r"| =CRF \<b\>\|\_" in notes
    assert r"=CRF \textless{}b\textgreater{}\textbar{}\_" in (output / "results.tex").read_text()
    with (output / "results.csv").open(encoding="utf-8") as file:
        assert next(csv.DictReader(file))["name"] == "'=CRF <b>|_"
    page = (output / "report.html").read_text()
    assert "CRF <b>" not in page
    assert not re.search("<(script|link|img)[^>]* (src|href)=.http", page)
    assert re.findall("<h2>toy: (?!signif)(.*)</h2>", page) == [
        "slot F1 over seeds (solid median, dashed mean)",
        *("parameters", "training time against N", "inference time against N"),
        *("slot F1 against N", "learning curves"),
    ]

    shutil.rmtree(folders[0])
    kept = (folders[1] / "scores.json").stat().st_mtime_ns
    again = compare(experiment(GRID.rpartition("[[systems]]")[0]), output)
    assert (folders[1] / "scores.json").stat().st_mtime_ns == kept
    assert [row["slot_f1"] for row in records(again)] == [row["slot_f1"] for row in found["rows"]]
    untied = next(row for row in again.tables[0].rows if "iterations=1, tied=false" in row.name)
    assert [served.iterations for served in untied.runs[0].result.served] == [1]


def test_the_pages_figures_draw_offline(experiment, open_offline, tmp_path):
    compare(experiment('systems = ["crf"]\nseeds = 1'), tmp_path / "out")
    page = open_offline(tmp_path / "out" / "report.html")
    figures = page.locator("[id^=figure-]").all()
    assert figures
    for figure in figures:
        expect(figure.locator(".trace").first).to_be_attached()


def test_ctrl_c_leaves_a_checkpoint_and_no_traceback(experiment, tmp_path):
    path = experiment('systems = ["mlp"]\nsettings.epochs = 100000')
    with subprocess.Popen(
        [*COMMAND, "compare", path, "-o", tmp_path / "out"],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not list(tmp_path.glob("out/runs/*/*/checkpoint.pt")):
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        said = process.stderr.read().decode()
    assert said.endswith("Stopped. Run the same command to resume.\n")
    assert list(tmp_path.glob("out/runs/*/*/checkpoint.pt"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "systems is missing"),
        ('systems = ["bert"]', "no system 'bert'"),
        ('systems = ["crf", "crf"]', "two rows are called 'crf'"),
        ('systems = ["crf"]\nepochs = 3', "no key epochs;"),
        ('systems = ["crf"]\nsettings.dropout = 0.1', "no system here has the setting 'dropout'"),
        ('systems = ["crf"]\nsettings.epochs = [1, 0]', "crf, epochs=0: setting epochs cannot"),
        ('systems = ["crf"]\nsettings.seed = 1', "from `seeds`"),
        ('systems = ["crf"]\nseeds = 99999999999', "limit of 10,000"),
        ('systems = [{system = "crf", on.atis.before = 1}]', "on.atis is none of toy"),
        ('systems = [{system = "crf", inference_iterations = [1]}]', "no inference_iterations"),
    ],
)
def test_a_mistake_is_found_before_anything_runs(experiment, tmp_path, text, message):
    with pytest.raises(SettingsError, match=message):
        compare(experiment(text), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_data_without_a_test_split_and_a_folder_in_use_are_refused(experiment, tmp_path):
    path = experiment('systems = ["crf"]')
    with pytest.raises(ExperimentError, match="is not a comparison"):
        compare(path, tmp_path / "toy")
    (tmp_path / "toy/test.jsonl").unlink()
    with pytest.raises(SettingsError, match="needs a train and a test split"):
        compare(path, tmp_path / "out")
