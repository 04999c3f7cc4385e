"""The `ctxlint` command."""

import sys


def main() -> None:
    # The guard runs before each of an agent's edits, and most are none of its business.
    # It must see that before the command line's libraries are imported.
    if sys.argv[1:2] == ["guard"] and not {"-h", "--help"}.intersection(sys.argv):
        from ctxlint.guard import run_hook

        sys.exit(run_hook(sys.argv[2:]))
    from ctxlint import cli

    cli.main()


if __name__ == "__main__":
    main()
