"""The Python interface."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.estimates.unknowns import analyse
from analysis.report import tables
from analysis.report.summary import summary
from converters.errors import KnownsError
from knowns.study.answers import open_answers

__all__ = ["KnownsError", "Results", "analyze"]


@dataclass(frozen=True)
class Results:
    """`summary` is what `summary.json` holds. `tables` has a data frame for each CSV table of the analysis."""

    summary: dict[str, Any]
    tables: dict[str, pd.DataFrame]


def analyze(
    path: str | PathLike[str], *, draft: bool = False, protocol: str | None = None, voting: str | None = None
) -> Results:
    """Analyse a study's folder, or a votes table, as `knowns analyze` does, but write nothing.

    Raises `KnownsError` for input that cannot be read.
    """
    results = tables.Workbook(analyse(*open_answers(Path(path), protocol, voting=voting), draft=draft))
    frames = {name: pd.DataFrame(table.rows, columns=table.columns) for name, table in results.tables.items()}
    return Results(summary(results), frames)
