"""Checking a notebook's parameters against the types in its parameters cell."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from pathlib import PurePath
from typing import Annotated, Any, Literal

import yaml
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.plain_yaml import load_yaml

# papermill overlooks a parameter whose annotation holds more than names and brackets, so each range has a name.
type Share = Annotated[float, Field(gt=0, lt=1)]
type Rate = Annotated[float, Field(ge=0, lt=1)]
type TwoOrMore = Annotated[int, Field(ge=2)]
type SampleSize = Annotated[int, Field(ge=50)]
type Seed = Annotated[int, Field(ge=0, lt=2**31)]
type Several[Item] = Annotated[list[Item], Field(min_length=1)]
type Activation = Literal["relu", "tanh", "sigmoid", "elu", "gelu", "selu", "silu", "softplus", "linear"]
type Frequency = Literal["M", "Q", "Y"]

READING_OPTIONS: dict[str, Any] = {
    "columns": dict[str, str | None] | None,
    "area_unit": str | None,
    "day_first": bool | None,
    "encoding": str | None,
    "words": dict | str | None,
    "market": str | None,
}
_LENIENT = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)
_PLAIN = str | int | float | list | dict | PurePath | date | None


def check_parameters(variables: Mapping[str, Any]) -> dict[str, Any]:
    """A notebook's parameters, each checked and converted to the type that it is annotated with.

    The command line gives ``false``, ``null`` and ``[1, 2]`` as text, and papermill passes them on as they are.
    Python keeps a notebook's annotations only after ``from __future__ import annotations``.

    Parameters
    ----------
    variables : dict
        The notebook's ``globals()``. They are only read.

    Returns
    -------
    dict

    Examples
    --------
    >>> check_parameters({"__annotations__": {"show_text": "bool"}, "show_text": "false"})
    {'show_text': False}
    """
    if "__annotations__" not in variables:
        raise InputError("Run `from __future__ import annotations`, and then the parameters cell.")
    names = [name for name, value in variables.items() if isinstance(value, _PLAIN) and not name.startswith("_")]
    types = {name: annotation for name, annotation in variables["__annotations__"].items() if name in variables}
    # papermill only warns of a misspelled parameter, and makes it a variable after the declared ones.
    # Once the notebook has run, its own variables stand there too.
    if "parameters" not in variables and names[-1] not in types:
        raise InputError(
            f"There is no parameter {names[-1]!r}. {did_you_mean(names[-1], types)} "
            f"A parameter of your own needs a type, as in `{names[-1]}: float = 1`."
        )
    return {
        name: coerce(name, variables[name], eval(annotation, dict(variables)))
        for name, annotation in types.items()
        if name in names or variables[name] is Ellipsis
    }


def coerce(name: str, value: Any, kind: Any) -> Any:
    """The first meaning of the value that has the type `kind`.

    >>> coerce("features", "[area, bedrooms]", list[str] | None), coerce("flag", "false", bool)
    (['area', 'bedrooms'], False)
    """
    problems = []
    for meaning in _meanings(value):
        try:
            return TypeAdapter(kind, config=_LENIENT).validate_python(meaning)
        except ValidationError as error:
            problems += error.errors()
    # The deepest complaint is about the meaning that came closest.
    problem = max(problems, key=lambda each: len(each["loc"]))["msg"]
    raise InputError(f"The parameter {name} cannot be {value!r}. {problem}.")


def _meanings(value: Any) -> list[Any]:
    """What a value may mean, with the likeliest first."""
    if isinstance(value, PurePath | date):
        return [value, str(value)]
    if isinstance(value, int | float):
        return [value, [value]]
    if not isinstance(value, str):
        return [value]
    if value in ("null", "None", ""):
        return [None, value]
    with suppress(yaml.YAMLError):
        parsed = load_yaml(value)
        if value.startswith("{"):
            return [parsed, value]
        if isinstance(parsed, list | dict):
            return [value, parsed]
    return [value, [part.strip() for part in value.split(",")]]


def shareable(parameters: Mapping[str, Any], private: tuple[str, ...] = ("home",)) -> dict[str, Any]:
    """The parameters for a page that may be shared.

    An absolute path is cut to its last part. Unless `show_text` is true, the `private` ones become ``...``,
    which no run accepts, so that a rerun cannot silently go without them.
    """
    shown = dict(parameters)
    for name, value in parameters.items():
        if name in private and value and not coerce("show_text", parameters.get("show_text", False), bool):
            shown[name] = ...
        elif isinstance(value, str) and PurePath(value).is_absolute():
            shown[name] = PurePath(value).name
    return shown
