"""The errors that a user can act on. The command line prints them as one line."""


class EosinferError(Exception):
    """Base of the errors below."""


class InputError(EosinferError, ValueError):
    """A file, a setting or an argument cannot be used. It is a ValueError.

    Examples
    --------
    >>> eosinfer.load_eos("SLI")
    Traceback (most recent call last):
    eosinfer.errors.InputError: SLI: is neither a file nor in the catalogue; did you mean SLY?
    """


class ArgumentError(InputError, TypeError):
    """A call does not fit the function's parameters."""


class ConvergenceError(EosinferError, RuntimeError):
    """The sampler did not converge within its limit. It is a RuntimeError.

    Examples
    --------
    >>> eosinfer.fit("J0740", preset="paper", settings={"sampler": {"max_steps": 10}})
    Traceback (most recent call last):
    eosinfer.errors.ConvergenceError: no convergence in 10 steps: ...
    """
