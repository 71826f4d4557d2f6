"""The protocol as a SystemVerilog package."""

from definition import CONSTANTS, ENUMERATIONS, MESSAGES, SQUARE_ORDER, WORDS
from naming import BANNER, pascal, rows_of_eight
from schema import WORD_BITS, Bus, Constant, Word


def _member(name: str, bits: int) -> str:
    return f"    logic {name};" if bits == 1 else f"    logic [{bits - 1}:0] {name};"


def _struct(word: Word) -> list[str]:
    lines = ["", "  typedef struct packed {"]
    top = WORD_BITS
    for field in sorted(word.fields, key=lambda field: -field.low):
        if field.high + 1 < top:
            lines.append(_member(f"reserved_{field.high + 1}", top - field.high - 1))
        lines.append(_member(field.name, field.bits))
        top = field.low
    if top:
        lines.append(_member("reserved_0", top))
    return [
        *lines,
        f"  }} {word.name}_t;",
        f"  localparam word_t {pascal(word.name)}Reserved = 32'h{word.reserved_mask:08x};",
    ]


def _constants(constants: tuple[Constant, ...]) -> list[str]:
    return [f"  localparam int {pascal(each.name)} = {each.value};" for each in constants]


def render_bus(bus: Bus) -> str:
    lines = [
        BANNER,
        f"package qd_{bus.name}_pkg;",
        "  /* verilator lint_off UNUSEDPARAM */",
        *_constants(bus.constants),
        "  /* verilator lint_on UNUSEDPARAM */",
        "endpackage",
    ]
    return "\n".join(lines) + "\n"


def render() -> str:
    lines = [
        BANNER,
        "package qd_wire_pkg;",
        "  // No one design uses the whole protocol.",
        "  /* verilator lint_off UNUSEDPARAM */",
        "",
        f"  typedef logic [{WORD_BITS - 1}:0] word_t;",
        "",
    ]
    lines += _constants(CONSTANTS)
    for group in ENUMERATIONS:
        lines += ["", f"  typedef logic [{group.bits - 1}:0] {group.name}_t;"]
        lines += [
            f"  localparam {group.name}_t {pascal(group.name, each.name)} = {each.value};"
            for each in group.values
        ]
    for word in WORDS:
        lines += _struct(word)
    for message in MESSAGES:
        lines += ["", f"  localparam int {pascal(message.name)}Words = {message.words};"]
        lines += [
            f"  localparam int {pascal(message.name, part.name)} = {offset};"
            for part, offset in message.offsets()
        ]
    lines += [
        "",
        "  localparam logic [5:0] SquareOrder[64] = '{",
        rows_of_eight(SQUARE_ORDER, "    "),
        "  };",
        "",
        "  /* verilator lint_on UNUSEDPARAM */",
        "endpackage",
    ]
    return "\n".join(lines) + "\n"
