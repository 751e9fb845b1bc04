"""Draws the table of real hypergraphs in docs/benchmarks.md as docs/benchmarks.svg."""

import argparse
import itertools
import re
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs" / "benchmarks.md"
HEADING = "## Real hypergraphs"
COLUMNS = ["Instance", "Items", "Edges", "Best baseline", "guided", "Ratio"]
TITLE = "Experiments that guided needs, as a share of the best baseline's"

# Lengths are in pixels. LETTER is a generous mean width, since the font is the reader's.
MARGIN, TOP, ROW, BAR, PLOT, COUNTS, LETTER = 20, 76, 26, 16, 420, 175, 7.4
INK, FAINT, GRID, BLUE = "#1f2328", "#59636e", "#dde2e7", "#2563a8"


@dataclass(frozen=True)
class Row:
    instance: str
    baseline: float
    guided: float

    @property
    def share(self) -> float:
        return self.guided / self.baseline


def cells(line: str) -> list[str]:
    """The cells of a table's line, without links, code marks and bold."""
    plain = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", line.strip())
    return [cell.strip() for cell in re.sub(r"[`*]", "", plain).strip("|").split("|")]


def count(cell: str) -> float:
    """The number that a cell starts with. A note may follow it."""
    number = re.match(r"\d[\d,]*(\.\d+)?", cell)
    if not number or not (value := float(number[0].replace(",", ""))):
        raise ValueError(f"{cell!r} is not a positive number of experiments")
    return value


def read(page: str) -> list[Row]:
    lines = [line.strip() for line in page.splitlines()]
    if HEADING not in lines:
        raise ValueError(f"there is no heading {HEADING!r}")
    section = itertools.takewhile(lambda line: not line.startswith("## "), lines[lines.index(HEADING) + 1 :])
    tables = (list(run) for is_table, run in itertools.groupby(section, lambda line: line[:1] == "|") if is_table)
    table = next((table for table in tables if cells(table[0]) == COLUMNS), [])
    rows = []
    for line in table[2:]:
        if len(cells(line)) != len(COLUMNS):
            raise ValueError(f"{line!r} does not have {len(COLUMNS)} cells")
        instance, _, _, baseline, guided, _ = cells(line)
        rows.append(Row(instance, count(baseline), count(guided)))
    if not rows:
        raise ValueError(f"under {HEADING!r} there are no rows with the columns {' | '.join(COLUMNS)}")
    return rows


def text(x: float, y: float, words: str, anchor: str = "start", fill: str = INK, extra: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{fill}"{extra}>{escape(words)}</text>'


def draw(rows: list[Row]) -> str:
    left = MARGIN + LETTER * max(len(row.instance) for row in rows) + 10
    width, bottom = round(left + PLOT + COUNTS + MARGIN), TOP + ROW * len(rows)
    height = bottom + 22 + MARGIN
    longest = max(1.0, *(row.share for row in rows))
    scale = PLOT / longest
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' role="img" font-family="Helvetica, Arial, sans-serif" font-size="13">',
        f"<title>{escape(TITLE)}</title>",
        # A background of its own keeps the chart readable on a dark page.
        f'<rect width="{width}" height="{height}" rx="6" fill="#ffffff"/>',
        text(MARGIN, MARGIN + 14, TITLE, extra=' font-size="16" font-weight="bold"'),
        text(left + scale, TOP - 10, "baseline", "middle", FAINT),
        text(width - MARGIN - 70, TOP - 10, "guided", "end", FAINT),
        text(width - MARGIN, TOP - 10, "baseline", "end", FAINT),
    ]
    step = 25 if longest <= 2 else 100
    for percent in range(0, int(100 * longest) + 1, step):
        x = left + scale * percent / 100
        parts.append(f'<path d="M{x:.0f} {TOP - 4}V{bottom + 4}" stroke="{FAINT if percent == 100 else GRID}"/>')
        parts.append(text(x, bottom + 20, f"{percent}%", "middle", FAINT))
    for at, row in enumerate(sorted(rows, key=lambda row: row.share)):
        middle, length = TOP + ROW * (at + 0.5), scale * row.share
        line, share = middle + 4.5, f"{row.share:.0%}"
        parts += [
            text(left - 10, line, row.instance, "end"),
            f'<rect x="{left:.0f}" y="{middle - BAR / 2:.0f}" width="{length:.1f}" height="{BAR}" fill="{BLUE}"/>',
            text(left + length - 5, line, share, "end", "#ffffff")
            if length > LETTER * len(share) + 12
            else text(left + length + 5, line, share),
            text(width - MARGIN - 70, line, f"{row.guided:,.0f}", "end"),
            text(width - MARGIN, line, f"{row.baseline:,.0f}", "end", FAINT),
        ]
    return "\n".join([*parts, "</svg>", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", nargs="?", type=Path, default=PAGE, help="the chart is written beside it, as .svg")
    page: Path = parser.parse_args().page
    try:
        page.with_suffix(".svg").write_text(draw(read(page.read_text(encoding="utf-8"))), encoding="utf-8")
    except (OSError, ValueError) as error:
        sys.exit(f"{page}: {error}")


if __name__ == "__main__":
    main()
