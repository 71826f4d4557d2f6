"""The protocol as a C++ header."""

from definition import BUSES, CONSTANTS, ENUMERATIONS, MESSAGES, SQUARE_ORDER, WORDS
from naming import BANNER, pascal, rows_of_eight
from schema import Constant, Word


def _struct(word: Word) -> list[str]:
    name = pascal(word.name)
    packed = "\n         | ".join(
        f"(({field.name} << {field.low}U) & 0x{field.mask:x}U)" for field in word.fields
    )
    unpacked = ",\n            ".join(
        f"(word & 0x{field.mask:x}U) >> {field.low}U" for field in word.fields
    )
    return [
        "",
        f"struct {name} {{",
        *(f"  Word {field.name} = 0;  ///< {field.meaning}" for field in word.fields),
        "",
        f"  static constexpr Word kReserved = 0x{word.reserved_mask:x}U;",
        *(
            f"  static constexpr Word k{pascal(field.name)}Mask = 0x{field.mask:x}U;"
            for field in word.fields
        ),
        "",
        "  [[nodiscard]] constexpr Word pack() const {",
        f"    return {packed};",
        "  }",
        f"  static constexpr {name} unpack(Word word) {{",
        f"    return {{{unpacked}}};",
        "  }",
        "};",
    ]


def _constants(constants: tuple[Constant, ...]) -> list[str]:
    return [
        f"inline constexpr int k{pascal(each.name)} = {each.value};  ///< {each.meaning}"
        for each in constants
    ]


def render() -> str:
    lines = [
        BANNER,
        "// clang-format off",
        "#pragma once",
        "",
        "#include <array>",
        "#include <cstdint>",
        "",
        "namespace quadrille::wire {",
        "",
        "using Word = std::uint32_t;",
        "",
    ]
    lines += _constants(CONSTANTS)
    for bus in BUSES:
        lines += ["", f"namespace {bus.name} {{", *_constants(bus.constants)]
        lines += [f"}}  // namespace {bus.name}"]
    for group in ENUMERATIONS:
        base = "std::uint8_t" if group.bits <= 8 else "std::uint16_t"
        lines += ["", f"enum class {pascal(group.name)} : {base} {{"]
        lines += [f"  {pascal(e.name)} = {e.value},  ///< {e.meaning}" for e in group.values]
        lines += ["};"]
    for word in WORDS:
        lines += _struct(word)
    for message in MESSAGES:
        lines += ["", "/// Word offsets after the header.", f"struct {pascal(message.name)} {{"]
        lines += [
            f"  static constexpr int k{pascal(part.name)} = {offset};"
            for part, offset in message.offsets()
        ]
        lines += [f"  static constexpr int kWords = {message.words};", "};"]
    lines += [
        "",
        "/// The squares as the mover sees them, in the order that breaks ties between moves.",
        "inline constexpr std::array<std::uint8_t, 64> kSquareOrder = {",
        rows_of_eight(SQUARE_ORDER, "    "),
        "};",
        "",
        "}  // namespace quadrille::wire",
    ]
    return "\n".join(lines) + "\n"
