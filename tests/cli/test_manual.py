"""The manual's tables against what the program declares, and its links against its pages."""

import re

from harness import BENCH, ROOT, ToolTest

PAGES = {path: path.read_text() for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]}
# For each operation: the section that has its fields, and the least that makes a problem.
OPERATIONS = {
    "gemm": ("gemm.md", "## Fields", "--m 2 --n 3 --k 4"),
    "conv": (
        "convolution.md",
        "## Fields",
        "--in-channels 2 --height 5 --width 6 --out-channels 3 --kernel 3 --depth 4",
    ),
    "filter": ("filters.md", "## Fields", "--width 8 --height 8"),
    "attention": ("attention.md", "## Fields", "--heads 2 --queries 3 --keys 4 --head-dim 5"),
}


def prose(text):
    return re.sub(r"^ *```.*?^ *```", "", text, flags=re.MULTILINE | re.DOTALL)


def rows(text):
    lines = [line for line in prose(text).splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def section(page, heading):
    return PAGES[ROOT / "docs" / page].partition(f"\n{heading}\n")[2].partition("\n#")[0]


def anchors(text):
    headings = re.findall(r"^#+ (.*)", prose(text), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def stated_default(cell):
    """None where the cell describes a default that depends on other fields."""
    if cell == "off":
        return False
    if cell.isdigit():
        return int(cell)
    word = re.fullmatch(r"`([\w-]+)`", cell)
    return word[1] if word else None


class Manual(ToolTest):
    def flags(self, command):
        text = self.bench(command, "--help").stdout
        return set(re.findall(r"^  (?:-\w, ?)?(--[a-z-]+)", text, re.MULTILINE)) - {"--help"}

    def commands(self):
        listing = self.bench("--help").stdout.partition("Commands:")[2]
        return re.findall(r"^  ([a-z]+)  ", listing, re.MULTILINE)

    def problem(self, op):
        return self.report(op, *OPERATIONS[op][2].split(), "--dry-run")["results"][0]["problem"]

    def field_table(self, op):
        """Each name that the table has, with its default."""
        return {
            name: stated_default(default)
            for names, default, _ in rows(section(*OPERATIONS[op][:2]))
            for name in re.findall(r"`(\w+)`", names)
        }

    def test_the_tables_of_fields_have_every_field_with_its_default(self):
        for op in OPERATIONS:
            with self.subTest(op):
                problem, table = self.problem(op), self.field_table(op)
                self.assertEqual(problem.keys() - table.keys(), set())
                flags = {"--" + name.replace("_", "-") for name in table}
                self.assertEqual(flags - self.flags(op), set())
                # A default may be the name of another field.
                stated = {
                    name: problem.get(default, default)
                    for name, default in table.items()
                    if name in problem and default is not None
                }
                self.assertEqual(stated, {name: problem[name] for name in stated})

    def test_the_manual_has_every_command_and_flag_and_its_tables_have_no_other(self):
        commands = self.commands()
        listed = " ".join(row[0] for row in rows(PAGES[ROOT / "docs/cli.md"]))
        self.assertEqual(set(commands) - set(re.findall(r"`([a-z]+)", listed)), set())

        declared = set().union(*map(self.flags, commands))
        self.assertIn("--dry-run", declared)
        fields = {"--" + n.replace("_", "-") for op in OPERATIONS for n in self.field_table(op)}
        named = set(re.findall(r"--[a-z-]+", " ".join(PAGES.values())))
        self.assertEqual(declared - fields - named, set())

        others = ("importers.md", "building.md")  # Their tables have other programs' flags.
        for page, text in PAGES.items():
            first_cells = " ".join(row[0] for row in rows(text) if row[0].startswith("`--"))
            if page.name not in others:
                self.assertEqual(set(re.findall(r"`(--[a-z-]+)", first_cells)) - declared, set())

    def test_the_readmes_failure_is_what_the_program_prints(self):
        readme = PAGES[ROOT / "README.md"]
        commands, shown = re.search(
            r"(?s)```console\n(.*?)```\s*```text\n(.*?)```", readme
        ).groups()
        (self.folder / "examples").symlink_to(ROOT / "examples")
        script = commands.replace("scripts/run", f'"{BENCH}"').rstrip() + " --iterations 1"
        self.assertIn(shown, self.command("bash", "-ec", script, code=1).stdout)

    def test_every_link_leads_somewhere_and_every_page_is_listed(self):
        broken, listed = [], {ROOT / "README.md"}
        for page, text in PAGES.items():
            for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(text)):
                file, _, anchor = link.partition("#")
                target = (page.parent / file).resolve() if file else page
                if not target.exists() or (anchor and anchor not in anchors(PAGES[target])):
                    broken.append(f"{page.name}: {link}")
                index = "CONTRIBUTING.md" if target.parent.name == "internals" else "README.md"
                if page.name == index:
                    listed.add(target)
        self.assertEqual(broken, [])
        self.assertEqual(PAGES.keys() - listed, set())
