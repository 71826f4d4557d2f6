"""Files as people save and send them: packed, piped, in any code page, with bad games in them."""

import bz2
import gzip
import io
import json
import lzma
import struct
import subprocess
import zipfile

import chess.pgn
import chess.polyglot
import pytest

from program import PROGRAM, STORED, THREE_MEN, ask, run, shell, without_sanitizer

GAME = '[Event "a"]\n[White "Réti"]\n\n1. e4 e5 2. Nf3 *\n'
KINGS = "4k3/8/8/8/8/8/8/4K3 w - -"
WEIGHTS = (STORED / "weights-1/weights.txt").read_bytes()
# Each command prints only what its input decides.
READERS = {
    "annotate": ("q annotate {} --depth 1", GAME.encode()),
    "solve": ("q solve {} --depth 1", f"{KINGS} bm Kd2;\n{KINGS} am Kd2;".encode()),
    "perft": ("q perft --suite {} | tail -1", f"{KINGS} ;D2 25\n".encode()),
    "weights": ("q analyse --weights {} --depth 1 | grep -o 'score cp [-0-9]*'", WEIGHTS),
    "pgn openings": ("q match --depth 1 --adjudicate --openings {}", GAME.encode()),
    "epd openings": ("q match --depth 1 --openings {}", b"4k3/8/8/8/8/8/P7/4K3 w - -"),
    "book": (
        "echo quit | q play --side black --book {} | grep 'e4 (book)'",
        struct.pack(">QHHI", chess.polyglot.zobrist_hash(chess.Board()), 12 << 6 | 28, 1, 0),
    ),
    "table": ("q endgame export KRK --endgames {}", (THREE_MEN / "KRK.qet").read_bytes()),
}


