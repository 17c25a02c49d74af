"""A study's progress, quality and cost: what the progress page and `knowns status` show."""

from collections import Counter, defaultdict
from decimal import Decimal
from statistics import median
from typing import Any

from django.db.models import Count, F, Max, Q, Sum
from tasks.models import Task

from analysis.labels.agreement import alpha
from analysis.labels.voting import Ballot
from converters.records.answers import Annotation, Choice
from converters.records.pairs import INTERFACES, Candidate
from converters.studio.exports import PROJECTS
from converters.studio.results import read_rules
from converters.text.rules import RULE_TYPES
from studio_plugin.models import Attempt, Board, Invitation, Member, Practice, Seat, Study, Work
from studio_plugin.work import crowd, judging, ledger, places, team


def status(study: Study) -> dict[str, Any]:
    boards = sorted(study.boards.all(), key=lambda board: list(PROJECTS).index(board.kind))
    projects = [_project(board) for board in boards]
    to_come = sum(
        ledger.price_in(board) * project["open_places"]
        for board, project in zip(boards, projects, strict=True)
        if board.kind != "review"
    )
    last_entry = study.ledger.aggregate(last=Max("pk", default=0))["last"]
    people = _people(study, ledger.balances(study, last_entry))
    done = Work.objects.filter(item__board__study=study, state="done")
    times = list(done.filter(item__board__kind="check", counts=True).values_list("seconds", flat=True))
    return {
        "study": study.name,
        "title": (boards[0].project.title.rpartition(": ")[0] or boards[0].project.title) if boards else study.name,
        "projects": projects,
        "people": people,
        "cost": {
            "so_far": round(sum(person["pay"] for person in people), 2),
            "to_come": float(ledger.cents(Decimal(to_come))),
            "limit": study.budget.limit or None,
        },
        "last_entry": last_entry,
        "check_seconds": {
            "assumed": study.budget.seconds_per_check,
            "measured": median(times) if times else None,
            "checks": len(times),
        },
        "invitations": [terms(invitation) for invitation in study.invitations.order_by("pk")],
        "rejections": list(
            done.exclude(rejection="", overruled="")
            .order_by("-pk")
            .values(
                "annotation",
                "seconds",
                "overruled",
                "is_accepted",
                reason=F("rejection"),
                email=F("user__email"),
                task=F("item"),
                project=F("item__board"),
            )
        ),
    }


def own(board: Board, member: Member) -> dict[str, Any]:
    """What a person is shown of their work in the study. A participant's count is that of their present visit."""
    study, visit = board.study, member.visit
    done = Work.objects.filter(user=member.user, item__board__study=study, state="done")
    before, cap = visit.answered_before if visit else 0, places.cap_of(member, study)
    counted = ledger.paid_answers(study, user=member.user)[member.pk] - before
    return {
        "answers": counted + done.filter(is_paid=False).count(),
        "counted": counted,
        "earned": float(ledger.balances(study, user=member.user)[member.pk].earned),
        "least_seconds": study.protocol.least_seconds(board.kind),
        "limit": cap and cap - before,
    }


