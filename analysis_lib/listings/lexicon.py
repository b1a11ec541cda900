"""The words and units that we know: the files in ``words/``, CLDR's, and a user's own."""

import json
import re
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import yaml
from pydantic import PositiveFloat, TypeAdapter, ValidationError

from analysis_lib.errors import InputError, did_you_mean
from analysis_lib.listings import cldr
from analysis_lib.listings.phrases import Phrase, phrase

type Words = str | Path | Mapping[str, Any] | None
FOLDER = Path(__file__).parent / "words"
NUMBER_SECTIONS = ("multipliers", "area_units", "length_units", "rent_periods", "months")


class Lexicon:
    """Sections of words. Each is a list of phrases, or a mapping to numbers, names or such lists."""

    def __init__(self, sections: Mapping[str, Any]) -> None:
        self.sections = sections
        self._tables: dict[str, dict[Phrase, Any]] = {}

    def entries(self, section: str, key: str | None = None) -> list[str]:
        """A list as it is written."""
        return listed(self.sections[section] if key is None else self.sections[section].get(key, ""))

    def phrases(self, section: str, key: str | None = None) -> list[Phrase]:
        return [phrase(entry) for entry in self.entries(section, key)]

    def table(self, section: str) -> dict[Phrase, Any]:
        """A mapping by phrase: what CLDR has for it, and over that our own entries."""
        if section not in self._tables:
            entries = self._from_cldr.get(section, {}) | self.sections.get(section, {})
            self._tables[section] = {phrase(text): value for text, value in entries.items()}
        return self._tables[section]

    @cached_property
    def _from_cldr(self) -> dict[str, dict[str, Any]]:
        return cldr.words(tuple(self.entries("languages")))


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
    if not isinstance(words or {}, Mapping):
        raise InputError("words must name sections, as in {area_units: {tsubo: 3.306}}.")
    checked = {}
    for name, section in dict(words or {}).items():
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
    if name in NUMBER_SECTIONS:
        return dict[str, PositiveFloat]
    if name in ("abbreviations", "currencies"):
        return dict[str, str]
    special = {"number_words": dict[str, int], "local_multipliers": dict[str, dict[str, PositiveFloat]]}
    return special.get(name, str | list[str] if isinstance(_built_in()[name], str) else dict[str, str | list[str]])


def lexicon(own: Mapping[str, Any] | None = None) -> Lexicon:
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
        elif _section_type(name) == dict[str, str | list[str]]:
            sections[name] = known | {key: [known.get(key, ""), *listed(words)] for key, words in added.items()}
        else:
            sections[name] = known | added
    return Lexicon(sections)
