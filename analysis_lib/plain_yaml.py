"""YAML in which a postcode or a country's code stays as it was typed."""

import re
from typing import Any

import yaml


class _Loader(yaml.SafeLoader):
    """YAML 1.1 reads 02134 as an octal number, NO as false and 1:30 as 90. This knows only JSON's own values."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012


for tag, pattern in {
    "null": "null|Null|NULL|None|~|",
    "bool": "true|True|false|False",
    "int": "-?(0|[1-9][0-9]*)",
    "float": r"-?(0|[1-9][0-9]*)\.[0-9]+",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{tag}", re.compile(f"({pattern})$"), None)


def load_yaml(text: str) -> Any:
    """The value that the text holds.

    >>> load_yaml("{postcode: 02134, region: NO, area: 85.5, parking: null}")
    {'postcode': '02134', 'region': 'NO', 'area': 85.5, 'parking': None}
    """
    return yaml.load(text, _Loader)
