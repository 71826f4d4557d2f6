"""The rule that every output keeps."""

import gzip
import shutil
import subprocess
import time

import pytest

from program import PROGRAM, STORED, THREE_MEN, ask, files_in, run, shell

GAME = '[Event "{}"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 *\n\n'
GAMES = "".join(GAME.format(number) for number in range(40))
WRITERS = {
    "pgn": ["annotate in.pgn --depth 1 -o", "play --pgn", "match --depth 1 --games 2 --pgn"],
    "svg": ["explain -o"],
    "csv": ["endgame export KRK --endgames KRK.qet -o"],
    "qet": ["endgame build KRK -o"],
    "fst": ["moves --card rtl --trace"],
}


@pytest.fixture
def folder(tmp_path):
    for name in ("in.pgn", "games.pgn"):
        (tmp_path / name).write_text(GAME.format(name))
    shutil.copy(THREE_MEN / "KRK.qet", tmp_path)
    shutil.copy(THREE_MEN / "KQK.qet", tmp_path / "other.qet")
    shutil.copy(STORED / "weights-1/weights.txt", tmp_path / "w.txt")
    (tmp_path / "games.pgn.gz").write_bytes(gzip.compress(GAMES.encode()))
    (tmp_path / "suite.epd").write_text("4k3/8/8/8/8/8/8/4K3 w - - bm Kd2; D1 5\n")
    (tmp_path / "perft.epd").write_text("4k3/8/8/8/8/8/8/4K3 w - - ;D1 5\n")
    (tmp_path / "notes.txt").write_text("My notes\n" + GAMES)
    (tmp_path / "ideas.txt").write_text("1. e4 is best by test\n")
    (tmp_path / "players.csv").write_text("name,elo\n")
    (tmp_path / "picture.svg").write_text("<svg></svg>")
    (tmp_path / "link.pgn").symlink_to("in.pgn")
    (tmp_path / "hard.pgn").hardlink_to(tmp_path / "in.pgn")
    return tmp_path


def assert_refused(command, folder, cause):
    before = files_in(folder)
    result = shell(f"ulimit -f 2000; q {command}", folder, timeout=60)
    assert (result.returncode, cause.encode() in result.stderr) == (2, True), command
    assert files_in(folder) == before, command


@pytest.mark.parametrize(
    "command",
    [
        "annotate in.pgn --depth 1 -o ./link.pgn",
        "annotate in.pgn --depth 1 -o hard.pgn",
        "annotate in.pgn --depth 1 >> in.pgn",
        "annotate link.pgn --depth 1 -o /dev/stdout >> in.pgn",
        "annotate - --depth 1 -o in.pgn < in.pgn",
        "annotate - --depth 1 < in.pgn >> hard.pgn",
        "annotate in.pgn --depth 1 --weights w.txt -o w.txt",
        "analyse --depth 1 --weights w.txt >> w.txt",
        "solve suite.epd --depth 1 >> suite.epd",
        "perft --suite perft.epd >> perft.epd",
        "endgame export KRK --endgames KRK.qet -o KRK.qet",
        "endgame export KRK >> KRK.qet",
        "match --depth 1 --openings in.pgn --pgn link.pgn",
    ],
)
def test_no_output_replaces_an_input(folder, command):
    assert_refused(command, folder, "is the input")


@pytest.mark.parametrize(
    ("kind", "writer"), [(kind, writer) for kind in WRITERS for writer in WRITERS[kind]]
)
def test_no_output_replaces_a_file_of_another_kind(folder, kind, writer):
    names = ["games.pgn", "other.qet", "picture.svg", "w.txt", "suite.epd", "notes.txt"]
    for name in ["ideas.txt", "players.csv", *(name for name in names if not name.endswith(kind))]:
        assert_refused(f"{writer} {name}", folder, "choose another name")
    for name in ("games.pgn.gz", "new.pgn.zst"):
        assert_refused(f"{writer} {name}", folder, "not compressed")
    for name in ("w.txt", "games.pgn.gz"):
        shutil.copy(folder / name, folder / f"misnamed.{kind}")
        assert_refused(f"{writer} misnamed.{kind}", folder, "choose another name")


@pytest.mark.parametrize("kind", WRITERS)
def test_a_full_disk_leaves_the_older_file_and_the_same_command_replaces_it(folder, kind):
    (folder / "in.pgn").write_text(GAMES)
    command = f"q {WRITERS[kind][0]} out"
    assert shell(command, folder).returncode == 0
    before = files_in(folder)
    full = shell(f"ulimit -f 4; {command}", folder)
    assert (full.returncode, b"cannot write" in full.stderr) == (1, True)
    assert (folder / "out").read_bytes() == before["out"]
    assert shell(command, folder).returncode == 0
    assert files_in(folder).keys() == before.keys()


