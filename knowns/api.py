"""The Python interface."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.estimates.unknowns import analyse
from analysis.report import tables
from analysis.report.summary import summary
from converters.errors import InputError, KnownsError
from converters.extras import require
from converters.records.repairs import Repair
from knowns.study.answers import open_answers

__all__ = ["KnownsError", "Repair", "Results", "analyze", "repair"]


@dataclass(frozen=True)
class Results:
    """What `summary.json` and `findings.json` hold, and a data frame for each CSV table of the analysis."""

    summary: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    findings: list[dict[str, Any]] = field(default_factory=list)


def analyze(
    path: str | PathLike[str], *, draft: bool = False, protocol: str | None = None, voting: str | None = None
) -> Results:
    """Analyse a study's folder, or a votes table, as `knowns analyze` does, but write nothing.

    Raises `KnownsError` for input that cannot be read.
    """
    results = tables.Workbook(analyse(*open_answers(Path(path), protocol, voting=voting), draft=draft))
    frames = {name: pd.DataFrame(table.rows, columns=table.columns) for name, table in results.tables.items()}
    return Results(summary(results), frames, [finding.plain() for finding in results.findings])


def repair(source: str, output: str, *, judge: str | None = None, fall_back: bool = False) -> Repair:
    """Undo the harmful edits of one output, as `knowns repair` does.

    The first call loads the judge, and later ones use it, from any thread.
    """
    require("backend")
    from ml_backend.judges.judge import JudgeOptions
    from ml_backend.repair.job import RepairJob, Request
    from ml_backend.runtime.workers import do_here

    if not (options := JudgeOptions.named(judge)):
        raise InputError("Repair needs a judge.")
    [[row]] = do_here(RepairJob(options, fall_back), [Request(id="", complex=source, simple=output)])
    return Repair.model_validate(row["repair"])
