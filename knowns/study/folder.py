"""A study's folder."""

import os
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from analysis.estimates.outputs import wording
from converters.errors import InputError
from converters.io.corpus import read_corpus
from converters.io.files import read_json
from converters.io.votes import read_sides
from converters.records.base import digest
from converters.records.pairs import SPLITS, Pair, Split
from converters.text.words import same_sentence
from knowns.study.settings import Settings, read_settings, write_settings
from label_configs.practice import BUNDLED_TRAINING, KeyedTask, read_practice
from ml_backend.judges.judge import JudgeOptions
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
        protocol = settings.protocol
        if "timed_ratings" not in protocol.model_fields_set:
            protocol = protocol.model_copy(update={"timed_ratings": protocol.design.acceptance == "time"})
        study = cls(folder.resolve(), settings.model_copy(update={"id": secrets.token_hex(4), "protocol": protocol}))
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
    def plan(self) -> Path:
        return self.work / "plan.jsonl"

    @property
    def standing(self) -> Path:
        """Whether each person is excluded, as the server last said."""
        return self.work / "excluded.json"

    @property
    def inherited_marks(self) -> Path:
        """For each split, a digest of the `failed` and `harmed` columns that the earlier study had."""
        return self.inherited.with_name("marks.json")

    @property
    def inherited(self) -> Path:
        """The answers of the study that this one was made from."""
        return self.work / "inherited" / "votes.csv"

    @property
    def options(self) -> Options:
        data, model = self.settings.data, self.settings.model
        return Options(
            model=model.name or None if model.endpoint else self.model_at(model.name),
            endpoint=model.endpoint or None,
            saliency_model=self.model_at(model.saliency_model),
            prompt=model.prompt or None,
            system_prompt=model.system_prompt or None,
            method=model.method,
            ppdb=tuple(map(self.path, data.ppdb)),
            protocol=self.settings.protocol.name,
            benepar=self.path(model.benepar) if model.benepar else None,
        )

    @property
    def judge(self) -> JudgeOptions | None:
        screens = self.settings.protocol.design.screens
        name, endpoint = self.settings.model.judge, self.settings.model.judge_endpoint
        return JudgeOptions.named(name if endpoint else self.model_at(name), endpoint=endpoint) if screens else None

    def path(self, setting: str) -> Path:
        return Path(os.path.normpath(self.folder / Path(setting.replace("\\", "/")).expanduser()))

    def pairs(self, split: Split) -> list[Pair]:
        """The split's sample. Each pair draws its own lot, so a larger sample holds the smaller.

        With one corpus the lots are drawn by the source alone, so that two systems' studies share their sentences.
        """
        data = self.settings.data
        outputs = data.simple if data.corpus else getattr(data, f"{split}_simple")
        pairs = self._corpus(split, self.path(outputs) if outputs else None)
        if any(pair.failed is not None or pair.harmed is not None for pair in pairs):
            pairs = _keeping_marks(pairs, self._marked_outputs(split, pairs))
        if not self.settings.model.name and not any(pair.simple for pair in pairs):
            flag = "--simple" if data.corpus else f"--{split}-simple"
            raise InputError(f"has no outputs. Add a `simple` column, or give {flag} or --model.", self._file(split))
        lots = {pair.id: digest(data.seed, wording(pair.complex) if data.corpus else pair.id) for pair in pairs}
        drawn = set(sorted(lots, key=lambda name: (lots[name], name))[: data.sample or None])
        return [p for p in pairs if p.id in drawn and (not data.corpus or SPLITS[int(lots[p.id], 16) % 2] == split)]

    def marks(self, split: Split) -> str:
        """A digest of what the corpus says of its outputs."""
        return digest(*((pair.id, pair.complex, pair.failed, pair.harmed) for pair in self._corpus(split)))

    def _corpus(self, split: Split, outputs: Path | None = None) -> list[Pair]:
        return read_corpus(self._file(split), outputs)

    def _file(self, split: Split) -> Path:
        return self.path(self.settings.data.corpus or getattr(self.settings.data, split))

    def _marked_outputs(self, split: Split, pairs: list[Pair]) -> dict[str, str | None]:
        """What `failed` and `harmed` speak of: the corpus's own outputs, or else the earlier study's."""
        own = {pair.id: pair.simple for pair in self._corpus(split)}
        if any(own.values()):
            return own
        if self.inherited_marks.exists() and read_json(self.inherited_marks)[split] == self.marks(split):
            sides = read_sides(self.inherited.with_name("pairs.jsonl"))
            marked = [side for side in sides if side.split == split and (side.failed, side.harmed) != (None, None)]
            return {side.id: side.output for side in marked}
        return {pair.id: pair.simple for pair in pairs}

    def training(self) -> list[KeyedTask]:
        """The manager's own tasks, and the bundled ones for an interface that those lack."""
        own = self._practice(self.settings.quality.training)
        covered = {task.interface for task in own}
        return own + [task for task in read_practice(BUNDLED_TRAINING) if task.interface not in covered]

    def known_answers(self) -> list[KeyedTask]:
        return self._practice(self.settings.quality.known_answers)

    def model_at(self, setting: str) -> str | None:
        return str(self.path(setting)) if setting and self.path(setting).is_dir() else setting or None

    def _practice(self, setting: str) -> list[KeyedTask]:
        return read_practice(self.path(setting)) if setting else []


def _keeping_marks(pairs: list[Pair], marked: dict[str, str | None]) -> list[Pair]:
    """`failed` stays with each output that it was given to. `harmed` is a sample, so it stays with all or with none."""
    changed = {p.id for p in pairs if p.id not in marked or not same_sentence(p.simple or "", marked[p.id] or "")}
    dropped = {"harmed": None} if any(pair.harmed is not None for pair in pairs if pair.id in changed) else {}
    return [pair.model_copy(update=dropped | ({"failed": None} if pair.id in changed else {})) for pair in pairs]


def as_setting(path: Path, folder: Path) -> str:
    """A file inside the study's folder by its relative path, so that the folder can move; any other in full."""
    whole, folder = path.resolve(), folder.resolve()
    return (whole.relative_to(folder) if whole.is_relative_to(folder) else whole).as_posix()


def with_model(
    settings: dict[str, str],
    folder: Path,
    name: str | None,
    endpoint: str | None,
    saliency_model: str | None,
    prompt: str | None,
    system_prompt: str | None,
) -> dict[str, str]:
    """The `[model]` settings with what was given. A new model is at no endpoint unless one comes with it."""
    given = {"name": name if endpoint else name and _model_setting(name, folder), "endpoint": endpoint}
    given |= {"saliency_model": saliency_model and _model_setting(saliency_model, folder)}
    given |= {"prompt": prompt, "system_prompt": system_prompt}
    cleared = {"endpoint": "", "saliency_model": ""} if name and not endpoint else {}
    return settings | cleared | {key: value for key, value in given.items() if value}


def with_judge(settings: dict[str, str], folder: Path, judge: str | None, endpoint: str | None) -> dict[str, str]:
    """A new judge is at no endpoint unless one comes with it."""
    JudgeOptions.named(judge, endpoint=endpoint)  # before a bad address is written down
    if not judge:
        return settings
    name = judge if endpoint else _model_setting(judge, folder)
    return settings | {"judge": name, "judge_endpoint": endpoint or ""}


def _model_setting(name: str, folder: Path) -> str:
    """A model's folder as a path among the settings, and a hub's name as it is."""
    return as_setting(Path(name), folder) if Path(name).is_dir() else name
