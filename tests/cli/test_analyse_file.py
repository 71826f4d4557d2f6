"""`analyse FILE`, and the other commands that share its queue."""

import gzip
import json
import select
import subprocess

import chess
import pytest

from long_run import interrupt_when, kill_when, lines_in, terminal_shows, with_peak_memory
from oracle import random_fens
from program import PROGRAM, THREE_MEN, ask, run, shell, without_sanitizer

BOARD = ["--card", "timed:ulx3s-85f"]
BACK_RANK = "6k1/5ppp/8/8/8/8/8/R5K1 w - -"
MATED_IN_TWO = "8/7k/R7/8/8/8/8/1R4K1 b - -"
MANY_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -"


@pytest.fixture
def lines(tmp_path):
    def write(fens, name="positions.epd"):
        path = tmp_path / name
        path.write_text("".join(fen + "\n" for fen in fens))
        return path

    return write


def results(*arguments):
    """Without what may differ between two runs."""
    positions = ask("analyse", *arguments, "--chess960")["positions"]
    return [{key: each[key] for key in each.keys() - {"seconds", "line"}} for each in positions]


def test_each_result_has_the_fields_and_the_figures_of_one_position(lines):
    fens = [*random_fens(4), BACK_RANK, "R5k1/5ppp/8/8/8/8/8/6K1 b - -"]
    path = lines(["# a comment", *(f'{fen} id "no. {index}";' for index, fen in enumerate(fens))])
    answer = ask("analyse", path, "--depth", 5, "--multipv", 2)
    assert (answer["done"], answer["bad_lines"], answer["complete"]) == (6, 0, True)
    assert answer["nodes"] == sum(each["nodes"] for each in answer["positions"])
    for index, (fen, each) in enumerate(zip(fens, answer["positions"], strict=True)):
        alone = ask("analyse", "--fen", fen, "--depth", 5, "--multipv", 2)
        assert each == alone | {"line": index + 2, "id": f"no. {index}", "seconds": each["seconds"]}


@pytest.mark.parametrize(
    ("one", "others"),
    [
        (
            [],
            [
                ["--threads", 3],
                ["--card", "timed:host"],
                [*BOARD, "--link", "pcie", "--offload", "off"],
            ],
        ),
        (
            BOARD,
            [
                BOARD * 2,
                ["--card", "timed:ecpix5-85f-hs", "--in-flight", 3],
                ["--offload", "on", "--threads", 2],
            ],
        ),
    ],
)
def test_a_result_depends_on_neither_its_neighbours_nor_the_cards(lines, one, others):
    fens = random_fens(50)
    expected = results(lines(fens), "--nodes", 1500, *one)
    assert all(each["nodes"] == 1500 for each in expected)
    assert all(each["card_nodes"] == (1500 if one else 0) for each in expected)
    for cards in others:
        assert results(lines(fens[::-1]), "--nodes", 1500, *cards) == expected[::-1], cards


def test_the_rtl_gives_the_emulators_results(lines):
    path = lines(random_fens(3))
    for offload in ("off", "on"):
        flags = ["--nodes", 60, "--offload", offload]
        assert results(path, *flags, "--card", "rtl") == results(path, *flags)
    assert results(path, "--nodes", 60, "--card", "rtl", "--card", "emulator") == results(
        path, *flags
    )


def test_every_context_takes_a_position(lines):
    path = lines(random_fens(64))
    host, card = (
        ask("analyse", path, "--nodes", 20_000, *cards)
        for cards in (["--card", "timed:host"], BOARD)
    )
    assert card["busy"] > 0.7
    assert host["modelled_seconds"] > 8 * card["modelled_seconds"]


@pytest.mark.parametrize(
    "limit", [("--nodes", 1), ("--nodes", 300), ("--depth", 3), ("--movetime", 1)]
)
def test_a_context_gives_legal_lines_and_only_true_mates(lines, limit):
    fens = [*random_fens(150), BACK_RANK, MATED_IN_TWO, "7k/5Q2/6K1/8/8/8/8/8 b - -"]
    for fen, each in zip(fens, results(lines(fens), *limit, *BOARD), strict=True):
        board = chess.Board(fen, chess960=True)
        assert bool(each["pv"]) == any(board.legal_moves)
        for move in each["pv"]:
            board.push_uci(move)
        assert board.is_checkmate() == ("mate" in each["score"]), fen


def test_a_context_takes_about_its_time(lines):
    answer = ask("analyse", lines(random_fens(16)), "--movetime", 20, *BOARD)
    assert 0.015 < answer["modelled_seconds"] < 0.035


