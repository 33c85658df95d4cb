"""Holds a log against those rules of SARIF 2.1.0 that its schema cannot state.

Prints each result's rule, and its place as a path. The numbers are the standard's sections.
"""

import json
import re
import sys
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

Object = dict[str, Any]


def values_at(value: Any, key: str) -> Iterator[Any]:
    if isinstance(value, dict) and key in value:
        yield value[key]
    if isinstance(value, (dict, list)):
        for child in value.values() if isinstance(value, dict) else value:
            yield from values_at(child, key)


def check_uri(uri: str) -> None:
    """3.10"""
    assert re.fullmatch(r"(file:///)?([\w./~-]|%[0-9A-F]{2})*", uri, re.ASCII), uri
    path = urlsplit(uri).path
    assert not {".", ".."} & set(path.split("/")) and "//" not in path, uri


def path_of(artifact: Object, bases: Object) -> str:
    """3.4"""
    uri = artifact["uri"]
    assert uri.startswith("file:") != ("uriBaseId" in artifact) and not uri.startswith("/"), uri
    if "uriBaseId" in artifact:
        uri = urljoin(bases[artifact["uriBaseId"]]["uri"], uri)
    return unquote(urlsplit(uri).path, errors="backslashreplace")


def check_message(text: str) -> None:
    """3.11: it has no placeholder and no link."""
    assert text and not re.search(r"[{}]|\]\(", re.sub(r"{{|}}", "", text)), text


def check_result(result: Object, rules: list[Object]) -> None:
    """3.27"""
    assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
    assert result["level"] in ("error", "warning", "note") and result["occurrenceCount"] >= 1
    assert result["message"]["text"].endswith(".")
    ids = [location["id"] for location in result["relatedLocations"]]
    assert len(set(ids)) == len(ids) and all(number >= 0 for number in ids)
    assert all(each["kind"] == "external" for each in result["suppressions"])


def check_invocation(invocation: Object) -> None:
    """3.20: an error among the notifications means that the run failed."""
    levels = [each["level"] for each in invocation["toolExecutionNotifications"]]
    assert invocation["executionSuccessful"] is ("error" not in levels)


def check_run(run: Object) -> None:
    """3.14"""
    rules, bases = run["tool"]["driver"]["rules"], run["originalUriBaseIds"]
    assert len({rule["id"] for rule in rules}) == len(rules)
    assert run["columnKind"] == "unicodeCodePoints"
    assert all(re.fullmatch("file:///(.*/)?", base["uri"]) for base in bases.values())
    for uri in values_at(run, "uri"):
        check_uri(uri)
    for text in values_at(run, "text"):
        check_message(text)
    for region in values_at(run, "region"):
        assert region["startLine"] >= 1 and region.get("startColumn", 1) >= 1
    for artifact in values_at(run, "artifactLocation"):
        path_of(artifact, bases)
    for invocation in run["invocations"]:
        check_invocation(invocation)
        print("successful" if invocation["executionSuccessful"] else "failed")
    for result in run["results"]:
        check_result(result, rules)
        for place in values_at(result["locations"], "physicalLocation"):
            print(
                result["ruleId"],
                "suppressed" if result["suppressions"] else "open",
                path_of(place["artifactLocation"], bases),
                *place["region"].values(),
                result["message"]["text"],
            )


sys.stdout = open(1, "w", encoding="utf-8", closefd=False)
with open(sys.argv[1], encoding="utf-8") as file:
    log = json.load(file)
assert log["version"] == "2.1.0"
for each_run in log["runs"]:
    check_run(each_run)
