"""`learn rules`, with a plain interpreter of the program that it prints."""

import re
import xml.etree.ElementTree as ET

import pytest

from long_run import interrupt_when, kill_when
from program import ask, run
from rules_interpreter import accuracies, krk_rows

TINY = ["learn", "rules", "KRK", "--population", 300, "--generations"]


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    return krk_rows(run("endgame", "export", "KRK", cwd=tmp_path_factory.mktemp("table")).stdout)


@pytest.fixture(scope="module")
def evolved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    return folder, ask(*TINY, 15, "-o", folder)


def test_the_printed_program_has_the_reported_accuracy(evolved, rows):
    folder, answer = evolved
    shares = accuracies(answer["program"], rows)
    assert shares == [each["right"] / each["positions"] for each in answer["classes"]]
    assert [each["positions"] for each in answer["classes"]][:3] == [27, 78, 246]
    assert answer["mean_class_accuracy"] == pytest.approx(sum(shares) / 17)
    standard = 1 - sum(share - (1 - share) for share in shares) / 17
    assert answer["adjusted_fitness"] == pytest.approx(1 / (1 + standard))
    assert answer["mean_class_accuracy"] > 0.28
    assert accuracies((folder / "rules.txt").read_text(), rows) == shares
    assert answer["program"] in run(*TINY, 15, "-o", folder).stdout


def test_the_program_has_the_size_that_is_reported_and_allowed(tmp_path):
    answer = ask(*TINY, 15, "--max-size", 40, "--seed", 2, "-o", tmp_path)
    bodies = re.sub(r"(?m)^.* = ", "", answer["program"])
    assert 20 < len(re.findall(r"\w+", bodies)) == answer["size"] <= 40


def test_functions_are_defined_and_used(tmp_path, rows):
    programs = [ask(*TINY, 5, "--seed", seed, "-o", tmp_path / str(seed)) for seed in range(3, 9)]
    used = [each for each in programs if "adf" in each["program"]]
    assert sum(accuracies(used[0]["program"], rows)) / 17 == pytest.approx(
        used[0]["mean_class_accuracy"]
    )


def test_one_class_is_told_from_all_the_rest(tmp_path, rows):
    answer = ask(*TINY, 40, "--class", 1, "-o", tmp_path)
    rejected, found = accuracies(answer["program"], rows, only=1)
    assert (found, rejected > 0.97) == (1, True)
    assert [(each["positions"], each["right"]) for each in answer["classes"]] == [
        (27_978, round(27_978 * rejected)),
        (78, 78),
    ]
    assert "finds 78 of the 78 mates in 1" in run(*TINY, 40, "--class", 1, "-o", tmp_path).stdout


def test_it_draws_its_progress_and_its_classes(evolved):
    for name, title in [
        ("fitness.svg", "Fitness while evolving"),
        ("classes.svg", "Accuracy by class"),
    ]:
        assert title in "".join(ET.parse(evolved[0] / name).getroot().itertext())


def test_only_the_seed_changes_a_run(evolved, tmp_path):
    program = evolved[1]["program"]
    assert ask(*TINY, 15, "--threads", 3, "-o", tmp_path / "threads")["program"] == program
    assert ask(*TINY, 15, "--seed", 2, "-o", tmp_path / "seed")["program"] != program
    ask(*TINY, 7, "--threads", 1, "-o", tmp_path / "extended")
    assert ask(*TINY, 15, "-o", tmp_path / "extended")["program"] == program


@pytest.mark.parametrize("mishap", ["kill", "interrupt"])
def test_a_run_that_is_stopped_carries_on(tmp_path, mishap):
    saved = tmp_path / "run/population.txt"
    command = [*TINY, 100_000, "--threads", 1, "-o", saved.parent]
    if mishap == "kill":
        kill_when(command, saved.exists)
    else:
        assert "carries on" in interrupt_when(command, tmp_path, 0.5).stderr
    generations = int(saved.read_text().splitlines()[2]) + 2
    resumed, whole = (ask(*TINY, generations, "-o", tmp_path / name) for name in ("run", "whole"))
    assert resumed["program"] == whole["program"]
    assert saved.read_text() == (tmp_path / "whole/population.txt").read_text()


def test_damage_other_settings_and_edits_are_refused(tmp_path):
    command = [*TINY, 2, "-o", tmp_path]
    ask(*command)
    assert "this is a run of" in run(*command, "--seed", 2).stderr
    (tmp_path / "rules.txt").write_text(
        edited := (tmp_path / "rules.txt").read_text().replace("result", "mine")
    )
    assert ("has been edited" in run(*command).stderr, (tmp_path / "rules.txt").read_text()) == (
        True,
        edited,
    )
    lines = (tmp_path / "population.txt").read_text().splitlines(keepends=True)
    for damaged in (
        lines[:-5],
        [*lines[:9], lines[10], lines[9], *lines[11:]],
        [*lines[:9], "zz\n", *lines[10:]],
    ):
        (tmp_path / "population.txt").write_text("".join(damaged))
        result = run(*command)
        assert (result.returncode, "is damaged" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "arguments", [["KQK"], ["KRK", "--class", 17], ["KRK", "--max-size", 1], []]
)
def test_bad_arguments_are_refused(tmp_path, arguments):
    assert (
        run("learn", "rules", *arguments, "-o", tmp_path / "run").returncode,
        list(tmp_path.iterdir()),
    ) == (2, [])
