"""Models whose parameters a user can bound or fix through the setting `bounds`."""

from collections.abc import Mapping
from typing import ClassVar

from eosinfer.errors import InputError
from eosinfer.models.model import Model

Ranges = Mapping[str, tuple[float, float]]


class Ranged(Model):
    """The prior is flat over each range. One without a width fixes its parameter."""

    options: ClassVar[tuple[str, ...]] = ("bounds",)

    def _set_up(self) -> None:
        usual = self.usual_ranges()
        given = {name: (low, high) for name, low, high in self.settings.bounds or ()}
        for name in given.keys() - usual:
            raise InputError(f"model: bounds: {self.name} has no {name}; it has {', '.join(usual)}")
        if hasattr(type(self), "bounds"):
            raise InputError(f"{type(self).__name__}.bounds would not be used; pass bounds=")
        ranges = {**usual, **given}
        self.bounds = {name: ends for name, ends in ranges.items() if ends[0] < ends[1]}
        self.fixed = {name: low for name, (low, high) in ranges.items() if low == high}
        if not self.parameter_names:
            raise InputError("model: bounds: leaves nothing to fit; for one EoS use `eos`")

    def usual_ranges(self) -> Ranges:
        raise NotImplementedError
