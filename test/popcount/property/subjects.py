"""The functions under test, and how to call each with a single number as its input."""

import random
import re
from dataclasses import dataclass
from functools import cached_property

from mutation import mutate
from true_forms import FORMS, Form


@dataclass(frozen=True)
class Subject:
    name: str
    """Unique in a run, and the suffix of the function and its table."""
    form: Form
    text: str

    @property
    def is_mutant(self) -> bool:
        return self.text != self.form.source

    @cached_property
    def source(self) -> str:
        renamed = re.sub(r"\b(count|bits)\b", rf"\1_{self.name}", self.text)
        return f"// Subject {self.name}: {self.form.name}\n{renamed}"

    @cached_property
    def parameters(self) -> dict[str, int]:
        """Their widths by name. The first takes the lowest bits of the input."""
        found = re.findall(r"(char|short) (\w+)(?=[,)])", self.text)
        return {name: 8 if kind == "char" else 16 for kind, name in found}

    @property
    def input_count(self) -> int:
        return 1 << sum(self.parameters.values())

    def entry_points(self) -> dict[str, str]:
        """OpenCL C for `call_NAME`, and for `expect_NAME`, which is what a true count gives."""
        arguments = {
            name: f"(input >> {8 * at} & {2**width - 1})"
            for at, (name, width) in enumerate(self.parameters.items())
        }
        counted = arguments.get("x") or f"{arguments['a']} ^ {arguments['b']}"
        result = re.findall(r"(char|short|int|long) count\(", self.text)[0]
        values = {
            f"call_{self.name}": f"count_{self.name}({', '.join(arguments.values())})",
            f"expect_{self.name}": f"__builtin_popcount({counted}) + {arguments.get('total', 0)}",
        }
        return {
            name: f"ulong {name}(uint input) {{ return (u{result})({value}); }}\n"
            for name, value in values.items()
        }


def unmutated() -> list[Subject]:
    return [Subject(f"form{number}", form, form.source) for number, form in enumerate(FORMS)]


def mutants(seed: int, count: int) -> list[Subject]:
    """They are all different, and a larger count only adds to them."""
    rng = random.Random(seed)
    found: dict[str, Subject] = {}
    while len(found) < count:
        form = rng.choice(FORMS)
        text = mutate(form, rng)
        found.setdefault(text, Subject(f"mutant{len(found)}", form, text))
    return list(found.values())