def zstd(data):
    """As Lichess ships it: several frames, after a skippable one."""
    halves = data[: len(data) // 2], data[len(data) // 2 :]
    frames = [subprocess.check_output(["zstd", "-c"], input=half) for half in halves]
    return b"\x50\x2a\x4d\x18\x04\0\0\0\0\0\0\0" + b"".join(frames)


def zipped(*members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, data in enumerate(members):
            archive.writestr(f"{number}.pgn", data)
        archive.writestr("__MACOSX/._0.pgn", "hidden")
    return packed.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zstd, zipped]


@pytest.mark.parametrize("reader", READERS)
def test_every_input_may_be_packed_or_piped(tmp_path, reader):
    command, data = READERS[reader]
    (tmp_path / "bare").write_bytes(data)
    clean = shell(command.format("bare"), tmp_path)
    assert (clean.returncode, clean.stderr, len(clean.stdout) > 0) == (0, b"", True)
    ways = [command.format("<(cat bare)"), "cat bare | " + command.format("-")]
    for number, pack in enumerate(PACKERS):
        (tmp_path / f"packed{number}").write_bytes(pack(data))
        ways += [command.format(f"packed{number}"), f"cat packed{number} | " + command.format("-")]
    if reader == "book":
        ways = [way for way in ways if " - " not in way]  # stdin holds the moves
    for way in ways:
        result = shell(way, tmp_path)
        assert (result.stdout, result.stderr) == (clean.stdout, b""), way


@pytest.mark.parametrize("pack", PACKERS)
def test_a_packed_file_that_is_cut_short_is_refused(tmp_path, pack):
    data = pack("".join(f"{KINGS} ;D1 5 ;id {number}\n" for number in range(2000)).encode())
    (tmp_path / "cut").write_bytes(data[: len(data) * 3 // 4])
    result = run("perft", "--suite", tmp_path / "cut")
    assert (result.returncode, result.stdout) == (2, "")
    assert f"cannot read {tmp_path / 'cut'}" in result.stderr


@pytest.mark.parametrize("members", [1, 3])
def test_a_damaged_gzip_file_is_refused(tmp_path, members):
    whole = gzip.compress(GAME.encode(), 0)
    (tmp_path / "g.gz").write_bytes(whole * members)
    assert ask("annotate", tmp_path / "g.gz", "--depth", 1)["games"] == members
    (tmp_path / "g.gz").write_bytes(whole.replace(b"e4", b"e3") + whole * (members - 1))
    result = run("annotate", tmp_path / "g.gz", "--depth", 1)
    assert (result.returncode, result.stdout, "damaged" in result.stderr) == (2, "", True)


def test_a_tar_archive_is_refused(tmp_path):
    (tmp_path / "g.pgn").write_text(GAME)
    result = shell("tar cz g.pgn | q annotate - --depth 1", tmp_path)
    assert (result.returncode, b"tar archive" in result.stderr) == (2, True)


def test_an_archive_of_several_files_is_refused(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped(GAME, GAME))
    result = run("annotate", tmp_path / "a.zip", "--depth", 1)
    assert (result.returncode, "several files" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "command", ["annotate - --weights - < g.pgn", "--weights -", "play --weights -"]
)
def test_stdin_serves_only_once(tmp_path, command):
    (tmp_path / "g.pgn").write_text(GAME)
    result = shell(f"q {command}", tmp_path)
    assert (result.returncode, b"stdin holds" in result.stderr) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_comes_out_as_utf_8(tmp_path, encoding):
    (tmp_path / "g.pgn").write_text(
        GAME.replace("Réti", "Иванов 丁 😀").replace('"a"', '"Чемпионат"'), encoding
    )
    assert '[White "Иванов 丁 😀"]' in run("annotate", tmp_path / "g.pgn", "--depth", 1).stdout


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Réti, Muñoz “\u2013”", "cp1252"),
        ("Иванов", "cp1251"),
        ("Иванов", "koi8-r"),
        ("Каспаров", "cp866"),
        ("Dvořák", "cp1250"),
        ("東京", "shift_jis"),
        ("ソ連 山田能", "shift_jis"),
        ("許功蓋", "big5"),
        ("聶衛平", "gbk"),
        ("Петров В… В—1", "cp1251"),  # noqa: RUF001
    ],
)
def test_names_in_a_code_page_come_out_unharmed(tmp_path, name, encoding):
    (tmp_path / "g.pgn").write_text(f'[White "{name}"]\n\n1. e4 {{{name}}} *\n', encoding)
    kept = shell("q annotate g.pgn --depth 1", tmp_path).stdout.decode(encoding)
    assert (f'[White "{name}"]' in kept, f" {name}}}" in kept) == (True, True)
    assert run("annotate", tmp_path / "g.pgn", "--depth", 1, "--encoding", encoding).stdout == kept


def test_typeset_moves_are_read_in_windows_1252(tmp_path):
    (tmp_path / "g.pgn").write_text(
        "[Site\xa0“Bonn”]\n1.\xa0e4 ± 1… d5 2. e\xd7d5 ½\u2013½", "cp1252"
    )
    answer = ask("annotate", tmp_path / "g.pgn", "--depth", 1)
    assert answer["moves"] == 3
    assert all(part in answer["pgn"] for part in ('[Site "Bonn"]', "$16", '"1/2-1/2"'))


@pytest.mark.parametrize(("encoding", "cause"), [("x", "unknown encoding"), ("utf-8", ":2: this")])
def test_a_wrong_encoding_is_refused(tmp_path, encoding, cause):
    (tmp_path / "g.pgn").write_text(GAME, "cp1252")
    result = run("annotate", tmp_path / "g.pgn", "--depth", 1, "--encoding", encoding)
    assert (result.returncode, cause in result.stderr) == (2, True)


def annotate(tmp_path, text):
    (tmp_path / "g.pgn").write_text(text)
    result = run("annotate", tmp_path / "g.pgn", "--depth", 1, "--json")
    return result, json.loads(result.stdout)


@pytest.mark.parametrize(
    ("text", "plies"),
    [
        ('[Result "0-0"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 0-0', [6]),
        ('[Result "0-0"]\n\n1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0 0-0 {both}\n\n1. d4 *', [7, 1]),
        ("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 0-0", [6]),
        ("1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0 0-0", [8]),
        ('[Result "0-0"]\n\n0-0\n\n[Result "-/-"]\n\n1. e4 -/-', [0, 1]),
        ("1. d4 d5 2. c4 -- 3. cxd5 Nf6 *", [6]),
        ('[Result "*"]\n1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. {now} 0-0', [7]),
        ("1. d4 Z0 2. -- -- *", [4]),
        ("1 e4 e5 *", [2]),
        ("1 d4 d5 2\nc4 e6 3 Nc3 Nf6 1-0\n1 e4 e5\n1 c4", [6, 2, 1]),
        ('1. e4 {Compare\n[Event "Other"]\n} e5 *', [2]),
        ('1. e4 {Compare\n\n[Event "Other"]\n\n1. d4 d5 1-0\n} e5 *', [2]),
        ("1. e4 e5 2. bc4 nc6 3. qh5 *", [5]),
    ],
)
def test_loose_games_are_read_right(tmp_path, text, plies):
    result, answer = annotate(tmp_path, text)
    stream = io.StringIO(answer["pgn"])
    games = iter(lambda: chess.pgn.read_game(stream), None)
    assert (result.returncode, result.stderr) == (0, "")
    assert [game.end().ply() for game in games] == plies


@pytest.mark.parametrize(
    "title", ["23. Open Leeds", "1. Bundesliga 2024", "1. e4 openings", "7", "12.03.2024", "1."]
)
def test_a_title_is_skipped_with_a_warning(tmp_path, title):
    result, answer = annotate(tmp_path, f"{title}\n{GAME}\n{title}\n{GAME}")
    assert (result.returncode, answer["games"], answer["copied"]) == (0, 2, 0)
    assert "g.pgn:1: text outside a game is skipped" in result.stderr


@pytest.mark.parametrize("after", [GAME, '[White "b"]\n1. d4 {shut} d5 *', "1. d4 {shut} d5 *"])
@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("1. e4 e5 2. Ke3 *", "illegal move 'Ke3'"),
        ('[Event "b"]\n\n1.e4  e5 2. Ke3 (2. d4 1-0)\n{x}  3. a3 1-0 {end}', "illegal move"),
        ('[Event "b\n[White "c"]\n\n1. e4 *', "bad tag"),
        ('[FEN "8/8 w - -"]\n[White "c"]\n\n1. e4 *', "bad FEN"),
        ("1. e4 {lost e5 *", "a comment is not closed"),
        ("1. e4 {lost\ne5", "a comment is not closed"),
        ("1. e4 {lost e5 2. Nf3 {shut} 2... Nc6 *", "a comment is not closed"),
        ("1. e4 (1. d4 *", "a variation is not closed"),
        ("1. e4 $999 [%clk 1] e5 *", "bad NAG"),
        ("1. Sf3 {gut} Sf6 2. Sc3 1-0", "unreadable move 'Sf3'"),
        ("1. e4 e5 [1... c5 2. Nf3] 2. Nf3 Nc6 1-0", "bad tag"),
        ("2. Nf3 Nc6 *", "move 2 is outside a game"),
    ],
)
def test_a_bad_game_is_copied_and_the_others_are_done(tmp_path, bad, cause, after):
    result, answer = annotate(tmp_path, f"{GAME}\n{bad}\n\n{after}")
    assert (result.returncode, answer["games"], answer["copied"]) == (2, 2, 1)
    assert (cause in result.stderr, "the game at line 6 is copied" in result.stderr) == (True, True)
    first, last = (annotate(tmp_path, text)[1]["pgn"] for text in (GAME, after))
    assert answer["pgn"] == f"{first}{bad}\n\n{last}"


