"""Python's syntax: parsing any version of it, and rewriting an expression for a fix."""

from ctxlint.python.syntax.parsing import parse

__all__ = ["parse"]
