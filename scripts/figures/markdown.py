"""Numbers and tables as the manual shows them. An absent figure is an empty cell."""

from collections.abc import Sequence


def number(value: float | None) -> str:
    """Three digits, or all that stand before the point."""
    if value is None:
        return ""
    return (
        f"{value:.0f}" if value >= 99.95 else f"{value:.1f}" if value >= 9.995 else f"{value:.2f}"
    )


def ratio(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def excess(value: float | None) -> str:
    """1.05 is 5%."""
    return "" if value is None else f"{100 * (value - 1):.1f}%"


def code(text: str) -> str:
    return f"`{text}`" if text else ""


def table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A column with no cells is left out, and one of numbers stands to the right."""
    full_rows = [[*row, *[""] * (len(titles) - len(row))] for row in rows]
    columns = [
        (title, *cells) for title, *cells in zip(titles, *full_rows, strict=True) if any(cells)
    ]
    if not columns:
        return "This has not been recorded.\n"

    def rule(column: Sequence[str]) -> str:
        is_text = any(letter.isalpha() for cell in column[1:] for letter in cell)
        return "---" if is_text else "--:"

    lines = [
        "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
        for row in zip(*columns, strict=True)
    ]
    lines.insert(1, "|" + "|".join(map(rule, columns)) + "|")
    return "\n".join(lines) + "\n"
