"""A study's folder."""

import os
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from converters.errors import InputError
from converters.io.corpus import read_corpus
from converters.records.base import digest
from converters.records.pairs import SPLITS, Pair, Split
from knowns.study.settings import Settings, read_settings, write_settings
from label_configs.practice import BUNDLED_TRAINING, KeyedTask, read_practice
from ml_backend.options import Options

SETTINGS = "study.toml"


@dataclass(frozen=True)
class StudyFolder:
    folder: Path
    settings: Settings

    @classmethod
    def open(cls, folder: Path) -> Self:
        if not (folder / SETTINGS).is_file():
            raise InputError(f"is no study: it has no {SETTINGS}. `knowns init` makes one.", folder)
        return cls(folder.resolve(), read_settings(folder / SETTINGS))

    @classmethod
    def create(cls, folder: Path, settings: Settings) -> Self:
        """Check that the data can be read, and only then write the settings."""
        if (folder / SETTINGS).exists():
            raise InputError("is a study already. Edit its study.toml, or choose another folder.", folder)
        study = cls(folder.resolve(), settings.model_copy(update={"id": secrets.token_hex(4)}))
        for split in SPLITS:
            study.pairs(split)
        for path in study.options.ppdb:
            if not path.is_file():
                raise InputError("there is no such rule file", path)
        write_settings(folder / SETTINGS, study.settings)
        return study

    @property
    def id(self) -> str:
        return self.settings.id or digest(self.folder.name)[:8]

    @property
    def tasks(self) -> Path:
        return self.folder / "tasks"

    @property
    def studio(self) -> Path:
        return self.folder / "studio"

    @property
    def server(self) -> Path:
        """Names the Label Studio that the study was last loaded on."""
        return self.studio / "server.json"

    @property
    def was_loaded(self) -> bool:
        return self.server.exists()

    @property
    def exports(self) -> Path:
        return self.folder / "exports"

    @property
    def results(self) -> Path:
        return self.folder / "results"

    @property
    def work(self) -> Path:
        return self.folder / "work"

    @property
    def sides(self) -> Path:
        """Every side of every pair, also those that need no task."""
        return self.work / "pairs.jsonl"

    @property
    def judgements(self) -> Path:
        return self.work / "judgements.jsonl"

    @property
    def inherited(self) -> Path:
        """The answers of the study that this one was made from."""
        return self.work / "inherited" / "votes.csv"

    @property
    def options(self) -> Options:
        data, model = self.settings.data, self.settings.model
        return Options(
            model=str(self.path(model.name)) if model.name and self.path(model.name).is_dir() else model.name or None,
            prompt=model.prompt or None,
            method=model.method,
            ppdb=tuple(map(self.path, data.ppdb)),
            protocol=self.settings.protocol.name,
            benepar=self.path(model.benepar) if model.benepar else None,
        )

    def path(self, setting: str) -> Path:
        return Path(os.path.normpath(self.folder / Path(setting.replace("\\", "/")).expanduser()))

    def pairs(self, split: Split) -> list[Pair]:
        """The split's sample. Each pair draws its own lot, so a larger sample holds the smaller."""
        data = self.settings.data
        corpus, outputs = (data.valid, data.valid_simple) if split == "valid" else (data.test, data.test_simple)
        pairs = read_corpus(self.path(corpus), self.path(outputs) if outputs else None)
        if not self.settings.model.name and not any(pair.simple for pair in pairs):
            raise InputError(
                f"has no outputs. Add a `simple` column, or give --{split}-simple or --model.", self.path(corpus)
            )
        by_lot = sorted((pair.id for pair in pairs), key=lambda name: digest(data.seed, name))
        drawn = set(by_lot[: data.sample or None])
        return [pair for pair in pairs if pair.id in drawn]

    def training(self) -> list[KeyedTask]:
        """The manager's own tasks, and the bundled ones for an interface that those lack."""
        own = self._practice(self.settings.quality.training)
        covered = {task.interface for task in own}
        return own + [task for task in read_practice(BUNDLED_TRAINING) if task.interface not in covered]

    def known_answers(self) -> list[KeyedTask]:
        return self._practice(self.settings.quality.known_answers)

    def _practice(self, setting: str) -> list[KeyedTask]:
        return read_practice(self.path(setting)) if setting else []


def as_setting(path: Path, folder: Path) -> str:
    """A file inside the study's folder by its relative path, so that the folder can move; any other in full."""
    whole, folder = path.resolve(), folder.resolve()
    return (whole.relative_to(folder) if whole.is_relative_to(folder) else whole).as_posix()
