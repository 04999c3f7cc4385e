"""Parses the rule data and compiles the patterns, for this interpreter. Each install runs this.

In a checkout, run it again before timing a change to either. Until then, what has changed is made
anew at run time.
"""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# A check imports these too. Their patterns are compiled as they are imported.
LIBRARIES = ("argparse", "json", "locale", "tomllib", "yaml")
MATCHERS = ("compile", "findall", "finditer", "fullmatch", "match", "search", "split", "sub")


def main() -> None:
    sys.path.insert(0, str(ROOT))
    from ctxlint import precompiled

    with precompiled.building():
        for name in LIBRARIES:
            import_module(name)
        parse_rule_data()
        for path in sorted((ROOT / "ctxlint").rglob("*.py")):
            compile_patterns(path)


def parse_rule_data() -> None:
    from ctxlint.data import RULES, load_yaml
    from ctxlint.engine.running import signature
    from ctxlint.markdown import phrases
    from ctxlint.pages import pages

    for rule in pages():
        with suppress(ImportError):
            signature(rule)
    for path in sorted(RULES.rglob("*.yaml")):
        if path.parent != phrases.FOLDER:
            load_yaml(path.relative_to(RULES).as_posix())
    for language in phrases.languages().values():
        for key in language.lists:
            for _, pattern in language.patterns(key):
                pattern.prepare()


def compile_patterns(path: Path) -> None:
    from ctxlint.lazy_regex import Uncompiled

    for pattern in literal_patterns(path):
        re.compile(pattern)
    # The build has only the libraries that a plain `check` needs, and a module of an import cycle
    # may not come first. Their patterns are compiled at run time.
    with suppress(ImportError):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        module = import_module(name.removesuffix(".__init__"))
        for value in vars(module).values():
            if isinstance(value, Uncompiled):
                _ = value.pattern


def literal_patterns(path: Path) -> Iterator[str | bytes]:
    """Yield the pattern of each call such as `re.search("...", text)`."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Call(
                ast.Attribute(ast.Name("re"), name), [ast.Constant(str() | bytes() as pattern), *_]
            ) if name in MATCHERS:
                yield pattern


if __name__ == "__main__":
    main()
