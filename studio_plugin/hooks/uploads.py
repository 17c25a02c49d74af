"""A table uploaded to a study's project is read as every corpus is.

Label Studio's reader would turn `NA` into nothing.
"""

import tempfile
from pathlib import Path
from typing import Any

from data_import.models import FileUpload
from rest_framework.exceptions import ValidationError

from converters.errors import InputError
from converters.io.corpus import column_name
from converters.io.tables import read_table
from studio_plugin.models import Board


def read_like_a_corpus() -> None:
    """Label Studio has no setting for its file reader, so the method is wrapped."""
    stock = FileUpload.read_tasks

    def read_tasks(upload: Any, *arguments: Any, **options: Any) -> Any:
        if upload.format.lower() not in (".csv", ".tsv", ".txt") or not Board.of(upload.project_id):
            return stock(upload, *arguments, **options)
        with tempfile.TemporaryDirectory() as folder, upload.file.open("rb") as file:
            path = Path(folder, Path(upload.file_name).name)
            path.write_bytes(file.read())
            try:
                return [{"data": dict(row.cells)} for row in read_table(path, column_name, ["complex"])]
            except InputError as error:
                raise ValidationError(str(error).replace(str(path), path.name.partition("-")[2])) from None

    FileUpload.read_tasks = read_tasks
