"""Checking a notebook's parameters against the types in its parameters cell."""

import ast
from contextlib import suppress
from datetime import date
from pathlib import PurePath
from typing import Annotated, Any, Literal

import yaml
from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter, ValidationError

from analysis_lib.errors import InputError, did_you_mean


def _not_zero(value: int) -> int:
    if value == 0:
        raise ValueError("use -1 for all cores, or their number")
    return value


_Count = Annotated[int, Field(ge=1)]
_Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_Activation = Literal["relu", "tanh", "sigmoid", "elu", "gelu", "selu", "silu", "softplus", "linear"]
# papermill overlooks a parameter with a fuller annotation than `int` or `Optional[str]`, so the ranges stand here.
_RANGES: dict[str, Any] = {
    "n_starts stability_seeds n_resamples n_trees min_leaf max_leaf max_depth max_k top_n": _Count,
    "layer_width epochs batch_size": _Count,
    "n_layers n_submarkets": _Count | None,
    "n_folds max_categories valuation_folds shap_rows": Annotated[int, Field(ge=2)],
    "silhouette_rows price_rows sweep_rows valuation_rows cluster_rows classifier_rows backtest_rows": Annotated[
        int, Field(ge=50)
    ],
    "test_share validation_share planted_share coverage": Annotated[float, Field(gt=0, lt=1)],
    "outlier_sd variance_threshold": _Amount,
    "centre_counts layer_counts": Annotated[list[_Count], Field(min_length=1)],
    "alphas": Annotated[list[_Amount], Field(min_length=1)],
    "dropout": Annotated[float, Field(ge=0, lt=1)],
    "activation": _Activation | None,
    "activations": list[_Activation],
    "n_sheets backtest_periods replay_days": Annotated[int, Field(ge=0)],
    "freq": Literal["M", "Q", "Y"] | None,
    "seed": Annotated[int, Field(ge=0, lt=2**31)],
    "n_jobs": Annotated[int, AfterValidator(_not_zero)],
}
READING_OPTIONS: dict[str, Any] = {
    "columns": dict[str, str | None] | None,
    "area_unit": str | None,
    "day_first": bool | None,
    "encoding": str | None,
    "words": dict[str, Any] | str | None,
    "market": Literal["sale", "rent"] | None,
}
TYPES = {name: kind for names, kind in _RANGES.items() for name in names.split()} | READING_OPTIONS
_LENIENT = ConfigDict(coerce_numbers_to_str=True, arbitrary_types_allowed=True)


def coerce(name: str, value: Any, kind: Any) -> Any:
    """The value as its declared type. The command line gives false, null and [a, b] as text.

    >>> coerce("features", "[area, bedrooms]", list[str] | None), coerce("flag", "false", bool)
    (['area', 'bedrooms'], False)
    """
    readings: list[Any] = [str(value) if isinstance(value, PurePath) else value]
    if isinstance(value, str):
        with suppress(yaml.YAMLError):
            parsed = None if value == "None" else yaml.safe_load(value)
            readings = [None, value] if value in ("null", "None", "") else [value, parsed]
            readings = readings[::-1] if isinstance(parsed, dict) and value.startswith("{") else readings
            readings += [[part.strip() for part in value.split(",")]] * isinstance(parsed, str | int | float)
    elif isinstance(value, date):
        readings.append(value.isoformat())
    elif isinstance(value, int | float):
        readings.append([value])
    problems = []
    for reading in readings:
        try:
            return TypeAdapter(kind, config=_LENIENT).validate_python(reading)
        except ValidationError as error:
            problems.append(error.errors()[0]["msg"])
    problem = problems[1] if isinstance(value, str) and value[:1] == "[" and len(problems) > 1 else problems[0]
    raise InputError(f"The parameter {name} cannot be {value!r}. {problem}.")


def without_folders(value: Any) -> Any:
    """A value for a page that may be shared: an absolute path is cut to its last part."""
    return PurePath(value).name if isinstance(value, str) and PurePath(value).is_absolute() else value


def _assigned(source: str) -> dict[str, str]:
    """Each name that a cell assigns, with the source of its annotation."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return {}
    annotations = {}
    for statement in statements:
        match statement:
            case ast.AnnAssign(target=ast.Name(name)):
                annotations[name] = ast.unparse(statement.annotation)
            case ast.Assign():
                annotations |= {target.id: "object" for target in statement.targets if isinstance(target, ast.Name)}
    return annotations


def check_parameters(namespace: dict[str, Any]) -> dict[str, Any]:
    """Check and convert, in place, the parameters in a notebook's globals, and return them.

    The kernel's history holds the parameters cell and then papermill's cell of overrides, so a
    reader who adds a line to the parameters cell has added a parameter.
    """
    declared: dict[str, str] = {}
    overrides: dict[str, str] = {}
    for source in namespace["In"]:
        names = _assigned(source)
        if source.startswith("# Parameters\n") and declared:
            overrides = names
        elif {"data", "output_dir", "seed"} <= set(names):
            declared, overrides = names, {}
    for name in overrides:
        if name not in declared:
            raise InputError(f"There is no parameter {name!r}. {did_you_mean(name, declared)}")
    # Python keeps no annotations of a notebook's variables, so the types come from the cell's source.
    kinds = {name: eval(annotation, namespace) for name, annotation in declared.items()} | TYPES
    parameters = {name: coerce(name, namespace[name], kinds[name]) for name in declared}
    namespace.update(parameters)
    return parameters
