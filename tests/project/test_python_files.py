import pytest

from ctxlint.project.opening import open_project
from ctxlint.project.python_files import python_files

TEST = "def test_it():\n    pass\n"


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"tests/helper.py": ""}, "tests"),
        ({"app/integration_tests/a.py": ""}, "tests"),
        ({"app/bot_test.py": TEST}, "tests"),
        ({"app/conftest.py": ""}, "tests"),
        ({"app/test/a.py": "", "app/test/test_a.py": TEST}, "tests"),
        ({"vendor/six/a.py": ""}, "vendored code"),
        ({"app/_vendor/six.py": ""}, "vendored code"),
        ({"a.py": "", "ctxlint.toml": 'exclude = ["a.py"]'}, "excluded by the settings"),
        ({"shop/ab_test/bot.py": "", "shop/ab_test/test_bot.py": TEST}, None),
        ({"clinic/blood_tests/bot.py": ""}, None),
        ({"exam/test/bot.py": ""}, None),
        ({"school/placement_test.py": "def ask(): ..."}, None),
        ({"shop/vendor/agents/bot.py": ""}, None),
        ({"vendor/agents/bot.py": "", "vendor/models.py": ""}, None),
    ],
)
def test_only_what_plainly_is_tests_or_vendored_is_skipped(tree, files, reason):
    tree.write(files)
    path, (analysed, skipped) = next(iter(files)), python_files(open_project())
    assert (skipped.get(path), path in analysed) == (reason, reason is None)


@pytest.mark.parametrize(("name", "count"), [("app/tests/a.py", 1), ("app/tests", 2), ("app", 0)])
def test_naming_a_test_or_its_folder_brings_it_in(tree, name, count):
    tree.write({"app/tests/a.py": "", "app/tests/b.py": ""}).commit()
    assert len(python_files(open_project([name])).analysed) == count
