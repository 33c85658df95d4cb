#!/usr/bin/env python3
"""lit's shell tests, of which one is skipped if its commands use what this installation lacks, such
as a second compiler. A command inside %if is taken to be guarded.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lit.formats  # type: ignore[import]
import lit.Test  # type: ignore[import]

FEATURES = {
    r"%fc|ferry[ -]fc": "fortran",
    r"%with-hsa-double": "amd-back-end",
    r"%llvm/(include|lib)\b": "llvm-runtime",
}


def features_used(source: str, releases: list[str]) -> Iterator[str]:
    commands = "\n".join(re.findall(r"(?:RUN|DEFINE):(.*)", source))
    commands = re.sub(r"(?s)%if .*?%\}", "", commands)
    yield from (feature for pattern, feature in FEATURES.items() if re.search(pattern, commands))
    for release in releases:
        if re.search(rf"(?i)(clang-|clang\+\+-|--compiler=){release}\b", commands):
            yield f"has-clang-{release}"


class ShellTest(lit.formats.ShTest):  # type: ignore[misc]
    def execute(self, test: Any, lit_config: Any) -> Any:
        source = Path(test.getSourcePath()).read_text(encoding="utf-8", errors="replace")
        lacking = set(features_used(source, test.config.releases)) - test.config.available_features
        if lacking:
            return lit.Test.Result(lit.Test.UNSUPPORTED, f"It needs {', '.join(sorted(lacking))}.")
        return super().execute(test, lit_config)
