"""The results folder: CSV tables, `summary.json`, `findings.json`, and one HTML report that works offline."""

from pathlib import Path
from typing import Any

from analysis.estimates.patterns import MIN_PAIRS, floor, in_words, leads, to_fix_first
from analysis.report import headline
from analysis.report.examples import examples, of_rule
from analysis.report.summary import summary
from analysis.report.tables import Workbook
from analysis.report.templating import templates
from converters.io.files import write_json, write_text
from converters.io.safe_csv import write_csv
from converters.text.language import language_warning

LEADING = 3
MOST_RULES = 2000
MOST_ROWS = 200


def write_results(results: Workbook, folder: Path) -> None:
    figures = summary(results)
    for name, table in results.tables.items():
        write_csv(folder / f"{name}.csv", table.columns, table.rows)
    write_text(folder / "report.html", render(results, figures))
    write_json(folder / "findings.json", [finding.plain() for finding in results.findings])
    write_json(folder / "summary.json", figures)


def render(results: Workbook, figures: dict[str, Any]) -> str:
    pages = templates()
    pages.filters |= {"percent": _percent, "number": "{:,}".format, "in_words": in_words, "as_example": of_rule}
    pages.filters |= {"basis_line": headline.basis_line, "count_line": headline.count_line}
    analysis, sides = results.analysis, results.outputs.values()
    texts = (text for side in sides for text in (side.complex, side.simple))
    return pages.get_template("report.html").render(
        summary=figures,
        draft=figures["draft"],
        name=results.name,
        writer=headline.writer(results),
        harm_line=headline.harm_line(results),
        preparation=headline.preparation(results, figures["made_by"]),
        warnings=[*filter(None, [language_warning(texts)]), *analysis.answers.warnings],
        findings=[(finding, examples(finding, analysis)) for finding in results.findings],
        has_references=bool(analysis.outcomes) or any(side.references for side in sides),
        tables={name: table.rows for name, table in results.tables.items()},
        leads=[] if to_fix_first(results.patterns) else leads(results.patterns),
        unknowns=results.unknowns,
        coverages=results.coverages,
        floor=floor(analysis),
        limits={"leading": LEADING, "rules": MOST_RULES, "rows": MOST_ROWS, "pairs": MIN_PAIRS},
    )


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"
