"""The words and units that we know: the files in ``words/``, CLDR's, and a user's own."""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import PositiveFloat, TypeAdapter, ValidationError

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.listings import cldr
from analysis_lib.listings.phrases import Phrase, phrase

type Words = str | Path | Mapping[str, Any] | None
FOLDER = Path(__file__).parent / "words"
_LIST = str | list[str]
_LISTS = dict[str, _LIST]
_SECTION_TYPES = {
    **dict.fromkeys(["multipliers", "area_units", "length_units", "rent_periods", "months"], dict[str, PositiveFloat]),
    **dict.fromkeys(["abbreviations", "currencies"], dict[str, str]),
    "number_words": dict[str, int],
    "local_multipliers": dict[str, dict[str, PositiveFloat]],
}


class Lexicon:
    """Sections of words. Each is a list of phrases, or a mapping to numbers, names or such lists."""

    def __init__(self, sections: Mapping[str, Any]) -> None:
        self.sections = sections

    def entries(self, section: str, key: str | None = None) -> list[str]:
        """A list as it is written."""
        return listed(self.sections[section] if key is None else self.sections[section].get(key, ""))

    def phrases(self, section: str, key: str | None = None) -> list[Phrase]:
        return [phrase(entry) for entry in self.entries(section, key)]

    def keys(self, section: str) -> dict[Phrase, str]:
        """Every phrase in a mapping of lists, with the key of its list."""
        return {entry: key for key in self.sections[section] for entry in self.phrases(section, key)}

    def per(self, units: dict[Phrase, Any]) -> dict[Phrase, Any]:
        """The units as rates, such as "per week" and "/m²"."""
        return {per + unit: value for per in self.phrases("per_words") for unit, value in units.items()}

    @cache  # noqa: B019, since a lexicon is itself kept for good
    def table(self, section: str) -> dict[Phrase, Any]:
        """A mapping by phrase: what CLDR has for it, and over that our own entries."""
        entries = cldr.words(tuple(self.entries("languages"))).get(section, {}) | self.sections.get(section, {})
        return {phrase(text): value for text, value in entries.items()}


def listed(words: str | list[str]) -> list[str]:
    """The entries of "a, b" or of ["a", "b, c"]."""
    text = words if isinstance(words, str) else ", ".join(words)
    return [entry for entry in re.split(r"\s*,\s*", text.strip()) if entry]


@cache
def _built_in() -> dict[str, Any]:
    files = (yaml.load(path.read_text("utf-8"), yaml.CSafeLoader) for path in sorted(FOLDER.glob("*.yml")))
    return {name: section for sections in files for name, section in sections.items()}


def own_words(words: Words) -> dict[str, Any]:
    """A user's words, from a YAML file or a mapping, checked against the sections that they extend."""
    if isinstance(words, str | Path):
        try:
            words = yaml.load(Path(words).expanduser().read_bytes(), yaml.BaseLoader)
        except (OSError, yaml.YAMLError) as error:
            raise InputError(f"words: {words} cannot be read as a YAML file. {error}") from error
    words = words or {}
    if not isinstance(words, Mapping):
        raise InputError("words must name sections, as in {area_units: {tsubo: 3.306}}.")
    checked = {}
    for name, section in words.items():
        if name not in _built_in():
            raise InputError(f"words: there is no section {name!r}. {did_you_mean(name, _built_in())}")
        try:
            checked[name] = TypeAdapter(_section_type(name)).validate_python(section)
        except ValidationError as error:
            raise InputError(f"words: {name} cannot be {section!r}. {error.errors()[0]['msg']}.") from error
    for role in checked.get("headers", {}).keys() - _built_in()["headers"].keys():
        raise InputError(f"words: there is no role {role!r}. {did_you_mean(role, _built_in()['headers'])}")
    return checked


def _section_type(name: str) -> Any:
    return _SECTION_TYPES.get(name, _LIST if isinstance(_built_in()[name], str) else _LISTS)


def lexicon(own: Words = None) -> Lexicon:
    """The built-in words, extended by what `own_words` gives."""
    return _lexicon(json.dumps(own or {}, sort_keys=True))


@cache
def _lexicon(own: str) -> Lexicon:
    sections = dict(_built_in())
    for name, added in json.loads(own).items():
        known = sections[name]
        if isinstance(known, str):
            sections[name] = [known, *listed(added)]
        elif name == "headers":
            # A user's header words come before ours.
            sections[name] = known | {role: [", ".join(listed(words)), *known[role]] for role, words in added.items()}
        elif _section_type(name) is _LISTS:
            sections[name] = known | {key: [known.get(key, ""), *listed(words)] for key, words in added.items()}
        else:
            sections[name] = known | added
    return Lexicon(sections)
