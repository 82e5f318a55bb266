"""How numba compiles our kernels, and where it keeps them.

numba checks a cached function against its own file alone, and its cache has no lock. So the
cache folder is named after the text of every file that can go into a kernel, and after the
processor: an edit anywhere, or another type of node, gets a folder of its own. Copies of one
source share theirs.
"""

import contextlib
import functools
import gc
import hashlib
import os
import pickle
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, cast

import llvmlite.binding
import numba
import platformdirs
from numba.core import serialize
from numba.core.caching import CompileResultCacheImpl, FunctionCache, _CacheLocator
from numba.core.runtime import rtsys

_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",  # no zero check in divisions, so that loops vectorise
    "fastmath": {"contract"},  # fused multiply-add only; NaN and infinity keep their meaning
    "no_cfunc_wrapper": True,
    "_nrt": False,  # callers own every array, which spares an atomic count per argument
}


@functools.cache
def cache_folder() -> Path:
    """The folder for this source on this type of processor."""
    library = Path(__file__).parent
    digest = hashlib.sha256(numba.__version__.encode())
    digest.update(llvmlite.binding.get_host_cpu_features().flatten().encode())
    for path in sorted(library.glob("*.py")) + sorted(library.glob("[!_]*/**/*.py")):
        source = path.read_bytes()
        if b"eosinfer.compiled" in source or path.name == "units.py":
            digest.update(source)
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("eosinfer")
    return Path(root, f"{llvmlite.binding.get_host_cpu_name()}-{digest.hexdigest()[:16]}")


class _Place(_CacheLocator):
    """The folder's name stands for the source, so neither a file's path nor its time counts."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._function, self._py_file = function, file

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> _Place:
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(cache_folder() / self._function.__module__)

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


class _CheckedCode(CompileResultCacheImpl):
    """zlib's checksum keeps damaged machine code from being run."""

    _locator_classes = (_Place,)

    def reduce(self, compiled: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(compiled)), 1)

    def rebuild(self, context: Any, payload: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(payload)))


class _ForgivingCache(FunctionCache):
    """What cannot be loaded is compiled anew, and what cannot be saved is not."""

    _impl_class = _CheckedCode

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own method first imports all that compiling may need, which takes half a second.
        try:
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # unpickling damaged bytes can raise anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(signature, compiled)


@contextlib.contextmanager
def _uncollected() -> Iterator[None]:
    """Compiling makes millions of objects. Searching them for cycles adds a third to its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = _ForgivingCache(function)
    compiled.compile = _uncollected()(compiled.compile)
    return cast(Function, compiled)


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a helper into its callers, so that their loops vectorise."""
    options = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(**options)(function))
