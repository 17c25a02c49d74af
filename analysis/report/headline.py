"""What was studied and how much of it is harmed, in the words that the report and the command share."""

from typing import Any

from analysis.estimates.findings import Finding
from analysis.report.tables import Workbook


def harm_line(results: Workbook) -> str:
    """A rate only from people's checks. The judge's flags are a count."""
    if rate := results.harm_rate:
        waiting = f" This is provisional: {rate.unsettled} of them await a further person." if rate.unsettled else ""
        return f"Loses the meaning in {rate}.{waiting}"
    if judged := results.judged:
        flagged = sum(judgement.is_flagged for judgement in judged)
        return (
            f"{flagged:,} of {len(judged):,} outputs flagged by machine. That is no rate until people check a sample."
        )
    return "No judge has screened these outputs, and nobody has checked them for meaning."


def basis_line(finding: Finding) -> str:
    overturned = f", {len(finding.overturned):,} more overturned" if finding.overturned else ""
    if finding.confirmed == len(finding.cases):
        return f"confirmed by people{overturned}"
    if finding.confirmed:
        return f"{finding.confirmed:,} confirmed by people, the rest flagged by machine{overturned}"
    return f"flagged by machine{overturned and overturned + ' by people'}"


def count_line(finding: Finding) -> str:
    return f"{len(finding.cases):,} of {finding.out_of:,} outputs {finding.among}".strip()


def writer(results: Workbook) -> str | None:
    """The model, if it wrote every output. One that only gave saliency is not what was studied."""
    written = [side for side in results.outputs.values() if not side.problem]
    models = {None if side.was_supplied or not side.made_by else side.made_by.model for side in written}
    return models.pop() if len(models) == 1 else None


def preparation(results: Workbook, made_by: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """How the pairs were prepared, without the name of any model that did not write the outputs."""
    hidden = {"saliency_model"} | (set() if writer(results) else {"model", "revision", "prompt", "system_prompt"})
    return [{key: value for key, value in maker.items() if key not in hidden} for maker in made_by]
