"""Gathers the texts of one front end, checks them and applies their ignore comments."""

from collections.abc import Collection, Iterable, Sequence

from ctxlint.engine.focus import Focus
from ctxlint.engine.ignoring import MARK, apply_ignores, read_ignores
from ctxlint.engine.results import Results
from ctxlint.engine.running import guarded, run_checks, run_source_checks
from ctxlint.engine.selection import UNCHECKED
from ctxlint.findings import Finding
from ctxlint.markdown.prompt_text import PromptText
from ctxlint.pages import pages
from ctxlint.progress import report_progress
from ctxlint.project.files import Project
from ctxlint.project.listing import SPARSE

WORTH_A_CORE = 100  # Files in the project.


def check_configuration(project: Project, rules: Collection[str], focus: Focus | None) -> Results:
    """With a focus, findings that cannot involve it may be left out."""
    from ctxlint.agents.texts import prompt_texts

    rules = [rule for rule in rules if pages()[rule].group != "python"]
    report_progress("Reading instructions")
    texts = list(guarded(project, "finding instructions", ".", prompt_texts, project))
    findings = run_checks(
        project, rules, texts, rules, focus, in_parallel=len(project.paths) > WORTH_A_CORE
    )
    paths = {text.path for text in texts}
    # Other files that were read are only evidence, and their comments are not ours to judge.
    commented = paths | {span.path for finding in findings for span in finding.spans}
    sparse = (path for path in project.listing.sparse if path.endswith(".md"))
    skipped = {path: SPARSE for path in sparse if _is_for_agents(path)}
    return _results(project, findings, commented, paths, skipped)


def check_python(project: Project, rules: Collection[str]) -> Results:
    from ctxlint.project.python_files import SkipReason, python_files

    def find_texts() -> Sequence[PromptText]:
        from ctxlint.python import analysis

        return analysis.prompt_texts(project)

    texts = list(guarded(project, "the analysis of Python", ".", find_texts))
    if project.failures:  # Every rule would start the analysis again, and fail again.
        rules = {UNCHECKED}.intersection(rules)
    of_project = [rule for rule in rules if pages()[rule].group == "python"]
    analysed, left_out = python_files(project)
    findings = list(run_source_checks(project, rules) if analysed else ())
    findings += run_checks(project, rules, texts, of_project)
    paths = {*analysed, *(text.path for text in texts)}
    commented = paths | {span.path for finding in findings for span in finding.spans}
    skipped = {path: str(why) for path, why in left_out.items() if why != SkipReason.EXCLUDED}
    return _results(project, findings, commented, paths - left_out.keys(), skipped)


def check_named_files(project: Project, rules: Collection[str], paths: Iterable[str]) -> Results:
    """Check files that no agent loads as the prompts that the user says they are."""
    from ctxlint.markdown.document import Document

    sources = (project.read(path) for path in paths if not project.is_excluded(path))
    # Like a template that Python reads, such a file is sent as it is: it has no imports or header.
    texts = [PromptText("python", Document(source)) for source in sources if source]
    findings = run_checks(project, rules, texts, ())
    read = {text.path for text in texts}
    return _results(project, findings, read, read, {})


def _is_for_agents(path: str) -> bool:
    names = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "SKILL.md")
    return path.rpartition("/")[2] in names or "/.claude/" in f"/{path}"


def _results(
    project: Project,
    findings: list[Finding],
    commented: set[str],
    read: set[str],
    skipped: dict[str, str],
) -> Results:
    marked = (path for path in sorted(commented) if project.is_file(path))
    ignores = read_ignores(project, (path for path in marked if project.contains(path, MARK)))
    checked = sorted(read - project.unchecked.keys())
    return Results(*apply_ignores(findings, ignores), checked, skipped, project.failures)
