"""What the plugin adds to Label Studio's JSON export."""

from functools import cached_property
from typing import Any

from data_export.serializers import BaseExportDataSerializer

from analysis.labels.acceptance import EXCLUDED
from studio_plugin.models import Board, Member, Practice, Work


class ExportSerializer(BaseExportDataSerializer):
    """Each annotation gains `knowns`: its author's email, why it was rejected, and a manager's word on that."""

    def to_representation(self, task: Any) -> Any:
        exported = super().to_representation(task)
        if task.project_id not in self._projects:
            return exported
        if task.pk in self._known_answer_tasks:
            return exported | {"knowns_practice": True}
        work = {w.annotation_id: w for w in Work.objects.filter(item=task.pk).select_related("user")}
        for annotation in exported.get("annotations", ()):
            if found := work.get(annotation["id"]):
                is_excluded = found.user_id in self._excluded
                annotation["lead_time"] = found.seconds
                annotation["knowns"] = {
                    "email": found.user.email,
                    "rejection": EXCLUDED if is_excluded else found.rejection or None,
                    "overruled": "rejected" if is_excluded else found.overruled or None,
                } | ({"excluded": True, "overruled_if_restored": found.overruled or None} if is_excluded else {})
        return exported

    @cached_property
    def _projects(self) -> set[int]:
        return set(Board.objects.values_list("pk", flat=True))

    @cached_property
    def _known_answer_tasks(self) -> set[int]:
        return set(Practice.objects.values_list("task", flat=True))

    @cached_property
    def _excluded(self) -> set[int]:
        return set(Member.objects.filter(is_excluded=True).values_list("pk", flat=True))
