"""How the uses of a name are written. These only choose what is parsed: the facts decide."""

from ctxlint.python.facts.model import MUTATORS

# A pattern is matched at the start of the name, and takes any name. One serves for them all, where
# compiling it for each would be slow.
_NAME = r"[\w\x80-\xff]++"
_CHANGED = rf"\s*(?:\[|\.\s*(?:{'|'.join(sorted(MUTATORS))})\s*\()"
_ASSIGNED = r"\s*(?:[-+|]?=(?!=)|:[^\n=]*=(?!=)|,[\w., ]*=(?!=))"


def _use(before: str, after: str) -> str:
    return f"{before}{_NAME}(?:{after})"


ANY = _use("(?<!def )", "")
DEFINED = _use("(?<=def )", "")
CALLED = _use("(?<!class )(?<!`)", r"(?:\[[^\n]*\])?\(")
CALLED_OR_PASSED = _use("(?<!def )(?<!`)", r"[(,)}\r\n]| if | else | or | +#")
FIELD_WRITTEN = _use(r"(?<=\.)", f"{_ASSIGNED}|{_CHANGED}")
OTHERS_FIELD_WRITTEN = _use(r"(?<=\.)(?<!self\.)", f"{_ASSIGNED}|{_CHANGED}")
VARIABLE_WRITTEN = rf"(?<=global ){_NAME}|(?<=    ){_NAME}{_ASSIGNED}|{_NAME}{_CHANGED}"
IMPORTED = _use(r"(?:(?<=from )|(?<=import )|(?<=, ))", r"[.,\r\n;]| import | as | +#")