@pytest.mark.parametrize("command", ["annotate in.pgn -o /dev/stdout", "match --games 2 --pgn -"])
def test_a_summary_does_not_overwrite_a_redirected_output(folder, command):
    assert shell(f"q {command} --depth 1 > out.pgn", folder).returncode == 0
    assert (folder / "out.pgn").read_text().startswith('[Event "')


def test_a_link_to_a_file_that_is_not_there_yet_stays_a_link(tmp_path):
    (tmp_path / "link.svg").symlink_to("real.svg")
    ask("explain", "-o", tmp_path / "link.svg")
    assert (tmp_path / "link.svg").is_symlink()
    assert (tmp_path / "real.svg").read_text().startswith("<svg")


def test_learning_does_not_replace_the_weights_that_it_starts_from(tmp_path):
    command = "learn tables --rounds 1 --games 2 --nodes 100 -o ."
    assert shell(f"q {command}", tmp_path).returncode == 0
    assert_refused(f"{command} --weights weights.txt", tmp_path, "is the input")


def test_a_game_that_cannot_be_saved_is_shown(tmp_path):
    result = shell("ulimit -f 0; echo e4 | q play --depth 1 --pgn g.pgn", tmp_path)
    assert (result.returncode, b"\n1. e4 " in result.stderr) == (1, True)


def test_annotate_carries_on_after_a_kill_without_searching_again(tmp_path):
    source, target, partial = (tmp_path / name for name in ("in.pgn", "o.pgn", "o.pgn.partial"))
    source.write_text(GAMES)
    target.write_text("1. d4 *")
    # Under a time limit, a second search would not give the same text.
    command = [PROGRAM, "annotate", source, "-o", target, "--movetime", "5"]
    with subprocess.Popen(command) as process:
        while not partial.exists() or partial.read_text().count("[Event") < 6:
            time.sleep(0.01)
        assert "another run is writing" in run(*command[1:]).stderr
        process.kill()
    assert target.read_text() == "1. d4 *"
    finished = "[Event".join(partial.read_text().split("[Event")[:6])
    with partial.open("a") as file:
        file.write('[Event "torn')
    answer = ask(*command[1:])
    assert (answer["games"], answer["moves"]) == (40, 480)
    text = target.read_text()
    assert (text.startswith(finished), text.count("[Event"), "torn" in text) == (True, 40, False)
    assert sorted(tmp_path.iterdir()) == [source, target]


@pytest.mark.parametrize("change", ["nothing", "limit", "input", "partial"])
def test_annotate_reuses_only_work_that_still_holds(tmp_path, change):
    (tmp_path / "in.pgn").write_text(GAMES)
    (tmp_path / "o.pgn.partial").write_text("somebody else's")
    full = shell("ulimit -f 8; q annotate in.pgn -o o.pgn --depth 1", tmp_path)
    assert (full.returncode, b"are in o.pgn.partial2," in full.stderr) == (1, True)
    partial = tmp_path / "o.pgn.partial2"
    work = partial.read_text()
    if change == "input":
        (tmp_path / "in.pgn").write_text(GAMES.replace('"3"]\n\n1. e4 e5', '"3"]\n\n1. e4 {!} e5'))
    elif change == "partial":
        partial.write_text(work.replace("O-O", "O-X", 1))
    command = ["annotate", tmp_path / "in.pgn", "--depth", 2 if change == "limit" else 1]
    resumed, whole = ask(*command, "-o", tmp_path / "o.pgn"), ask(*command)
    assert (tmp_path / "o.pgn").read_text() == whole.pop("pgn")
    assert resumed | {"seconds": 0} == whole | {"seconds": 0}
    assert (tmp_path / "o.pgn.partial").read_text() == "somebody else's"
    assert files_in(tmp_path).get(partial.name) == (work.encode() if change == "limit" else None)


def test_a_bad_game_does_not_hold_back_the_output_file(tmp_path):
    (tmp_path / "in.pgn").write_text(GAME.format(1) + "1. e4 e4 *\n\n" + GAME.format(2))
    result = run("annotate", "in.pgn", "-o", "o.pgn", "--depth", 1, cwd=tmp_path)
    assert (result.returncode, "in.pgn:5: illegal move 'e4'" in result.stderr) == (2, True)
    text = (tmp_path / "o.pgn").read_text()
    assert (text.count("[Annotator"), "\n1. e4 e4 *\n" in text) == (2, True)
    assert sorted(files_in(tmp_path)) == ["in.pgn", "o.pgn"]
