"""Writes a tree as text, with the macros and conditionals that its nodes ask for."""

import random
import re
from collections.abc import Sequence

from syntax import HOLE, WORD, Disguise, Kind, Node, variant

TOKEN = re.compile(
    r""""[^"]*"|'[^']*'|\$\w+|\d[\w.]*(?:(?<=[ep])-\w+)?|\w+|[-+*/%&|^<>=!:]+|\.{3}|\S"""
)
MACRO_CALL = re.compile(r"\b(?:[A-Z]+|as_\w+|__builtin_offsetof|_Pragma)\(")
SPLICE = "\N{RETURN SYMBOL}"
"""Stands for a backslash and a line break, after which `indent` must put no spaces."""
GAPS = (' /* ; " */ ', " // ), it's\n", f" // goes {SPLICE} on;\n", " /*\n*/ ", f" {SPLICE}")
CONDITIONALS = (
    "#ifdef {switch}\n{on}\n#else\n{off}\n#endif",
    "#ifndef {switch}\n{off}\n#else\n{on}\n#endif",
    "#if {switch}\n{on}\n#else\n{off}\n#endif",
    "#if !defined({switch})\n{off}\n#elif {switch} > 0\n{on}\n#endif",
    "#if 1\n#ifdef {switch}\n{on}\n#else\n{off}\n#endif\n#endif",
)


def spell_definitions(definitions: Sequence[Node], suffix: str, reference: bool) -> str:
    """Each definition follows the macros that it uses, whose names end in `suffix`."""
    speller = _Speller(suffix, reference)
    lines = []
    for each in definitions:
        text = speller.spell(each, in_macro=False)
        lines += [*speller.directives, text]
        speller.directives.clear()
    return "\n".join(lines)


def indent(text: str) -> str:
    lines, depth = [], 0
    for line in filter(None, map(str.strip, text.split("\n"))):
        if line.startswith("#"):
            lines.append(line)
            continue
        outdented = bool(re.match(r"}|case |default:|\w+:", line))
        lines.append("  " * (depth - outdented) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines).replace(SPLICE, "\\\n") + "\n"


def _has_bare_comma(text: str) -> bool:
    depth = 0
    for each in TOKEN.findall(text):
        if each == "," and not depth:
            return True
        depth += (each == "(") - (each == ")")
    return False


def _choose(node: Node, texts: Sequence[str]) -> str:
    """The one text, or a conditional between the two."""
    if not node.switch:
        return texts[0]
    off, on = texts
    form = CONDITIONALS[node.style % len(CONDITIONALS)]
    if not (on and off):
        form = "#ifdef {switch}\n{on}\n#endif" if on else "#ifndef {switch}\n{off}\n#endif"
    return "\n" + form.format(switch=node.switch, on=on, off=off) + "\n"


def _interrupt(node: Node, template: str) -> str:
    if not (tokens := [each for each in TOKEN.finditer(template) if each[0][0] not in "$\"'"]):
        return template
    rng = random.Random(node.style)
    token = rng.choice(tokens)
    at, text = (
        (token.start() + 1, SPLICE) if rng.random() < 0.3 else (token.start(), rng.choice(GAPS))
    )
    return template[:at] + text + template[at:]


