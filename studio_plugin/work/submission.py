"""Storing an answer: timing it, judging it, and opening its place again if it does not count."""

from typing import Any

from django.utils import timezone
from tasks.models import Annotation as StoredAnnotation
from tasks.models import AnnotationDraft, Task

from analysis.labels.acceptance import rejection
from analysis.labels.voting import Ballot, needing_review
from converters.errors import InputError
from converters.records.answers import Annotation, Review
from converters.records.base import digest
from converters.records.pairs import Side
from converters.studio.exports import task_side
from converters.studio.results import Result, read_marks, read_rules
from label_configs.tasks import review_task
from studio_plugin.models import ACCEPTED, Item, Member, Work
from studio_plugin.work import places
from studio_plugin.work.stream import check_may_answer, turn


def submit(item: Item, member: Member, result: Result, *, is_skip: bool) -> Any:
    """The stored annotation. Its time is the server's own, from when the task was opened."""
    with turn(item.board, member):
        check_may_answer(item, member)
        now, user = timezone.now(), member.user
        work = Work.objects.get_or_create(item=item, user=user, defaults={"opened_at": now})[0]
        places.take_seat(item.pk, user)
        work.state, work.held_until = "skipped" if is_skip else "done", None
        work.seconds = round((now - work.opened_at).total_seconds(), 2)
        work.annotation = StoredAnnotation.objects.create(
            task=item.task,
            project_id=item.board_id,
            completed_by=user,
            updated_by=user,
            result=result,
            lead_time=work.seconds,
            was_cancelled=is_skip,
        )
        work.rejection = "" if is_skip else _fault(work, result)
        work.save()
        AnnotationDraft.objects.filter(task=item.pk, user=user).delete()
        if is_skip or work.rejection:
            places.pass_on(item.pk, user.pk)
        _settle(item)
        return work.annotation


def revise(work: Work, member: Member, result: Result) -> None:
    """A changed answer keeps its time. One that was rejected stays so: its place has gone to another."""
    with turn(work.item.board, member):
        work.refresh_from_db()
        if work.state != "done":
            raise places.Refused("A skipped task has gone to someone else.")
        if member.is_excluded or member.is_paused:
            places.check_may_work(work.item.board, member)
        work.annotation.result, work.annotation.updated_by = result, member.user
        work.annotation.save()
        if not work.rejection and (fault := _fault(work, result)):
            Work.objects.filter(pk=work.pk).update(rejection=fault)
            places.pass_on(work.item_id, work.user_id)
        _settle(work.item)


def overrule(work: Work, manager: Member, verdict: Review) -> None:
    with turn(work.item.board, manager):
        counted = Work.objects.filter(ACCEPTED, pk=work.pk).exists()
        Work.objects.filter(pk=work.pk).update(overruled=verdict)
        if counted and verdict == "rejected":
            places.pass_on(work.item_id, work.user_id)
        _settle(work.item)


def as_annotation(work: Work, side: Side, result: Result) -> Annotation:
    choices = read_rules(result, side.candidates).choices
    return Annotation(*side.key, annotator=str(work.user_id), choices=choices, seconds=work.seconds)


def _fault(work: Work, result: Result) -> str:
    board = work.item.board
    if board.kind == "rating":
        try:
            read_marks(result)
        except InputError as error:
            return str(error)
        return ""
    side = task_side({"data": work.item.task.data})
    if read_rules(result, side.candidates).is_blank:
        return "it has no rule that can be read, nor “no rule applies”"
    return rejection(as_annotation(work, side, result), side, board.study.protocol) or ""


def _settle(item: Item) -> None:
    """Count the task's places. Once all are filled, its typed rules that lack a majority go to Review."""
    study = item.board.study
    if places.recount(item.pk, study) < study.protocol.annotators or item.board.kind == "rating":
        return
    side = task_side({"data": item.task.data})
    accepted = item.work.filter(ACCEPTED & ~places.by_excluded()).select_related("annotation")
    ballot = Ballot([as_annotation(work, side, work.annotation.result) for work in accepted])
    rules = needing_review(ballot, study.protocol.voting)
    for board in study.boards.filter(kind="review") if rules else ():
        for rule in rules:
            if not board.items.filter(split=side.split, pair=(name := digest(*side.key, rule))).exists():
                data = review_task(side, rule, ballot.votes[rule], len(ballot.annotations))["data"]
                task = Task.objects.create(project_id=board.pk, data=data)
                Item.objects.create(task=task, board=board, split=side.split, pair=name, state="ready")
