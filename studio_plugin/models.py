"""The plugin's tables. All state is here, and none in memory, so any number of server processes agree."""

from functools import cached_property
from typing import Any, Self

from django.conf import settings
from django.db import models

from analysis.protocol import Budget, ProtocolSettings, Quality
from label_configs.practice import KeyedTask

User = Any
MOST_REPLACEMENTS = 2

_USER = settings.AUTH_USER_MODEL


class Study(models.Model):
    """The part of `study.toml` that the server enforces."""

    name = models.CharField(max_length=64, primary_key=True)
    settings = models.JSONField()

    @cached_property
    def protocol(self) -> ProtocolSettings:
        return ProtocolSettings.model_validate(self.settings["protocol"])

    @cached_property
    def budget(self) -> Budget:
        return Budget.model_validate(self.settings["budget"])

    @cached_property
    def quality(self) -> Quality:
        return Quality.model_validate(self.settings["quality"])

    def lock(self) -> None:
        """Within a transaction, wait for all other changes to the study's work. SQLite's transactions always do."""
        Study.objects.select_for_update().values("pk").get(pk=self.pk)


class Board(models.Model):
    """One of a study's four projects."""

    project = models.OneToOneField("projects.Project", models.CASCADE, primary_key=True, related_name="+")
    study = models.ForeignKey(Study, models.CASCADE, related_name="boards")
    kind = models.CharField(max_length=16)

    @classmethod
    def of(cls, project_id: object) -> Self | None:
        found: Self | None = cls.objects.select_related("study").filter(pk=project_id).first()
        return found


class Item(models.Model):
    """A real task."""

    task = models.OneToOneField("tasks.Task", models.CASCADE, primary_key=True, related_name="+")
    board = models.ForeignKey(Board, models.CASCADE, related_name="items")
    split = models.CharField(max_length=8)
    pair = models.TextField()
    state = models.CharField(max_length=8)
    """`ready`; `waiting` for the backend; or `idle`, when it needs no annotator or can have none."""
    filled = models.PositiveSmallIntegerField(default=0)
    """Places that are taken for good. `places.recount` keeps it true."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["board", "split", "pair"], name="knowns_one_task_a_pair")]
        indexes = [models.Index(fields=["board", "state", "task"], name="knowns_items_in_order")]


class Seat(models.Model):
    """An assignment. A task with seats is only for those who have one; a seat with no user is for anybody."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="seats")
    user = models.ForeignKey(_USER, models.SET_NULL, null=True, related_name="+")


class Work(models.Model):
    """One person's dealings with one task: `open`, `done` or `skipped`."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="work")
    user = models.ForeignKey(_USER, models.CASCADE, related_name="+")
    state = models.CharField(max_length=8, default="open")
    opened_at = models.DateTimeField()
    held_until = models.DateTimeField(null=True, db_index=True)
    """While an open task is held, its place is kept for this person."""
    annotation = models.OneToOneField("tasks.Annotation", models.CASCADE, null=True, related_name="+")
    seconds = models.FloatField(null=True)
    rejection = models.TextField(default="")
    overruled = models.CharField(max_length=8, default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="knowns_one_vote_a_person")]


ACCEPTED = models.Q(state="done") & (models.Q(overruled="accepted") | models.Q(overruled="", rejection=""))
"""Work that passed, or that a manager let pass."""


class Practice(models.Model):
    """A task with an answer key. A known-answer task also has a Label Studio task, so that its number is like any."""

    TRAINING_IDS_FROM = 2_000_000_000

    board = models.ForeignKey(Board, models.CASCADE, related_name="practice")
    content = models.JSONField()
    is_training = models.BooleanField()
    is_retired = models.BooleanField(default=False)
    task = models.OneToOneField("tasks.Task", models.CASCADE, null=True, related_name="+")

    @cached_property
    def record(self) -> KeyedTask:
        return KeyedTask.model_validate(self.content)

    @property
    def task_number(self) -> int:
        return int(self.task_id or self.TRAINING_IDS_FROM + self.pk)


class Attempt(models.Model):
    """A try at a practice task: `open`, `passed`, `missed` or `skipped`."""

    practice = models.ForeignKey(Practice, models.CASCADE, related_name="attempts")
    user = models.ForeignKey(_USER, models.CASCADE, related_name="+")
    state = models.CharField(max_length=8, default="open")
    opened_at = models.DateTimeField()
    seconds = models.FloatField(null=True)
    result = models.JSONField(default=list)
    chosen = models.JSONField(default=list)


class Member(models.Model):
    """A person's standing on this server, in every study."""

    user = models.OneToOneField(_USER, models.CASCADE, primary_key=True, related_name="+")
    role = models.CharField(max_length=16, default="annotator")
    trained = models.JSONField(default=list)
    """The interfaces whose training they have passed."""
    misses_in_a_row = models.PositiveSmallIntegerField(default=0)
    is_paused = models.BooleanField(default=False)
    is_excluded = models.BooleanField(default=False)
    cap = models.PositiveIntegerField(null=True)

    @classmethod
    def of(cls, user: User) -> Self:
        """Whoever joins is an annotator, except the owner."""
        member: Self = cls.objects.filter(user=user).first()
        if not member:
            is_owner = user.is_superuser or getattr(user.active_organization, "created_by_id", None) == user.pk
            member = cls.objects.get_or_create(user=user, defaults={"role": "manager" if is_owner else "annotator"})[0]
        member.user = user
        return member

    @property
    def is_manager(self) -> bool:
        return bool(self.role == "manager")