def test_a_context_scores_several_moves_even_of_218(lines):
    (many,) = results(lines([MANY_MOVES]), "--depth", 1, "--multipv", 140, *BOARD)
    assert len({each["pv"][0] for each in [many, *many["runners_up"]]}) == 140
    mates = sum(each["score"] == {"mate": 1} for each in [many, *many["runners_up"]])
    assert mates == min(140, len(ask("mate", 1, "--fen", MANY_MOVES)["keys"]))


def test_the_host_searches_what_is_near_the_endgame_tables(lines):
    path = lines(["8/8/8/3k4/8/8/8/R3K3 w - -", chess.STARTING_FEN])
    near, far = results(path, "--nodes", 2000, "--endgames", THREE_MEN, *BOARD)
    assert ("mate" in near["score"], near["card_nodes"], far["card_nodes"]) == (True, 0, 2000)


def test_a_bad_line_is_named_and_the_rest_are_done(lines):
    path = lines(
        [BACK_RANK, "8/8/8/8/8/8/8/8 w - -", "no position", f'{BACK_RANK} id "open', MATED_IN_TWO]
    )
    result = run("analyse", path, "--depth", 4, "--json", "--threads", 2)
    answer = json.loads(result.stdout)
    assert ([each["line"] for each in answer["positions"]], answer["bad_lines"]) == ([1, 5], 3)
    assert result.returncode == 2
    assert [f"{path}:{line}: " in result.stderr for line in range(1, 6)] == [
        False,
        True,
        True,
        True,
        False,
    ]


def test_a_file_that_breaks_off_keeps_the_results_before(tmp_path):
    path = tmp_path / "cut.epd.gz"
    path.write_bytes(gzip.compress("\n".join(random_fens(9000)).encode())[:-2000])
    result = run("analyse", path, "--nodes", 1, "--json")
    answer = json.loads(result.stdout)
    assert (result.returncode, answer["complete"], len(answer["positions"]) > 1000) == (
        2,
        False,
        True,
    )


def test_text_has_a_row_for_each_line(lines):
    path = lines([f'{BACK_RANK} id "\x1b[2J";', "R5k1/5ppp/8/8/8/8/8/6K1 b - -"])
    heading, first, second, mated, total = run(
        "analyse", path, "--depth", 2, "--multipv", 2
    ).stdout.splitlines()
    assert heading.split() == ["line", "id", "bestmove", "score", "depth", "pv"]
    assert first.split() == ["1", "\\u001b[2J", "Ra8#", "#1", "2", "1.", "Ra8#"]
    assert (second.startswith(" " * 20), mated.split()[-1], total[:12]) == (
        True,
        "checkmate",
        "2 positions,",
    )


def test_epd_keeps_the_other_operations_and_reads_back(lines):
    path = lines(
        [
            f'{BACK_RANK} 3 40 id "a \\"b\\"; c"; c0 "note"; bm Kh1; ce 5; 00:00;',
            MATED_IN_TWO,
            chess.STARTING_FEN,
        ]
    )
    text = run("analyse", path, "--depth", 5, "--epd").stdout
    (board, mates), (_, mated), (_, level) = map(chess.Board.from_epd, text.splitlines())
    assert (board.fen(), mates["id"], mates["c0"], mates["c9"]) == (
        f"{BACK_RANK} 3 40",
        'a "b"; c',
        "note",
        "00:00",
    )
    assert (mates["bm"], mates["pv"], mates["dm"], mates["ce"]) == (
        [chess.Move.from_uci("a1a8")],
    ) * 2 + (1, 32766)
    assert (mated["ce"], "dm" in mated, level["acd"], len(level["pv"]) >= 5) == (
        -32763,
        False,
        5,
        True,
    )
    again = run("analyse", lines(text.splitlines()), "--depth", 5, "--epd").stdout
    assert list(map(chess.Board.from_epd, again.splitlines())) == list(
        map(chess.Board.from_epd, text.splitlines())
    )


@pytest.mark.parametrize("name", ["out.epd", "out.json", "out.txt"])
def test_a_killed_run_carries_on_with_any_threads(lines, tmp_path, name):
    command = ["analyse", lines(random_fens(400)), "--nodes", 3000, "-o"]
    kill_when([*command, tmp_path / name], lambda: lines_in(tmp_path / f"{name}.partial") > 100)
    kept = (tmp_path / f"{name}.partial").read_text().splitlines()[:100]
    assert run(*command, tmp_path / name, "--threads", 2).stdout.endswith(" s\n")
    resumed = (tmp_path / name).read_text()
    assert resumed.splitlines()[:100] == kept
    assert run(*command, tmp_path / name).returncode == 0
    whole = (tmp_path / name).read_text()
    if name == "out.json":
        resumed, whole = (
            [each["pv"] for each in json.loads(text)["positions"]] for text in (resumed, whole)
        )
    assert resumed == whole
    assert sorted(path.name for path in tmp_path.iterdir()) == [name, "positions.epd"]


