"""Finds the single faults that the RTL could have, and plants them, each behind its own number."""

import re
from dataclasses import dataclass
from pathlib import Path

from pyslang.syntax import SyntaxNode, SyntaxTree

PACKAGE = """package planted_pkg;
  int fault = $c32("std::atoi(std::getenv(\\"QUADRILLE_FAULT\\"))");
endpackage
"""

SWAPS = {
    "LogicalAndExpression": "||",
    "LogicalOrExpression": "&&",
    "BinaryAndExpression": "|",
    "BinaryOrExpression": "&",
    "BinaryXorExpression": "|",
    "EqualityExpression": "!=",
    "InequalityExpression": "==",
    "LessThanExpression": "<=",
    "LessThanEqualExpression": "<",
    "GreaterThanExpression": ">=",
    "GreaterThanEqualExpression": ">",
    "AddExpression": "-",
    "SubtractExpression": "+",
}

# A fault is chosen at run time, so it cannot stand where a constant must.
CONSTANT = {
    "ElabSystemTask",
    "ElementSelect",
    "ParameterDeclaration",
    "ParameterValueAssignment",
    "TypedefDeclaration",
    "VariableDimension",
}
PARTS_THAT_VARY = {
    "CastExpression": ("right",),
    "ForLoopStatement": ("statement",),
    "IfGenerate": ("block", "elseClause"),
    "LoopGenerate": ("block",),
    "MultipleConcatenationExpression": ("concatenation",),
    "StandardCaseItem": ("clause",),
}


@dataclass(frozen=True)
class Fault:
    file: Path
    line: int
    start: int
    end: int
    old: str
    new: str | None  # None drops a statement

    def __str__(self):
        change = "is dropped" if self.new is None else f"becomes `{self.new}`"
        return " ".join(f"`{self.old}` {change}".split())

    def wrapping(self, number):
        if self.new is None:
            return f"begin if (planted_pkg::fault != {number}) ", " end"
        return f"(planted_pkg::fault == {number} ? ({self.new}) : (", "))"


def is_constant(node, source):
    if node.kind.name == "FunctionDeclaration":
        name = str(node.prototype.name).strip()
        return re.search(rf"localparam[^;]*\b{name}\(", source)
    return node.kind.name in CONSTANT


def walk(node, source):
    if isinstance(node, SyntaxNode) and not is_constant(node, source):
        yield node
        parts = PARTS_THAT_VARY.get(node.kind.name)
        for child in [getattr(node, part) for part in parts] if parts else node:
            yield from walk(child, source)


def changes(node, text_of):
    kind = node.kind.name
    if kind in SWAPS:
        left, right = text_of(node.left), text_of(node.right)
        yield f"({left}) {SWAPS[kind]} ({right})"
        if kind.startswith("Logical"):
            yield from (left, right)
    elif kind in ("UnaryLogicalNotExpression", "UnaryBitwiseNotExpression"):
        yield text_of(node.operand)
    elif kind == "ConditionalPredicate":
        yield from ("1'b0", "1'b1")
    elif kind == "ExpressionStatement" and node.expr.kind.name.startswith("Nonblocking"):
        yield None


def faults_in(file):
    source = file.read_bytes()

    def span(node):
        return node.sourceRange.start.offset, node.sourceRange.end.offset

    def text_of(node):
        return source[slice(*span(node))].decode()

    tree = SyntaxTree.fromFile(str(file))
    return [
        Fault(file, 1 + source.count(b"\n", 0, span(node)[0]), *span(node), text_of(node), new)
        for node in walk(tree.root, source.decode())
        for new in changes(node, text_of)
    ]


def planted(file, faults):
    """The file's text, with those of `faults` that are in it. They are numbered from 1."""
    insertions = []
    for number, fault in enumerate(faults, 1):
        if fault.file == file:
            before, after = fault.wrapping(number)
            # At one place, ends come before starts, and an outer fault goes round an inner one.
            insertions.append((fault.start, 1, -fault.end, number, before))
            insertions.append((fault.end, 0, -fault.start, -number, after))
    source = file.read_bytes()
    for place, *_, text in sorted(insertions, reverse=True):
        source = source[:place] + text.encode() + source[place:]
    return source.decode()
