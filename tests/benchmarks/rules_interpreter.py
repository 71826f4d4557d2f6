"""Runs a program of `learn rules`, one position at a time, from its text alone."""

import ast

NAMES = ["wk_file", "wk_rank", "wr_file", "wr_rank", "bk_file", "bk_rank"]
UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen"
CLASSES = f"{UNITS} fourteen fifteen sixteen".split()
FUNCTIONS = {
    "edge": lambda i: 1 if i in (1, 8) else 2,
    "distance": lambda i, j: abs(i - j),
    "compare": lambda i, j: 1 if i < j else 2,
}


def krk_rows(csv: str) -> list[tuple[dict[str, int], int | None]]:
    """From `endgame export KRK`: each position's coordinates, and its class, or None for a draw."""
    rows = []
    for line in csv.splitlines():
        *cells, label = line.split(",")
        numbers = [int(cell) if cell.isdigit() else "abcdefgh".index(cell) + 1 for cell in cells]
        rows.append(
            (
                dict(zip(NAMES, numbers, strict=True)),
                CLASSES.index(label) if label != "draw" else None,
            )
        )
    return rows


def value_of(node: ast.expr, names: dict[str, int], bodies: dict[str, ast.expr]) -> int:
    match node:
        case ast.Constant(value=int(number)):
            return number
        case ast.Name(id=name):
            return names[name]
        case ast.Call(func=ast.Name(id="ifthen"), args=[i, j, k]):
            return value_of(j if value_of(i, names, bodies) == 1 else k, names, bodies)
        case ast.Call(func=ast.Name(id=name), args=arguments):
            values = [value_of(argument, names, bodies) for argument in arguments]
            if name in bodies:
                return value_of(bodies[name], names | dict(zip("ij", values, strict=True)), bodies)
            return int(FUNCTIONS[name](*values))  # type: ignore[operator]
    raise ValueError(f"{ast.unparse(node)} is no part of a program")


def accuracies(
    text: str, rows: list[tuple[dict[str, int], int | None]], only: int | None = None
) -> list[float]:
    """By class; with `only`, for the rest and then for that class."""
    bodies = {}
    for line in ast.parse(text.replace("(i, j) =", " =")).body:
        match line:
            case ast.Assign(targets=[ast.Name(id=name)], value=body):
                bodies[name] = body
    marks: dict[int, list[bool]] = {}
    for names, moves in rows:
        label = moves if only is None else int(moves == only)
        if label is not None:
            marks.setdefault(label, []).append(value_of(bodies["result"], names, bodies) == label)
    return [sum(marks[label]) / len(marks[label]) for label in sorted(marks)]
