import pytest


@pytest.mark.parametrize(
    ("folder", "pattern", "is_reported"),
    [
        ("", "services/api/**", False),
        ("", "services/api/src/*.go", False),
        ("", "services/a*/**", False),
        ("", "**/*.go", False),
        ("", "*.go", False),
        ("services/", "api/src/**", False),
        ("", "services/web/**", True),
        ("", "api/src/**", True),
        ("web/", "src/*.go", True),
    ],
)
def test_a_scope_may_lie_in_a_submodule_that_is_not_checked_out(tree, folder, pattern, is_reported):
    rule = f'---\npaths: "{pattern}"\n---\nHandlers return JSON.\n'
    tree.write({f"{folder}.claude/rules/api.md": rule}).commit()
    tree.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},services/api")
    (tree.root / "services/api").mkdir(parents=True)
    assert bool(tree.findings("broken-rule-scope")) == is_reported