def terms(invitation: Invitation) -> dict[str, Any]:
    """With what a participant's visit is worth, for setting Prolific's reward."""
    study, names = invitation.study, ("completion_code", "screen_out_code", "tasks", "places", "reward", "is_revoked")
    practice = Practice.objects.filter(board__study=study, board__kind=invitation.kind, is_retired=False)
    training = practice.filter(is_training=True).count() if study.protocol.pass_mark else 0
    known = min(practice.filter(is_training=False).count(), (invitation.tasks - 1) // study.quality.known_every)
    paid_tasks = invitation.tasks + training + known
    return {name: getattr(invitation, name) for name in names} | {
        "id": invitation.pk,
        "path": crowd.link(invitation),
        "project": invitation.kind,
        "minutes": round(paid_tasks * study.budget.paid_seconds(invitation.kind) / 60, 1),
        "earnings": study.budget.cost(paid_tasks, invitation.kind),
        "joined": invitation.participants.count(),
        "finished": invitation.participants.filter(has_finished=True).count(),
    }


def _project(board: Board) -> dict[str, Any]:
    is_needed, is_shut = ~Q(state="idle"), Q(filled__gte=F("wanted"))
    is_complete = Q(counted__gte=F("wanted")) | (is_shut & Q(counted__gte=judging.enough(board)))
    counts: dict[str, Any] = board.items.aggregate(
        tasks=Count("pk", filter=is_needed),
        complete=Count("pk", filter=is_needed & is_complete),
        given_up=Count("pk", filter=is_needed & is_shut & ~is_complete),
        waiting=Count("pk", filter=Q(state="waiting")),
        left_out=Count("pk", filter=~is_needed),
        open_places=Sum(F("wanted") - F("filled"), filter=is_needed & ~is_shut, default=0),
        for_nobody=Sum("unplaced", filter=is_needed & ~is_shut, default=0),
        counted_answers=Sum("counted", default=0),
    )
    if board.kind == "review":
        counts["complete"] = Task.objects.filter(project=board.pk, is_labeled=True).count()
        counts["open_places"] = counts["tasks"] - counts["complete"]
    agreement = alpha(_ballots(board))[0] if board.kind in INTERFACES else None
    return {"interface": board.kind, "id": board.pk, "title": board.project.title, **counts, "alpha": agreement}


def _ballots(board: Board) -> list[Ballot]:
    results: dict[int, list[Any]] = defaultdict(list)
    for item, result in Work.objects.filter(counts=True, item__board=board).values_list("item", "annotation__result"):
        results[item].append(result)
    ballots = []
    for item, offered in board.items.filter(counted__gt=1).values_list("pk", "task__data__candidates").iterator():
        candidates = [Candidate.model_validate(candidate) for candidate in offered]
        chosen: list[tuple[Choice, ...]] = [read_rules(result, candidates).choices for result in results[item]]
        ballots.append(Ballot([Annotation(board.kind, "valid", "", "", choices) for choices in chosen], candidates))
    return ballots


def _people(study: Study, balances: dict[int, ledger.Balance]) -> list[dict[str, Any]]:
    work: dict[int, list[Any]] = defaultdict(list)
    done = Work.objects.filter(item__board__study=study, state="done")
    for row in done.values_list("user", "seconds", "is_accepted", "counts", named=True):
        work[row.user].append(row)
    tasks = Practice.objects.filter(board__study=study).in_bulk()
    attempts: dict[int, list[Attempt]] = defaultdict(list)
    for attempt in Attempt.objects.filter(practice__in=tasks, state__in=("passed", "missed")).order_by("pk"):
        attempt.practice = tasks[attempt.practice_id]
        attempts[attempt.user_id].append(attempt)
    seats = Seat.objects.filter(item__board__study=study, is_kept=True, item__filled__lt=F("item__wanted"))
    assigned: dict[int, Counter[str]] = defaultdict(Counter)
    for user, kind in seats.values_list("user", "item__board__kind"):
        assigned[user][kind] += 1
    leavers = set(study.boards.values_list("leavers__user", flat=True))
    involved = {*work, *attempts, *balances, *assigned, *leavers}

    def person(member: Member) -> dict[str, Any]:
        answers, tries, balance = work[member.pk], attempts[member.pk], balances[member.pk]
        times = [answer.seconds for answer in answers]
        return {
            "email": member.user.email,
            "prolific_id": member.visit and member.visit.prolific_id,
            "role": member.role,
            "is_involved": member.pk in involved or bool(member.visit),
            "state": _state(member, has_left=member.pk in leavers),
            "trained": member.trained,
            "training_attempts": sum(attempt.practice.is_training for attempt in tries),
            "assigned": dict(assigned[member.pk]),
            "annotations": len(answers),
            "counted": sum(answer.counts for answer in answers),
            "rejected": sum(not answer.is_accepted for answer in answers),
            "median_seconds": median(times) if times else None,
            "minutes": round((sum(times) + sum(attempt.seconds for attempt in tries)) / 60, 1),
            **_accuracy(tries),
            "paid_tasks": balance.tasks,
            "pay": float(balance.earned),
            "paid_out": float(balance.paid_out),
            "owed": float(balance.owed),
        }

    def belongs(member: Member) -> bool:
        if member.visit:
            return bool(member.visit.invitation.study_id == study.pk)
        return not member.is_manager or member.pk in involved

    return [person(member) for member in team.everybody() if belongs(member)]


def _state(member: Member, *, has_left: bool) -> str:
    states = {
        "excluded": member.is_excluded,
        "paused": member.is_paused,
        "finished": member.visit and member.visit.has_finished,
        "left": has_left,
    }
    return next((name for name, holds in states.items() if holds), "active")


def _accuracy(attempts: list[Attempt]) -> dict[str, float | None]:
    """Right rules chosen ÷ right rules (the thesis's equation 4.1), on first tries: later ones have seen the key."""
    first = {attempt.practice_id: attempt for attempt in reversed(attempts)}.values()
    found = [attempt.practice.record.found(attempt.chosen) for attempt in first]
    totals = {kind: [sum(counts[kind][part] for counts in found) for part in (0, 1)] for kind in RULE_TYPES}
    return {f"{kind}_accuracy": chosen / right if right else None for kind, (chosen, right) in totals.items()}