class _Speller:
    """`in_macro` holds in a macro's body or arguments, where C allows no directive."""

    def __init__(self, suffix: str, reference: bool) -> None:
        self.directives: list[str] = []
        self._suffix, self._reference = suffix, reference
        self._count = 0

    def spell(self, node: Node, in_macro: bool) -> str:
        if node.kind is Kind.BLOCK:
            return "\n".join(self.spell(each, in_macro) for each in node.statements)
        templates = [variant(node.template, self._reference)]
        if node.switch:
            templates.append(variant(node.other, self._reference))
        # A pasted name still calls its macro.
        calls_macro = any(MACRO_CALL.search(each) for each in templates)
        match self._possible_disguise(node, in_macro):
            case Disguise.BODY:
                bodies = [self._fill(node, each, True) for each in templates]
                return self._define(node, "", bodies, in_macro)
            case Disguise.PARAMETERS:
                return self._with_parameters(node, templates, in_macro)
            case Disguise.ARGUMENT:
                text = self._fill(node, templates[0], True)
                if not _has_bare_comma(text):
                    return self._define(node, "(P)", ["P"], in_macro) + f"({text})"
                return self._define(node, "(...)", ["__VA_ARGS__"], in_macro) + f"({text})"
            case Disguise.TOKENS:
                templates = [self._hide_tokens(node, templates[0])]
            case Disguise.PASTED:
                templates = [self._paste_word(node, templates[0])]
                in_macro |= calls_macro
            case Disguise.INTERRUPTED if not in_macro:
                templates = [_interrupt(node, templates[0])]
        return _choose(node, [self._fill(node, each, in_macro) for each in templates])

    def _possible_disguise(self, node: Node, in_macro: bool) -> Disguise:
        if node.disguise is Disguise.NONE and not node.switch:
            return Disguise.NONE
        if any("#" in each.template + each.other for each in node.walk()):
            return Disguise.NONE
        if node.switch and node.disguise not in (Disguise.BODY, Disguise.PARAMETERS):
            return Disguise.BODY if in_macro else Disguise.NONE
        # A macro's arguments are told apart before they are expanded.
        if node.disguise is Disguise.TOKENS and (in_macro or MACRO_CALL.search(node.template)):
            return Disguise.BODY
        return node.disguise

    def _fill(self, node: Node, template: str, in_macro: bool) -> str:
        if not node.holes:
            return template
        calls_macro = bool(MACRO_CALL.search(template))

        def fill(hole: re.Match[str]) -> str:
            child = node.holes[hole[1]]
            is_operand = child.kind in (Kind.VALUE, Kind.FRAGMENT)
            return self.spell(child, in_macro or (calls_macro and is_operand))

        return HOLE.sub(fill, template)

    def _define(self, node: Node, parameters: str, bodies: Sequence[str], in_macro: bool) -> str:
        """Returns what stands for the new macro: its name, perhaps after its definition."""
        self._count += 1
        name = f"M{self._count}_{self._suffix}"
        lines = [f"#define {name}{parameters} " + each.replace("\n", " ") for each in bodies]
        directives = _choose(node, lines)
        if node.kind is Kind.STATEMENT and not in_macro and node.style % 7 == 0:
            return f"\n{directives}\n{name}"
        self.directives.append(directives)
        return name

    def _with_parameters(self, node: Node, templates: list[str], in_macro: bool) -> str:
        names = dict.fromkeys(HOLE.findall(" ".join(templates)))
        texts = {name: self.spell(node.holes[name], True) for name in names}
        passed = [name for name in names if not _has_bare_comma(texts[name])]

        def fill(hole: re.Match[str]) -> str:
            return f"P_{hole[1]}" if hole[1] in passed else texts[hole[1]]

        parameters = ", ".join(f"P_{name}" for name in passed)
        bodies = [HOLE.sub(fill, each) for each in templates]
        macro = self._define(node, f"({parameters})", bodies, in_macro)
        return f"{macro}({', '.join(texts[name] for name in passed)})"

    def _hide_tokens(self, node: Node, template: str) -> str:
        tokens = list(TOKEN.finditer(template))
        if not (starts := [at for at, each in enumerate(tokens) if not each[0].startswith("$")]):
            return template
        rng = random.Random(node.style)
        first = last = rng.choice(starts)
        while last + 1 in starts and rng.random() < 0.75:
            last += 1
        start, end = tokens[first].start(), tokens[last].end()
        macro = self._define(node, "", [template[start:end]], True)
        return f"{template[:start]} {macro} {template[end:]}"

    def _paste_word(self, node: Node, template: str) -> str:
        words = [each for each in TOKEN.finditer(template) if WORD.fullmatch(each[0])]
        if not (words := [each for each in words if len(each[0]) > 2 and each[0].islower()]):
            return template
        word = random.Random(node.style).choice(words)
        macro = self._define(node, "(P, Q)", ["P##Q"], True)
        call = f"{macro}({word[0][0]}, {word[0][1:]})"
        return template[: word.start()] + call + template[word.end() :]
