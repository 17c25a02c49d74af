"""Label Studio's JSON exports, read into annotations, ratings and the sides that people saw."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import AliasChoices, Field, ValidationError, field_validator

from converters.errors import InputError
from converters.io.files import parse_json, read_text
from converters.io.votes import parse_time
from converters.records.answers import Annotation, Answers, Rating, Review, latest
from converters.records.base import Problem, Record, Stored
from converters.records.checking import describe
from converters.records.pairs import Interface, RuleText, Side, SideKey, Split
from converters.studio.results import Reading, read_marks, read_rules, read_verdict
from converters.text.words import same_sentence

Project = Literal["really-know", "should-know", "rating", "review"]
PROJECTS: dict[Project, str] = {
    "really-know": "Really-Know",
    "should-know": "Should-Know",
    "rating": "Rating",
    "review": "Review",
}

_HOW = "Run `knowns export`, or choose Export and then JSON in the study's project in Label Studio."


class _PluginFields(Record):
    """What the plugin adds to an exported annotation."""

    email: str | None = None
    overruled: Review | None = None


class _Submission(Record):
    id: str = ""
    completed_by: str
    result: list[Any] | None = None
    was_cancelled: bool | None = False
    lead_time: float | None = None
    time: datetime | None = Field(None, validation_alias=AliasChoices("updated_at", "created_at"))
    knowns: _PluginFields = _PluginFields()

    @field_validator("completed_by", mode="before")
    @classmethod
    def _person(cls, value: Any) -> Any:
        """An id in the Community edition and an object in the others. The id is in both."""
        return value.get("id") or value.get("email") if isinstance(value, dict) else value

    @field_validator("time", mode="before")
    @classmethod
    def _time(cls, value: Any) -> Any:
        return parse_time(value) if isinstance(value, str) else value

    @property
    def fields(self) -> dict[str, Any]:
        return {
            "annotator": self.knowns.email or self.completed_by,
            "seconds": self.lead_time,
            "id": self.id,
            "created": self.time,
            "overruled": self.knowns.overruled,
        }


class ReviewItem(Stored):
    """A Review task's data: one typed rule of one side."""

    of: Interface
    split: Split
    id: str
    rule: RuleText


def read_exports(paths: Iterable[Path]) -> Answers:
    """The answers in any number of exports, which may overlap, of any of a study's projects."""
    reader = _Reader()
    for path in paths:
        for task in _tasks(path):
            reader.add(task, f"{path.name}, task {task.get('id', '?')}")
    return reader.answers()


def task_side(task: Mapping[str, Any]) -> Side:
    """A task's side. Whether it failed is kept out of the data, where annotators could see it."""
    meta = task.get("meta")
    failed = meta.get("failed") if isinstance(meta, dict) else None
    interface = task["data"]["interface"]
    return Side.model_validate(
        task["data"] | {"failed": failed, "interface": interface.replace("rating", "really-know")}
    )


def _tasks(path: Path) -> list[dict[str, Any]]:
    text = read_text(path)
    if not text.lstrip().startswith(("[", "{")):
        raise InputError(f"is not JSON. A CSV or TSV export drops skips and selections. {_HOW}", path)
    tasks = parse_json(text, path)
    if isinstance(tasks, dict):
        tasks = tasks.get("tasks", [tasks])
    if not isinstance(tasks, list) or not all(isinstance(task, dict) for task in tasks):
        raise InputError(f"is not a Label Studio export. {_HOW}", path)
    if not all(isinstance(task.get("data"), dict) for task in tasks):
        if any("annotation_id" in task or "annotator" in task for task in tasks):
            raise InputError(f"is a JSON_MIN export, which drops skips and selections. {_HOW}", path)
        raise InputError(f"is not a full JSON export: like JSON_MIN, its tasks have no `data`. {_HOW}", path)
    if tasks and not any(_project(task) for task in tasks):
        raise InputError(f"is the export of an unrelated project: no task in it was made by Knowns. {_HOW}", path)
    return tasks


def _project(task: Mapping[str, Any]) -> Project | None:
    return next((project for project in PROJECTS if task["data"].get("interface") == project), None)


