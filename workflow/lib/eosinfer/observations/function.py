"""An entry that names a Python function."""

import importlib.util
import pkgutil
import sys
from pathlib import Path
from typing import Any

from eosinfer.errors import InputError
from eosinfer.observations.calling import blame
from eosinfer.observations.entries import Entry, Sources
from eosinfer.observations.likelihood import Likelihood
from eosinfer.settings.base import Positive, Settings


class Normal(Settings):
    mean: float
    error: Positive


def _module_in(path: Path, sources: Sources) -> Any:
    """Run a file once for each observations file. Like a script, it can import its neighbours."""
    if path not in sources.modules:
        spec = importlib.util.spec_from_file_location(f"_eosinfer_{path.stem}", path.absolute())
        if not (path.is_file() and spec and spec.loader):
            raise InputError(f"{path}: is not a Python file")
        # A dataclass looks its module up by name.
        sys.modules[spec.name] = sources.modules[path] = importlib.util.module_from_spec(spec)
        if (folder := str(path.absolute().parent)) not in sys.path:
            sys.path.append(folder)
        try:
            spec.loader.exec_module(sources.modules[path])
        except Exception as error:
            raise blame("it cannot be run", error, spec.origin) from error
    return sources.modules[path]


class FunctionEntry(Entry):
    function: Any
    """Its name in `file`; or `module:name` of an installed one; or from Python, itself."""
    file: Path | None = None
    parameters: dict[str, Any] = {}  # noqa: RUF012

    def _found(self, sources: Sources) -> Any:
        if callable(self.function):
            return self.function
        try:
            if self.file is None:
                return pkgutil.resolve_name(str(self.function))
            return getattr(_module_in(sources.locate(self.file), sources), str(self.function))
        except InputError:
            raise
        except ImportError, AttributeError, ValueError:
            raise InputError(
                f"no function {self.function!r} in {self.file or 'any module'}; "
                "name it as in `file: mine.py, function: log_likelihood`"
            ) from None

    def build(self, sources: Sources) -> Likelihood:
        priors = dict(self.parameters)
        for name in (name for name in priors if isinstance(priors[name], dict)):
            from scipy.stats import norm

            prior = Normal.parse(priors[name], f"parameters.{name}")
            priors[name] = norm(prior.mean, prior.error)
        return Likelihood(self.name, self._found(sources), priors, role=self.role)
