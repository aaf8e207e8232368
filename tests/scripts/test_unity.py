"""In a unity build, one file's private function could silently take the calls of the next file."""

import functools
import itertools
import re
from pathlib import Path

from harness import BUILD, ROOT, ToolTest

INCLUDE_FOLDERS = (ROOT / "app", ROOT / "kernels", ROOT / "kernels/include")
PRIVATE_PART = re.compile(r"^namespace \{$.*?^\}  // namespace$", re.M | re.S)
# clang-format starts only what is declared in a namespace in the first column.
DECLARATION = re.compile(
    r"^(?:(?:struct|class) |(?!namespace|using|enum|struct|class)[\w\[][^(={\n]*[ &*])(\w+)"
    r"(?:\(| =| ?\{| :| final)",
    re.M,
)


def declared_in(text):
    return set(DECLARATION.findall(text))


@functools.cache
def code_of(file):
    return re.sub(r'//(?! namespace).*|(?<!include )"(?:\\.|[^"\n])*"', "", file.read_text())


@functools.cache
def visible_in(file):
    """The names that it declares, and those that the project's headers give it."""
    names = declared_in(code_of(file))
    for name in re.findall(r'#include "(.+\.hpp)"', code_of(file)):
        for header in (folder / name for folder in (file.parent, *INCLUDE_FOLDERS)):
            names |= visible_in(header) if header.exists() else set()
    return names


@functools.cache
def private_to(file):
    return declared_in("\n".join(PRIVATE_PART.findall(code_of(file))))


def namespace_of(file):
    return "".join(re.findall(r"^namespace ([\w:]+) \{", code_of(file), re.M)[:1])


def clashes(sources):
    for owner, other in itertools.permutations(sources, 2):
        for name in private_to(owner) & visible_in(other):
            used = re.search(rf"(?<![\w.>:]){name}\b(?!:)", code_of(other))
            if used and namespace_of(other).startswith(namespace_of(owner)):
                yield f"{name} is private to {owner}, and means something else in {other}"


class Unity(ToolTest):
    def test_a_clash_is_found(self):
        private = "namespace {\nint twice(int x) { return 2 * x; }\n}  // namespace\n"
        owner = self.write("owner.cpp", private)
        other = self.write("other.cpp", "double twice(double x);\nauto four = twice(2);\n")
        self.assertRegex("".join(clashes([owner, other])), "twice is private to .*owner.cpp")

    def test_a_private_name_has_no_other_meaning_in_its_library(self):
        joined = list(BUILD.glob("**/Unity/*.cxx"))
        if not joined:
            self.skipTest("this is no unity build")
        found = []
        for file in joined:
            found += clashes(list(map(Path, re.findall(r'#include "(.+)"', file.read_text()))))
        self.assertEqual(found, [])
