"""One module a rule, at `<group>/<rule_id>.py`, found by its page in `rules/`.

A module yields `Problem`s from one or more of these functions:

- `check_text(text, settings)`, for each prompt text, when the answer rests on that text alone.
  Prefer it: unless it can fail the run, the hook skips it for files that a commit leaves alone.
- `check_file(text, project)`, for each prompt text, when it also needs the rest of the project.
- `check_project(project)`, once.
- `check_sources(project)`, once, with the analysis of Python, for a rule of another group that
  reads `.py` files.

A module may set `KINDS`, the kinds of prompt text that the first two are given (default: all).
Findings in fixtures and templates are info, unless it sets `FULL_LEVEL_IN_SPECIMENS`.
One whose fixes name `targets` also has `edits_for(target, source)`, which yields their edits.

A run that is about some files only does less if a module has:

- `CONCERNS`, if the only existing files that its findings name are prompt texts of these kinds.
- `STAYS_IN_FILE`, if what `check_file` finds names no file but the text's own.
- `names_existing_files(text, project)`, a quick test of whether that may name another file that
  exists, other than one that defines tasks.
"""