@pytest.mark.parametrize("name", ["positions.epd", "notes.txt", "settings.json"])
def test_an_output_replaces_no_input_and_no_other_kind_of_file(lines, tmp_path, name):
    path = lines([BACK_RANK])
    lines(["my notes"], "notes.txt")
    lines(['{"a": 1}'], "settings.json")
    before = (tmp_path / name).read_text()
    assert run("analyse", path, "--depth", 1, "-o", tmp_path / name).returncode == 2
    assert (tmp_path / name).read_text() == before


def test_an_interrupt_leaves_whole_json(lines, tmp_path):
    result = interrupt_when(
        ["analyse", lines(random_fens(3000)), "--nodes", 20_000, "--json"], tmp_path
    )
    answer = json.loads(result.stdout)
    assert (answer["complete"], 0 < answer["done"] == len(answer["positions"]) < 3000) == (
        False,
        True,
    )


def test_an_interrupt_does_not_wait_for_a_long_search(lines, tmp_path):
    result = interrupt_when(["analyse", lines([chess.STARTING_FEN]), "--depth", 99], tmp_path, 0.3)
    assert (result.stdout, result.stderr) == ("", "quadrille: interrupted\n")


def test_a_reader_that_leaves_ends_it_quietly(lines, tmp_path):
    result = shell(f"cat {lines(random_fens(3000))} | q analyse - --nodes 500 | head -2", tmp_path)
    assert (
        result.stdout.count(b"\n"),
        b"quadrille:" in result.stderr.replace(b"quadrille: warning", b""),
    ) == (2, False)


def test_a_script_gets_each_answer_before_it_sends_the_next_line():
    command = [PROGRAM, "analyse", "-", "--depth", "5", "--epd", "--threads", "3"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            for fen in random_fens(4):
                print(fen, file=process.stdin, flush=True)
                assert select.select([process.stdout], [], [], 120)[0]
                assert process.stdout.readline().startswith(fen.split()[0])
        finally:
            process.kill()


def test_a_terminal_shows_the_time_left(lines):
    command = ["analyse", lines(random_fens(3000)), "--nodes", 50_000]
    assert terminal_shows(command, rb"analysing \d+% \[[# ]+\] \d+ \w+ left  \d+ done")


@without_sanitizer
def test_memory_does_not_grow_with_the_file(lines):
    flags = ["--depth", 1, "--json", *BOARD, "--link", "pcie"]
    few, many = (
        with_peak_memory("analyse", lines([BACK_RANK] * count), *flags)[1]
        for count in (1000, 12_000)
    )
    assert many < few + 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["--epd"],
        ["-o", "x"],
        ["-", "--epd", "--json"],
        ["-", "--fen", BACK_RANK],
        ["missing"],
        [""],
    ],
)
def test_bad_arguments_are_refused(tmp_path, arguments):
    result = run("analyse", *arguments, "--depth", 1, cwd=tmp_path)
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (2, "", [])


def test_solve_gives_a_position_to_each_context(lines):
    path = lines(
        [
            f"{BACK_RANK} bm Ra8#;",
            f"{BACK_RANK} am Ra8#;",
            f"{MATED_IN_TWO} dm -2;",
            "kbK5/pp6/1P6/8/8/8/8/R7 w - - dm 2;",
        ]
        * 8
    )
    answer = ask("solve", path, "--nodes", 3000, *BOARD)
    assert [each["line"] for each in answer["missed"]] == list(range(2, 33, 4))


def test_annotate_does_not_depend_on_the_threads_or_the_contexts(tmp_path):
    path = tmp_path / "game.pgn"
    path.write_text("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0")
    for one, other in [([], ["--threads", 3]), (BOARD, BOARD * 2)]:
        first, second = (
            ask("annotate", path, "--nodes", 3000, *cards)["pgn"] for cards in (one, other)
        )
        assert (first == second, "Nf6 $4" in " ".join(first.split())) == (True, True)


def test_contexts_play_a_game_each(tmp_path):
    command = ["learn", "games", "--games", 20, "--nodes", 100, "-o"]
    assert ask(*command, tmp_path / "one", *BOARD, "--link", "pcie")["games"] == 20
    ask(*command, tmp_path / "two", *BOARD * 2, "--link", "pcie")
    assert (tmp_path / "one/games.bin").read_bytes() == (tmp_path / "two/games.bin").read_bytes()
    on_the_host = run(*command, tmp_path / "one")
    assert (on_the_host.returncode, "on a card's contexts" in on_the_host.stderr) == (2, True)