class _Reader:
    def __init__(self) -> None:
        self.annotations: list[tuple[Annotation, tuple[str, Reading]]] = []
        self.ratings: list[Rating] = []
        self.sides: dict[SideKey, Side] = {}
        self.verdicts: list[tuple[float, tuple[SideKey, str], Review]] = []
        self.problems: list[Problem] = []
        self.emails: dict[str, str] = {}

    def add(self, task: Mapping[str, Any], where: str) -> None:
        project = _project(task)
        if task.get("knowns_practice"):  # training and known-answer tasks
            return
        if project is None or not {"candidates", "rule"} & task["data"].keys():
            self.problems.append(Problem(where, task["data"].get("problem") or "the task was never prepared"))
            return
        try:
            submissions = list(self._submissions(task, where))
            if project == "review":
                self._add_review(ReviewItem.model_validate(task["data"]), submissions)
                return
            side = task_side(task)
        except ValidationError as error:
            self.problems.append(Problem(where, describe(error)))
            return
        self._keep(side, where, shown_for_rules=project != "rating")
        for submission in submissions:
            place = f"{where} ({side.split} pair {side.id}, annotator {submission.fields['annotator']})"
            (self._add_rating if project == "rating" else self._add_annotation)(side, submission, place)

    def answers(self) -> Answers:
        verdicts = {item: verdict for _, item, verdict in sorted(self.verdicts, key=lambda entry: entry[0])}
        # An export from before the plugin was installed knows a person by number, and a later one by email.
        named = [
            (replace(a, annotator=self.emails.get(a.annotator, a.annotator)), found) for a, found in self.annotations
        ]
        readings = dict(named)
        ratings = [
            replace(rating, annotator=self.emails.get(rating.annotator, rating.annotator)) for rating in self.ratings
        ]
        annotations = []
        for annotation in latest(annotation for annotation, _ in named):
            where, reading = readings[annotation]
            self.problems += [Problem(where, fault) for fault in reading.faults]
            if reading.is_blank:
                self.problems.append(Problem(where, "no vote: it has no rule, nor “no rule applies”"))
            else:
                choices = tuple(replace(c, review=verdicts.get((annotation.key, c.rule))) for c in annotation.choices)
                annotations.append(replace(annotation, choices=choices))
        return Answers(annotations, latest(ratings), self.sides, list(dict.fromkeys(self.problems)))

    def _submissions(self, task: Mapping[str, Any], where: str) -> Iterator[_Submission]:
        entries = task.get("annotations") or []
        for entry in entries if isinstance(entries, list) else [entries]:
            try:
                submission = _Submission.model_validate(entry)
            except ValidationError as error:
                self.problems.append(Problem(where, f"an annotation cannot be read: {describe(error)}"))
                continue
            if submission.knowns.email:
                self.emails[submission.completed_by] = submission.knowns.email
            if not submission.was_cancelled:
                yield submission

    def _keep(self, side: Side, where: str, *, shown_for_rules: bool) -> None:
        known = self.sides.setdefault(side.key, side)
        if not (same_sentence(known.complex, side.complex) and same_sentence(known.simple, side.simple)):
            raise InputError(
                f"{where}: the {side.split} pair {side.id!r} has other sentences than in an earlier task. "
                "These exports come from different studies; convert each study's apart."
            )
        if shown_for_rules:
            self.sides[side.key] = side

    def _add_annotation(self, side: Side, submission: _Submission, where: str) -> None:
        reading = read_rules(submission.result or [], side.candidates)
        annotation = Annotation(*side.key, choices=reading.choices, failure=side.failed, **submission.fields)
        self.annotations.append((annotation, (where, reading)))

    def _add_rating(self, side: Side, submission: _Submission, where: str) -> None:
        try:
            marks, failure_types = read_marks(submission.result or [])
        except InputError as error:
            self.problems.append(Problem(where, str(error)))
        else:
            self.ratings.append(Rating(*side.pair_key, failure_types=failure_types, **(marks | submission.fields)))

    def _add_review(self, item: ReviewItem, submissions: Iterable[_Submission]) -> None:
        for submission in submissions:
            if verdict := read_verdict(submission.result or []):
                time = submission.time.timestamp() if submission.time else 0
                self.verdicts.append((time, ((item.of, item.split, item.id), item.rule), verdict))
