"""All that is known of a study's pairs: its own sides, its exports, and what it inherited."""

from dataclasses import replace
from pathlib import Path

from analysis.protocol import ProtocolSettings
from converters.errors import InputError
from converters.io.votes import read_answers, read_judgements, read_sides
from converters.records.answers import Answers, latest
from converters.records.checking import checking
from converters.records.pairs import Side, SideKey
from converters.studio.exports import read_exports
from converters.text.words import same_sentence
from knowns.study.folder import StudyFolder


def open_answers(path: Path, protocol: str | None = None, **changes: object) -> tuple[Answers, ProtocolSettings]:
    """A study's folder or a votes table, with its protocol or the one named, and any changes to that."""
    if path.is_dir() and (path / "votes.csv").exists():
        path = path / "votes.csv"
    study = StudyFolder.open(path) if path.is_dir() else None
    settings = study.settings.protocol.model_dump() if study else {}
    if protocol and protocol != settings.get("name"):
        settings = {"name": protocol, "annotators": settings.get("annotators")}
    with checking():
        rules = ProtocolSettings.model_validate(
            settings | {key: value for key, value in changes.items() if value is not None}
        )
    return gather(study) if study else read_answers(path), rules


def gather(study: StudyFolder) -> Answers:
    if not study.sides.exists():
        raise InputError("has not been prepared. Run `knowns prepare` first.", study.folder)
    sides = {side.key: side for side in read_sides(study.sides)}
    exported, earlier = read_exports(sorted(study.exports.glob("*.json"))), inherited(study, sides)
    for key, side in exported.sides.items():
        own = sides.get(key)
        if own and _sentences_differ(own, side):
            raise InputError(
                f"an export has other sentences for the {side.split} pair {side.id!r} than the study.", study.exports
            )
        sides.setdefault(key, side)  # imported in Label Studio
    annotations = latest([*earlier.annotations, *exported.annotations])
    annotations = [replace(annotation, failure=sides[annotation.key].failed) for annotation in annotations]
    ratings = latest([*earlier.ratings, *exported.ratings])
    return Answers(annotations, ratings, sides, exported.problems, judgements=read_judgements(study.judgements))


def inherited(study: StudyFolder, sides: dict[SideKey, Side]) -> Answers:
    """The earlier study's answers for every side whose two sentences are unchanged, under this study's ids."""
    if not study.inherited.exists():
        return Answers()
    earlier = read_answers(study.inherited)
    answered = {a.key for a in earlier.annotations} | {("really-know", r.split, r.pair) for r in earlier.ratings}
    by_sentences = {(s.interface, s.complex, s.simple): s.key for s in earlier.sides.values() if s.key in answered}
    heirs: dict[SideKey, list[Side]] = {}
    for side in sides.values():
        if key := by_sentences.get((side.interface, side.complex, side.simple)):
            # A sentence that occurs twice keeps its own answers, if its id has stayed.
            same = earlier.sides.get(side.key)
            has_its_own = same and side.key in answered and not _sentences_differ(same, side)
            heirs.setdefault(side.key if has_its_own else key, []).append(side)
    return Answers(
        [replace(a, split=heir.split, pair=heir.id) for a in earlier.annotations for heir in heirs.get(a.key, ())],
        [
            replace(rating, split=heir.split, pair=heir.id)
            for rating in earlier.ratings
            for heir in heirs.get(("really-know", rating.split, rating.pair), ())
        ],
    )


def _sentences_differ(first: Side, second: Side) -> bool:
    return not (same_sentence(first.complex, second.complex) and same_sentence(first.simple, second.simple))
