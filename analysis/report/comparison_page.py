"""A comparison as one HTML page that works offline."""

from pathlib import Path

from analysis.estimates.comparison import Comparison
from analysis.estimates.differences import OutputChange
from analysis.report import comparison_words
from analysis.report.templating import templates
from converters.io.files import write_text
from converters.text.highlights import Piece, pieces

FIRST_SHOWN = 5
"""Outputs of each kind that show before the list is opened."""


def write_page(path: Path, found: Comparison, names: comparison_words.Names) -> None:
    page = (
        templates()
        .get_template("comparison.html")
        .render(
            found=found,
            names=names,
            words=comparison_words,
            outputs=sorted(found.outputs, key=_surest_first),
            first_shown=FIRST_SHOWN,
            marked=_marked,
        )
    )
    write_text(path, page)


def _surest_first(output: OutputChange) -> tuple[bool, float]:
    faults = (judged.fault.harm for judged in (output.before, output.after) if judged.fault)
    return output.basis != "people", -max(faults, default=1)


def _marked(output: OutputChange) -> tuple[list[Piece], ...]:
    """The source and the two outputs, with the words that lost the meaning marked."""
    both, source = (output.before, output.after), output.before.side.complex
    lost = [span for one in both if one.fault and one.side.complex == source for span in one.fault.complex_spans]
    return pieces(source, lost), *(pieces(one.side.simple, one.fault.simple_spans if one.fault else ()) for one in both)
