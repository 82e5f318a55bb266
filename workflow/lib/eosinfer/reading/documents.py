"""YAML files: observations and settings."""

from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from eosinfer.errors import InputError
from eosinfer.reading.files import MEGABYTE, blaming, opener, read_text

MAX_BYTES, MAX_DEPTH, MAX_VALUES = 4 * MEGABYTE, 20, 1_000_000
_TEXT_KEYS = ("name", "label", "file", "dataset")  # YAML would make 480 of 0740


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        for key, count in Counter(str(key.value).lower() for key, _ in node.value).most_common(1):
            if count > 1:
                raise yaml.MarkedYAMLError(None, None, f"{key} is given twice", node.start_mark)
        for key, value in node.value:
            if str(key.value).lower() in _TEXT_KEYS and isinstance(value, yaml.ScalarNode):
                value.tag = value.tag if value.tag.endswith("null") else "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


def _check_size(text: str, path: Path) -> None:
    """Count the values as they would be with every alias written out, before any is built."""
    total, sizes, opened = 0, dict[str | None, int](), []
    for event in yaml.parse(text, _Loader):
        anchor = getattr(event, "anchor", None)
        total += sizes.get(anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((anchor, total))
            sizes[anchor] = MAX_VALUES  # were it to contain itself
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = total - start
        if len(opened) > MAX_DEPTH or total > MAX_VALUES or len(getattr(event, "value", "")) > 1e4:
            line = getattr(event.start_mark, "line", 0) + 1
            raise InputError(
                f"{path}, line {line}: is over the limit of {MAX_DEPTH} "
                f"nested levels, {MAX_VALUES:,} values with aliases written out, "
                "or 10,000 letters in one"
            )


def read_yaml(path: Path) -> Any:
    with blaming(path):
        text = read_text(opener(path), path, MAX_BYTES)
        try:
            _check_size(text, path)
            return yaml.load(text, _Loader)
        except yaml.MarkedYAMLError as error:
            place = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
            raise InputError(f"{path}{place}: is not valid YAML: {error.problem}") from None


def is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def files_named_by(path: Path) -> list[Path]:
    """A file, and if it is YAML the `file` of each entry."""
    content = read_yaml(path) if is_yaml(path) else []
    lists = content.values() if isinstance(content, dict) else [content]
    entries = (entry for each in lists if isinstance(each, list) for entry in each)
    items = (item for entry in entries if isinstance(entry, dict) for item in entry.items())
    named = (Path(str(value)).expanduser() for key, value in items if str(key).lower() == "file")
    return [path, *(path.parent / each for each in named)]
