"""The errors that a user can act on. The command line prints them as one line."""


class EosinferError(Exception):
    """Base of the errors below."""


class InputError(EosinferError, ValueError):
    """A file, a setting or an argument cannot be used."""


class ArgumentError(InputError, TypeError):
    """A call does not fit the function's parameters."""


class ConvergenceError(EosinferError, RuntimeError):
    """The sampler did not converge within its limit."""
