"""Which projects a person reaches, and how they are told no."""

from dataclasses import dataclass
from typing import Self

from django.db.models import Q, QuerySet
from projects.models import Project

from studio_plugin.models import Board, Member, OpenProject

FOR_MANAGERS = "Only a manager can do this."
EXCLUDED = "You are no longer part of this study."


@dataclass(frozen=True)
class Link:
    """Where a person can go on. The page shows a button, or goes there at once."""

    text: str
    url: str
    follow: bool = False

    @classmethod
    def to_stream(cls, board: Board, text: str) -> Self:
        return cls(text, f"/projects/{board.pk}/data?labeling=1")


LEAVING = Link("Return to Prolific", "/knowns/leave/", follow=True)


class Refused(Exception):
    """The person may not do this; the message tells them why."""

    status = 403

    def __init__(self, message: str, link: Link | None = None) -> None:
        super().__init__(message)
        self.link = link


class Stopped(Refused):
    """They may do no more, through no fault of theirs."""


class NoTaskLeft(Stopped):
    status = 404


def reachable(member: Member) -> QuerySet:
    """The projects of someone who is no manager. Review is the managers' own."""
    boards = Board.objects.exclude(kind="review")
    if member.is_excluded:
        return Project.objects.none()
    if visit := member.visit:
        own = boards.filter(study=visit.invitation.study_id, kind=visit.invitation.kind)
        return Project.objects.filter(pk__in=own.values("pk"))
    others = ~Q(pk__in=Board.objects.values("pk")) if member.sees_all else Q(pk__in=OpenProject.objects.values("pk"))
    return Project.objects.filter(Q(pk__in=boards.values("pk")) | others)


def check_reaches(member: Member, project_id: int, board: Board | None) -> None:
    if member.is_manager:
        return
    if member.is_excluded:
        raise Refused(EXCLUDED, LEAVING if member.visit else None)
    is_everybodys = board and board.kind != "review" and not member.visit  # the usual case needs no query
    if not (is_everybodys or reachable(member).filter(pk=project_id).exists()):
        raise Refused("This project is not open to you.")
