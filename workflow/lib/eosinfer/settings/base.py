"""What all settings share: they are frozen, refuse unknown keys, and name the key at fault."""

import itertools
import json
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from eosinfer.errors import InputError

Positive = Annotated[float, Field(gt=0)]
Mass = Annotated[float, Field(ge=0.1, le=5)]


def rising(values: Any) -> Any:
    if any(low >= high for low, high in itertools.pairwise(values)):
        raise ValueError("the values must rise")
    return values


MassRange = Annotated[tuple[Mass, Mass], AfterValidator(rising)]


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, section by section."""
    result = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
        result[key] = merged(result[key], value) if nested else value
    return result


def _explain(error: ValidationError) -> str:
    # A misspelt key is also a missing one; the misspelling is the more useful of the two.
    fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    parts = [str(part) for part in fault["loc"]]
    key = ".".join(part for part in parts if "[" not in part and not part.startswith("constrained"))
    if fault["type"] in ("extra_forbidden", "missing"):
        return f"{key}: {'missing' if fault['type'] == 'missing' else 'unknown key'}"
    cause = fault["msg"].removeprefix("Value error, ")
    given = "" if isinstance(fault["input"], Mapping) else f" (got {fault['input']!r:.60})"
    return f"{key}: {cause}{given}" if key else cause + given


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def parse(cls, values: Any, source: str = "settings") -> Self:
        """Validate `values`; an error names their `source` and the key."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(f"{source}: {_explain(error)}") from None

    def changed(self, changes: Mapping[str, Any], source: str = "settings") -> Self:
        return self.parse(merged(self.plain(), changes), source)

    def plain(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def canonical(self) -> str:
        return json.dumps(self.plain(), sort_keys=True)
