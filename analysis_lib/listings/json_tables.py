"""The tables in a JSON document: records, pages of records, GeoJSON features and pandas' layouts."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from analysis_lib.listings.headers import BEST, TIER, proposals
from analysis_lib.listings.lexicon import Lexicon

type Records = list[dict[str, Any]]
_NOT_SPACE = re.compile(r"\S")


def json_tables(name: str, text: str, words: Lexicon) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each list of records, under its path. Several documents, one after another, are a list."""
    documents, decoder, at = [], json.JSONDecoder(), 0
    while start := _NOT_SPACE.search(text, at):
        document, at = decoder.raw_decode(text, start.start())
        documents.append(document)
    by_path: dict[str, Records] = {}
    for path, records in _lists(documents, "", words):
        by_path.setdefault(path, []).extend(map(_flat_feature, records))
    for path, records in by_path.items():
        yield f"{name} [{path}]" if len(by_path) > 1 else name, pd.json_normalize(records)


def _lists(node: Any, path: str, words: Lexicon) -> Iterator[tuple[str, Records]]:
    if isinstance(node, dict):
        if records := _pandas_records(node):
            yield path, records
        else:
            for key, value in node.items():
                yield from _lists(value, f"{path}.{key}".lstrip("."), words)
    elif isinstance(node, list) and node and all(isinstance(item, dict | list) for item in node):
        is_records = all(isinstance(item, dict) for item in node) and not _pandas_records(node[0])
        # Records that name no role of their own, and hold more records, are pages or wrappers.
        if is_records and (_has_a_role(_flat_feature(node[0]), words) or not any(_lists(node[0], path, words))):
            yield path, node
        else:
            for item in node:
                yield from _lists(item, path, words)


def _has_a_role(record: dict[str, Any], words: Lexicon) -> bool:
    keys = [key for key, value in pd.json_normalize(record).items() if not isinstance(value[0], list)]
    plain = {role for key in keys for role, proposal in proposals(key, words).items() if proposal.score > BEST - TIER}
    return bool(plain & {"price", "area", "bedrooms", "bathrooms", "address"})


def _pandas_records(node: dict[str, Any]) -> Records:
    """The layouts "split" and "columns", which ``DataFrame.to_json`` writes."""
    if isinstance(node.get("columns"), list) and isinstance(node.get("data"), list):
        return [dict(zip(map(str, node["columns"]), row, strict=False)) for row in node["data"]]
    if node and all(isinstance(column, dict) and column and all(map(str.isdigit, column)) for column in node.values()):
        return pd.DataFrame(node).to_dict("records")
    return []


def _flat_feature(record: dict[str, Any]) -> dict[str, Any]:
    """A GeoJSON feature keeps its listing under "properties"."""
    if record.get("type") != "Feature":
        return record
    return {name: record[name] for name in ("id", "geometry") if name in record} | (record.get("properties") or {})
