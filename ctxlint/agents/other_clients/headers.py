"""A header that is ordinary YAML, with each client's repairs and limits."""

import re
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler

from ctxlint.markdown.header_yaml import is_typed, quoted
from ctxlint.source import Source

_HANDLER = YAMLHandler()
_SHALLOW = 2_000  # Fewer brackets and dashes than this cannot nest deep enough to crash libyaml.


class YamlHeader(NamedTuple):
    fields: dict[str, Any]  # Every scalar is text.
    body: str
    fault: str = ""  # Why the client cannot use it, as in "it has no `name`".
    line: int = 1

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return value.strip() if isinstance(value, str) else ""


def read_yaml_header(source: Source, rules: dict[str, Any]) -> YamlHeader:
    """Read a header by the `header` section of a client's data."""
    text = source.text
    if source.bom and rules.get("refuses-bom"):
        return YamlHeader({}, text, "the file starts with a byte order mark")
    if not _HANDLER.detect(text):
        return YamlHeader({}, text, "its first line does not open a header with `---`")
    try:
        written, body = _HANDLER.split(text)
    except ValueError:
        if not rules.get("may-stay-open"):
            return YamlHeader({}, text, "its header has no closing `---`")
        written, body = text.lstrip("-"), ""
    header = _parsed(written, body.strip())
    if header.fault and rules.get("repairs"):
        repaired = _parsed(_repaired(written, rules["repairs"]), header.body)
        header = header if repaired.fault else repaired
    if rules.get("falls-back-to-lines") and not (
        header.text("name") and header.text("description")
    ):
        return YamlHeader(_by_lines(written), header.body)
    return header


def read_skill_header(source: Source, rules: dict[str, Any]) -> YamlHeader:
    """Read a skill's header. With a fault, the client drops the skill."""
    header = read_yaml_header(source, rules)
    if header.fault:
        return header
    key, fault = _skill_fault(header, source.text, rules)
    written = re.search(rf"(?m)^{key}:", source.text) if fault else None
    return header._replace(fault=fault, line=source.position(written.start())[0] if written else 1)


def _skill_fault(header: YamlHeader, text: str, rules: dict[str, Any]) -> tuple[str, str]:
    for key in ("description",) if rules.get("name-from-folder") else ("description", "name"):
        if not isinstance(header.fields.get(key, ""), str):
            return key, f"YAML does not read its `{key}` as text"
        if not header.text(key):
            return key, f"it has no `{key}`"
        is_number = is_typed(header.text(key)) and f"{key}: {header.text(key)}" in text
        if is_number and rules.get("refuses-numbers"):
            return key, f"YAML does not read its `{key}` as text"
    if (limit := rules.get("name-characters")) and len(header.text("name")) > limit:
        return "name", f"its `name` has more than {limit} characters"
    for key in rules.get("mappings", ()):
        if not isinstance(header.fields.get(key) or {}, dict):
            return key, f"its `{key}` does not hold keys and values"
    return "", ""


def _parsed(written: str, body: str) -> YamlHeader:
    is_shallow = sum(map(written.count, "[{-?")) < _SHALLOW
    try:
        fields = _HANDLER.load(written, Loader=yaml.CBaseLoader if is_shallow else yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        cause = f"its header is not valid YAML{f' ({problem})' if problem else ''}"
        return YamlHeader({}, body, cause, min(mark.line + 1, written.count("\n")) if mark else 1)
    seen = set()
    for key in re.finditer(r"(?m)^[\w-]+(?=:\s)", written):
        if key[0] in seen:
            line = written.count("\n", 0, key.start()) + 1
            return YamlHeader({}, body, f"its header gives `{key[0][:40]}` twice", line)
        seen.add(key[0])
    return YamlHeader(fields if isinstance(fields, dict) else {}, body)


def _repaired(written: str, repairs: list[list[str]]) -> str:
    for pattern, template in repairs:

        def rewritten(line: re.Match[str], template: str = template) -> str:
            return template.format(**line.groupdict(), quoted=quoted(line["value"]))

        written = re.sub(pattern, rewritten, written, flags=re.MULTILINE)
    return written


def _by_lines(written: str) -> dict[str, str]:
    """Take each of the two values from its line, and the description from those that follow too."""
    more = r"(?:\n(?![\w-]+[ \t]*:|[ \t]*(?:#|name:|description:))[ \t]*\S.*)*"
    fields = {}
    for key, rest in (("name", ""), ("description", more)):
        for found in re.finditer(rf"(?im)^[ \t]*{key}[ \t]*:(.*{rest})", written):
            value = re.sub(r"^[>|][-+]? ", "", " ".join(found[1].split()))
            fields[key] = value[1:-1] if value[:1] + value[-1:] in ('""', "''") else value
    return fields
