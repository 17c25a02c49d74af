"""A study's progress, quality and cost: what the progress page and `knowns status` show."""

from collections import Counter, defaultdict
from statistics import median
from typing import Any

from django.db.models import Count, F, Q, Sum
from tasks.models import Task

from analysis.labels.agreement import alpha
from analysis.labels.voting import Ballot
from converters.records.answers import Annotation, Choice
from converters.records.pairs import INTERFACES, Candidate
from converters.studio.exports import PROJECTS
from converters.studio.results import read_rules
from converters.text.rules import RULE_TYPES
from studio_plugin.models import ACCEPTED, Attempt, Board, Member, Practice, Study, Work
from studio_plugin.work import places, team


def status(study: Study) -> dict[str, Any]:
    boards = sorted(study.boards.all(), key=lambda board: list(PROJECTS).index(board.kind))
    projects = [_project(board, study) for board in boards]
    people = _people(study)
    to_come = sum(project["open_places"] for project in projects if project["interface"] != "review")
    rejected = Work.objects.filter(item__board__study=study, state="done").exclude(rejection="", overruled="")
    return {
        "study": study.name,
        "title": boards[0].project.title.rpartition(": ")[0] if boards else "",
        "projects": projects,
        "people": people,
        "cost": {
            "so_far": study.budget.cost(sum(person["paid_tasks"] for person in people)),
            "to_come": study.budget.cost(to_come),
            "limit": study.budget.limit or None,
        },
        "rejections": list(
            rejected.order_by("-pk").values(
                "annotation",
                "seconds",
                "overruled",
                reason=F("rejection"),
                email=F("user__email"),
                task=F("item"),
                project=F("item__board"),
            )
        ),
    }


def _project(board: Board, study: Study) -> dict[str, Any]:
    wanted = study.protocol.annotators
    unfinished = Q(filled__lt=wanted) & ~Q(state="idle")
    counts: dict[str, Any] = board.items.aggregate(
        tasks=Count("pk", filter=~Q(state="idle")),
        complete=Count("pk", filter=Q(filled__gte=wanted)),
        waiting=Count("pk", filter=Q(state="waiting")),
        left_out=Count("pk", filter=Q(state="idle")),
        open_places=Sum(wanted - F("filled"), filter=unfinished, default=0),
    )
    if board.kind == "review":
        counts["complete"] = Task.objects.filter(project=board.pk, is_labeled=True).count()
        counts["open_places"] = counts["tasks"] - counts["complete"]
    agreement = alpha(_ballots(board))[0] if board.kind in INTERFACES else None
    return {"interface": board.kind, "id": board.pk, "title": board.project.title, **counts, "alpha": agreement}


def _ballots(board: Board) -> list[Ballot]:
    results: dict[int, list[Any]] = defaultdict(list)
    accepted = Work.objects.filter(ACCEPTED & ~places.by_excluded(), item__board=board)
    for item, result in accepted.values_list("item", "annotation__result"):
        results[item].append(result)
    ballots = []
    for item, offered in board.items.filter(filled__gt=1).values_list("pk", "task__data__candidates").iterator():
        candidates = [Candidate.model_validate(candidate) for candidate in offered]
        chosen: list[tuple[Choice, ...]] = [read_rules(result, candidates).choices for result in results[item]]
        ballots.append(Ballot([Annotation(board.kind, "valid", "", "", choices) for choices in chosen], candidates))
    return ballots


def _people(study: Study) -> list[dict[str, Any]]:
    work: dict[int, list[float]] = defaultdict(list)
    for user, seconds in Work.objects.filter(item__board__study=study, state="done").values_list("user", "seconds"):
        work[user].append(seconds)
    accepted, practised = (Counter(rows.values_list("user", flat=True)) for rows in places.paid(study))
    tasks = Practice.objects.filter(board__study=study).in_bulk()
    attempts: dict[int, list[Attempt]] = defaultdict(list)
    for attempt in Attempt.objects.filter(practice__in=tasks, state__in=("passed", "missed")).order_by("pk"):
        attempt.practice = tasks[attempt.practice_id]
        attempts[attempt.user_id].append(attempt)

    def person(member: Member) -> dict[str, Any]:
        times, tries, paid = work[member.pk], attempts[member.pk], accepted[member.pk] + practised[member.pk]
        return {
            "email": member.user.email,
            "role": member.role,
            "state": "excluded" if member.is_excluded else "paused" if member.is_paused else "active",
            "trained": member.trained,
            "training_attempts": sum(attempt.practice.is_training for attempt in tries),
            "annotations": len(times),
            "rejected": len(times) - accepted[member.pk],
            "median_seconds": median(times) if times else None,
            "minutes": round((sum(times) + sum(attempt.seconds for attempt in tries)) / 60, 1),
            **_accuracy(tries),
            "paid_tasks": paid,
            "pay": study.budget.cost(paid),
        }

    return [person(member) for member in team.everybody() if not member.is_manager or work[member.pk]]


def _accuracy(attempts: list[Attempt]) -> dict[str, float | None]:
    """Right rules chosen ÷ right rules (the thesis's equation 4.1), on first tries: later ones have seen the key."""
    first = {attempt.practice_id: attempt for attempt in reversed(attempts)}.values()
    found = [attempt.practice.record.found(attempt.chosen) for attempt in first]
    totals = {kind: [sum(counts[kind][part] for counts in found) for part in (0, 1)] for kind in RULE_TYPES}
    return {f"{kind}_accuracy": chosen / right if right else None for kind, (chosen, right) in totals.items()}
