"""What a section is about, going by its title. That decides whether and how it may move."""

from enum import Enum
from functools import cache

from ctxlint.markdown import phrases


class Topic(Enum):
    """Each has a list of titles in `rules/phrases/`. The first that fits a title is its topic."""

    BINDING = "binding"  # Hard rules and warnings. Nothing under such a title moves.
    HISTORY = "history"
    TROUBLE = "trouble"
    TASK = "task"  # Something that is done now and then, such as a release.
    COMMANDS = "commands"
    LAYOUT = "layout"
    COMMITS = "commits"
    TESTS = "tests"
    GIT = "git"
    CONDUCT = "conduct"  # How the agent is to work, whatever the task.
    SETUP = "setup"
    ARCHITECTURE = "architecture"
    REFERENCE = "reference"
    SUBJECT = "subject"  # Guidance on one part of the work, such as logging.
    CONVENTIONS = "conventions"  # For all the code.
    STACK = "stack"
    INTRODUCTION = "introduction"  # Or a title as wide as "General rules".


# What every session needs.
EVERYDAY = frozenset({Topic.BINDING, Topic.COMMANDS, Topic.CONDUCT, Topic.INTRODUCTION})
# What is needed at a moment that the agent can tell.
OCCASIONS = frozenset({Topic.TASK, Topic.TESTS, Topic.COMMITS, Topic.TROUBLE})
# What is followed step by step.
PROCEDURES = frozenset({Topic.TASK, Topic.TROUBLE})


@cache
def topic_of(title: str) -> Topic | None:
    return next((topic for topic in Topic if phrases.has(f"cut-{topic.value}", title)), None)