@pytest.mark.parametrize("variant", ["Crazyhouse", "Atomic", "King of the Hill"])
def test_a_variant_is_copied_with_a_warning(tmp_path, variant):
    other = f'[FEN "8/8[Q] w"]\n[Variant "{variant}"]\n\n1. e4 d5 2. exd5 Qxd5 3. P@e4 1-0'
    result, answer = annotate(tmp_path, f"{GAME}\n{other}\n\n{GAME}")
    assert (result.returncode, answer["games"], f"\n{other}\n" in answer["pgn"]) == (0, 2, True)
    assert f"g.pgn:7: the variant '{variant}'" in result.stderr


def test_games_on_one_line_take_linear_time(tmp_path):
    (tmp_path / "g.pgn").write_text("1. e4 e5 2. Nf3 * " * 20_000)
    result = shell("ulimit -t 20; q match --depth 1 --adjudicate --openings g.pgn", tmp_path)
    assert (result.returncode, b"19999 of the openings" in result.stderr) == (0, True)


def test_further_tags_are_sorted(tmp_path):
    _, answer = annotate(tmp_path, '[Zone "1"]\n[ECO "B00"]\n[White "a"]\n1. e4 *')
    names = [line.split()[0][1:] for line in answer["pgn"].splitlines()[:10]]
    assert names[6:] == ["Result", "Annotator", "ECO", "Zone"]


@pytest.mark.parametrize("packer", ["cat", "gzip -1"])
@pytest.mark.parametrize(
    ("command", "source", "cause"),
    [
        ("annotate -", "cat /dev/zero", "line is longer than 1048576"),
        ("annotate -", "yes prose", "more than 10000 lines"),
        ("annotate -", "yes ''", "game is longer than 4194304"),
        ("annotate -", "{ echo '1. e4 {'; yes ''; }", "game is longer than 4194304"),
        ("annotate -", "{ echo '1. e4'; yes '(1. d4'; }", "game is longer than 4194304"),
        ("annotate -", "{ echo '1. e4'; yes '$1'; }", "game is longer than 4194304"),
        ("solve -", "tr '\\0' x < /dev/zero", "line is longer than 65536"),
        ("perft --suite -", "yes prose", "more than 10000 lines"),
        ("analyse --weights -", "cat /dev/zero", "line is longer than 1048576"),
        ("endgame export KRK --endgames -", "cat /dev/zero", "not an endgame table"),
    ],
)
def test_endless_input_is_refused_at_its_limit(tmp_path, command, source, cause, packer):
    result = shell(f"{source} | {packer} | (ulimit -t 20; q {command})", tmp_path)
    assert (result.returncode, cause.encode() in result.stderr) == (2, True)


def peak_kilobytes(command, data):
    with subprocess.Popen(
        [PROGRAM, *command.split()], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    ) as process:
        process.stdin.write(data.encode())
        process.stdin.flush()
        with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
            peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    assert process.returncode == 0
    return peak


@without_sanitizer
@pytest.mark.parametrize(
    ("command", "record"),
    [
        ("perft --suite -", f"{KINGS} ;D1 5\n"),
        ("annotate - --depth 1", '[Event "' + "a" * 200 + '"]\n*\n'),
    ],
    ids=["perft", "annotate"],
)
def test_memory_does_not_grow_with_the_input(command, record):
    small, large = (peak_kilobytes(command, record * count) for count in (10_000, 100_000))
    assert large < small + 4000
