"""Entries of an observations file, and the files that they read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, field_validator, model_validator

from eosinfer.observations.checks import Probability, Spin
from eosinfer.observations.columns import Columns, Vocabulary
from eosinfer.observations.likelihood import Likelihood, Measurement
from eosinfer.observations.wrappers import wrapped
from eosinfer.reading.formats import MAX_BYTES, is_path, open_table
from eosinfer.reading.notation import printed
from eosinfer.reading.table import Table
from eosinfer.settings.base import Settings

Role = Annotated[Literal["data", "prior"], BeforeValidator(lambda text: str(text).lower())]
AS_LIST = BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])


@dataclass
class Sources:
    """Where an entry's files are, and a record of what was read."""

    folder: Path
    paths: list[Path] = field(default_factory=list)
    readings: list[str] = field(default_factory=list)
    modules: dict[Path, Any] = field(default_factory=dict)

    def locate(self, file: Any) -> Any:
        """A path from the folder; a table in memory as it is."""
        if is_path(file):
            self.paths.append(file := self.folder / Path(file).expanduser())
        return file


class Entry(Settings):
    """A subclass adds its keys, and builds the observation."""

    model_config = ConfigDict(coerce_numbers_to_str=True)
    name: str
    type: str
    role: Role = "data"

    @model_validator(mode="before")
    @classmethod
    def _split_printed(cls, given: dict[str, Any]) -> dict[str, Any]:
        """`mass: 1.40 ± 0.05` gives mass_error too."""
        values = dict(given)
        for key, text in given.items():
            if f"{key}_error" in cls.model_fields.keys() - given.keys() and isinstance(text, str):
                value, below, above = printed(text)
                if below > 0:
                    values |= {
                        key: value,
                        f"{key}_error": below if below == above else [below, above],
                    }
        return values

    def build(self, sources: Sources) -> Likelihood:
        raise NotImplementedError

    def parts(self, sources: Sources) -> Sequence[Likelihood]:
        return [self.build(sources)]


class StarEntry(Entry):
    """An entry of a mass, with or without a radius."""

    spin: Spin = 0.0
    neutron_star_probability: Probability = 1.0

    def parts(self, sources: Sources) -> Sequence[Likelihood]:
        part = self.build(sources)
        assert isinstance(part, Measurement)
        return [wrapped(part, self.spin, self.neutron_star_probability)]


class FileEntry(Entry):
    """An entry whose numbers are in a file, or from Python in any table."""

    file: Any
    columns: tuple[str, ...] | dict[str, str] | None = None
    dataset: str | None = None

    @field_validator("file")
    @classmethod
    def _names_a_file(cls, file: Any) -> Any:
        if file is None or isinstance(file, int | float):
            raise ValueError("must be a path")
        return file

    def open(
        self, sources: Sources, vocabulary: Vocabulary, limit: int = MAX_BYTES, numbers: int = 2
    ) -> Table:
        file = sources.locate(self.file)
        return open_table(file, vocabulary.aliases, limit, self.dataset, numbers)

    def read(self, sources: Sources) -> tuple[Likelihood, Columns | str]:
        """The observation, with the columns that it came from or a line that says what was read."""
        raise NotImplementedError

    def build(self, sources: Sources) -> Likelihood:
        observation, origin = self.read(sources)
        sources.readings.append(origin if isinstance(origin, str) else origin.account())
        return observation
