"""The error for mistakes that a user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A problem with the user's data or parameters. The message says what to do.

    Examples
    --------
    >>> isinstance(InputError("There is no price column."), ValueError)
    True
    """

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback.
        return [f"InputError: {self}"]


class MissingColumnError(InputError):
    """The data has none of the features that a study uses, so it cannot test that study's claims."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Suggest the nearest known name, or else list them."""
    names = list(known)
    nearest = get_close_matches(name, names, n=1)
    return f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(names[:50])}."
