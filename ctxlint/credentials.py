"""Finds credentials in text, so that they can be reported and never echoed.

Every file that is read passes through here. So each pattern waits behind a cheap test, and ordinary
text compiles none of them.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# What may lie between two lines of a key: white space, escapes and the ends of Python strings.
_BREAK = r"""(?:[\s'">]|\\[nr]){1,80}+"""
_KEY_LINES = (
    rf"{_BREAK}([A-Za-z0-9+/]{{60,}}+)(?:{_BREAK}[A-Za-z0-9+/]{{40,}}+)*+"
    rf"(?:{_BREAK}[A-Za-z0-9+/=]++(?={_BREAK}-----END))?"
)
# What it is, the text that it starts with, and the rest. Group 1 is the part that is random.
_FORMATS = (
    ("an Anthropic API key", "sk-ant-", r"(?:[a-z]+\d\d-)?([\w-]{32,})"),
    ("an OpenRouter API key", "sk-or-", r"v1-([0-9a-f]{64})"),
    ("an API key", "sk-", r"(?!ant-|or-v1)(?:proj-|svcacct-|admin-)?([\w-]{32,})"),
    ("a GitHub token", "gh", r"[pousr]_([A-Za-z0-9]{36,})"),
    ("a GitHub token", "github_pat_", r"(\w{60,})"),
    ("a GitLab token", "glpat-", r"([\w-]{20,})"),
    ("an AWS access key", "AKIA", r"([A-Z0-9]{16})(?![A-Z0-9]{2})"),
    ("a Google API key", "AIza", r"([\w-]{35})(?![\w-]{20})"),
    ("a Google client secret", "GOCSPX-", r"([\w-]{28})"),
    ("a Slack token", "xox", r"[abeprs]-(?:\d+-)+([A-Za-z0-9]{20,})"),
    ("a Slack webhook", "hooks.slack.com/services/", r"\w+/\w+/(\w{20,})"),
    ("a Discord webhook", "discord.com/api/webhooks/", r"\d+/([\w-]{60,})"),
    ("a Stripe key", "sk_live_", r"([A-Za-z0-9]{24,})"),
    ("a Stripe key", "rk_live_", r"([A-Za-z0-9]{24,})"),
    ("an npm token", "npm_", r"([A-Za-z0-9]{36,})"),
    ("a PyPI token", "pypi-AgE", r"([\w-]{50,})"),
    ("a Hugging Face token", "hf_", r"([A-Za-z0-9]{34,})"),
    ("a Groq API key", "gsk_", r"([A-Za-z0-9]{48,})"),
    ("an xAI API key", "xai-", r"([A-Za-z0-9]{70,})"),
    ("a Notion token", "ntn_", r"([A-Za-z0-9]{40,})"),
    ("a Linear API key", "lin_api_", r"([A-Za-z0-9]{40})"),
    ("a Supabase token", "sbp_", r"([0-9a-f]{40})"),
    ("a SendGrid key", "SG.", r"([\w-]{22}\.[\w-]{43})"),
    ("a signed token", "eyJ", r"[\w-]{10,500}+\.eyJ[\w-]{10,4000}+\.([\w-]{20,})"),
    ("a private key", "PRIVATE KEY-----", _KEY_LINES),
)
_URL_PASSWORD = r"""://[\w.%+-]{0,64}+:([^\s/@'"`]{8,200}+)@[\w\[]"""
_NAMES = ("key", "token", "secret", "password", "passwd", "pwd", "pass", "passphrase", "bearer")
_OTHER_NAMES = ("비밀번호", "토큰", "키", "パスワード", "トークン", "キー", "密码", "密钥", "令牌")
_ASSIGNED = (
    r"""(?:[*`'"\]\\]{0,3}+[ \t]{0,8}+(?:=>|:=|[:=：|는은]| is )|(?<=bearer) """
    r"""|(?<=password) | (?=[`'"]))(?:[ \t*`'"]|\\['"]){0,12}+"""
    r"""([A-Za-z0-9][\w!#$%&*+/=@^~.-]{11,}+)(?![(<{\[])"""
)
# A `key` is a credential only with one of these before it, and a `token` is one unless so.
_SECRET_KEY = (
    r"(?i:api|secret|access|private|auth|service|role|app|master|admin|account|signing|encryption"
    r"|licen[cs]e|subscription|인증|시크릿)[ _-]?\Z|[A-Z]_\Z"
)
_OPEN_VALUE = (
    r"public|publishable|anon|site_?\Z|page|next|continuation|cursor|csrf|sync|resume|idempotency"
    r"|cache|partition|vite_|react_app_|(?:by|com|sur)\Z"
)
_PLACEHOLDER = (
    r"example|sample|dummy|fake|placeholder|redacted|change[_-]?(?:me|this)|your|secret|passw"
    r"|test|xxxx|\.\.\.|\*\*|abc123|123abc|a1b2c3|1a2b3c|deadbeef|qwert|[<{]|\A\$|\$\("
    r"|abcde|12345|23456|45678|98765|54321|(.)\1{5}"
)
_LONGEST_WORD = 24
_SHORTEST_KEY, _SHORTEST_VALUE = 20, 12
_PUNCTUATED = {prefix for _, prefix, _ in _FORMATS if set(prefix) & set(" ./")}
_LONGEST_LEAD = 100  # From a name to its value.
_LETTERS, _DIGITS = bytes(c for c in range(128) if chr(c).isalpha()), b"0123456789"


def _shapes(**members: bytes) -> bytes:
    """Return a table that turns each byte into the name of its class, or else into a space."""
    names = {byte: ord(name) for name, each in members.items() for byte in each}
    return bytes(names.get(byte, ord(" ")) for byte in range(256))


_KEY_SHAPES = _shapes(a=_LETTERS + _DIGITS + b"_-")
_VALUE_SHAPES = _shapes(a=_LETTERS, d=_DIGITS, p=b"_!#$%&*+/=@^~.-")
_LONG_WORD = b"a" * _SHORTEST_KEY
_MIXED = re.compile(rb"d(?:a|(?<=ad))")


class Credential(NamedTuple):
    kind: str  # As in "a GitHub token".
    start: int
    end: int
    by_format: bool  # Known by its own shape, and not only by the name that it is given.


def find_credentials(text: str) -> list[Credential]:
    """Return what looks like a real credential, in order. Placeholders are left out."""
    found: list[Credential] = []
    candidates = [*_in_formats(text), *_in_urls(text)]
    if any(_in_assignments(_around_mixed_words(text))):
        candidates += _in_assignments(text)
    for credential in sorted(candidates, key=lambda c: (c.start, not c.by_format)):
        if found and credential.start < found[-1].end:
            found[-1] = found[-1]._replace(end=max(credential.end, found[-1].end))
        else:
            found.append(credential)
    return found


def mask(text: str) -> tuple[str, tuple[Credential, ...]]:
    """Return the text as it may be analysed, and the credentials that were taken out of it.

    Their letters and digits become `x`, so that columns hold and Python, YAML, JSON and Markdown
    parse as before.
    """
    found = tuple(find_credentials(text))
    return _overwrite(text, [(c.start, c.end) for c in found], r"(?<!\\)[A-Za-z0-9]", "x"), found


def redact(text: str, known: Iterable[Credential] = ()) -> str:
    """Return the text as it may be shown or sent, with a `*` for each character of a credential.

    This is for text that no `Project` has masked, and to star what one has, given as `known`.
    """
    places = [
        (credential.start, credential.end) for credential in (*known, *find_credentials(text))
    ]
    # A line from the middle of a key comes with nothing that says what it is.
    runs = re.finditer(r"[A-Za-z0-9+/]{40,}", text) if len(text) >= 40 else ()
    places += (run.span() for run in runs if not run[0].islower() and _is_random(run[0]))
    return _overwrite(text, places, ".", "*")


def without_generated_words(text: str) -> str:
    """Return the text with every word starred that could be a password, whatever it is called."""
    words = re.finditer(r"""[^\s`'"]{8,}""", text)
    return _overwrite(text, [word.span() for word in words if _is_generated(word[0])], ".", "*")


def _overwrite(text: str, places: list[tuple[int, int]], pattern: str, filler: str) -> str:
    pieces, done = [], 0
    for start, end in sorted(places):
        if end > done:
            pieces += [text[done:start], re.sub(pattern, filler, text[max(start, done) : end])]
            done = end
    return "".join(pieces) + text[done:]


def _long_words(text: str) -> str:
    """Return the small part of a text that has words as long as a key."""
    shapes = text.encode("ascii", "replace").translate(_KEY_SHAPES)
    words, end = [], 0
    while (start := shapes.find(_LONG_WORD, end)) >= 0:
        end = _end_of_word(shapes, start)
        words.append(text[start:end])
    return " ".join(words)


def _end_of_word(shapes: bytes, start: int) -> int:
    space = shapes.find(b" ", start)
    return len(shapes) if space < 0 else space


def _around_mixed_words(text: str) -> str:
    """Return the small part of a text that has words with a digit beside a letter."""
    shapes = text.encode("ascii", "replace").translate(_VALUE_SHAPES)
    pieces, end = [], 0
    while mixed := _MIXED.search(shapes, end):
        start = shapes.rfind(b" ", 0, mixed.start()) + 1
        end = _end_of_word(shapes, mixed.start())
        if end - start >= _SHORTEST_VALUE:
            pieces.append(text[max(start - _LONGEST_LEAD, 0) : end])
    return "\n".join(pieces)


def _in_formats(text: str) -> Iterator[Credential]:
    suspects = _long_words(text)
    for kind, prefix, rest in _FORMATS:
        if prefix in (text if prefix in _PUNCTUATED else suspects):
            for match in re.finditer(re.escape(prefix) + rest, text, re.ASCII):
                before = text[max(match.start() - _LONGEST_WORD, 0) : match.start()]
                if _starts_afresh(before, prefix) and _is_random(match[1], most_in_words=0.8):
                    yield Credential(kind, *match.span(), by_format=True)


def _starts_afresh(before: str, prefix: str) -> bool:
    """Tell whether a prefix starts a key, and is no chance part of a word or of encoded data."""
    if re.search(r"(?:\A|[^A-Za-z0-9]|\\(?:[a-z]|x\w\w|u\w{4})|%\w\w)\Z", before):
        return True
    return prefix != "sk-" and not re.fullmatch(rf"[A-Za-z0-9+/_-]{{{_LONGEST_WORD}}}", before)


def _in_urls(text: str) -> Iterator[Credential]:
    if "@" in text and "://" in text:
        for match in re.finditer(_URL_PASSWORD, text):
            if _is_generated(match[1]):
                yield Credential("a password", *match.span(1), by_format=False)


def _in_assignments(text: str) -> Iterator[Credential]:
    if not text:
        return
    lowered = text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    ends = (at for name in _NAMES + _OTHER_NAMES for at in _ends_of(name, lowered))
    done = 0
    for end, name in sorted(ends):
        match = re.compile(_ASSIGNED, re.ASCII).match(lowered, end) if end > done else None
        if not match:
            continue
        start, done = match.span(1)
        value = text[start:done].rstrip(".*")
        before = re.split(r"[^\w -]", text[max(end - 40, 0) : end - len(name)])[-1]
        is_key = name in ("key", "키", "キー")
        if (
            _is_generated(value)
            and (not is_key or re.search(_SECRET_KEY, before))
            and not re.search(_OPEN_VALUE, " ".join(before.lower().split(" ")[-2:]))
        ):
            yield Credential("a credential", start, start + len(value), by_format=False)


def _ends_of(name: str, text: str) -> Iterator[tuple[int, str]]:
    at = text.find(name)
    while at >= 0:
        at += len(name)
        yield at, name
        at = text.find(name, at)


def _is_generated(value: str) -> bool:
    """Tell a password or key that has no known format from a name, version or address."""
    return (
        len(re.findall(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z])", value[:200])) >= 4
        and any(character.isdigit() for character in value[:200])
        and not re.fullmatch(r"0x[0-9a-fA-F]{40}|(?:pk|phc|sb_publishable)_.*", value)
        and _is_random(value, 0.5 if re.search(r"[_./-]", value) else 0.7)
    )


def _is_random(value: str, most_in_words: float = 0.5) -> bool:
    """`most_in_words` is the share of the value that may read as words by chance."""
    value = value[:200]
    if len(set(value)) < min(len(value) // 2, 10) or is_placeholder(value):
        return False
    words = filter(_is_pronounceable, re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}", value))
    return sum(map(len, words)) < most_in_words * sum(map(str.isalnum, value))


def is_placeholder(value: str) -> bool:
    """A short word in random case, such as `tEsT`, is chance."""
    found = (match[0] for match in re.finditer(_PLACEHOLDER, value, re.IGNORECASE))
    return any(len(word) > 4 or word[1:] in (word[1:].lower(), word[1:].upper()) for word in found)


def _is_pronounceable(letters: str) -> bool:
    consonants = re.split("[aeiouy]", letters.lower())
    return len(consonants) - 1 >= len(letters) / 5 and max(map(len, consonants)) < 4
