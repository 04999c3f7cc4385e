"""The `ctxlint` command."""

import gc
import sys


def main() -> None:
    # A run is short and keeps nearly all that it allocates, so collecting only costs time.
    gc.disable()
    # The guard runs before each of an agent's edits, and most are none of its business.
    # It must see that before the command line's libraries are imported.
    if sys.argv[1:2] == ["guard"] and not {"-h", "--help"}.intersection(sys.argv):
        from ctxlint.guard import run_hook

        sys.exit(run_hook(sys.argv[2:]))
    if sys.argv[1:2] == ["check"]:
        from ctxlint.project.git import anticipate_listing

        anticipate_listing()
    from ctxlint import cli

    cli.main()


if __name__ == "__main__":
    main()
