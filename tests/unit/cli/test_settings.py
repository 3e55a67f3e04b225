import pytest

from memrefkit.checking import ALL_RULES, DEFAULT_RULES
from memrefkit.cli.process import CannotRun
from memrefkit.cli.settings import Settings, SettingsFinder
from support.commands import BAD, OLD, check, places, write

OURS = 'select = ["verify"]'
OTHER = 'select = ["bad-cast"]'


def settings_of(path):
    return SettingsFinder().for_file(path)


@pytest.mark.parametrize(
    "files",
    [
        {"memrefkit.toml": OURS},
        {"memrefkit.toml": f"\ufeff{OURS}\r\n"},
        {"pyproject.toml": f"[tool.memrefkit]\n{OURS}"},
        {"pyproject.toml": f'[ "tool" . "memrefkit" ]\n{OURS}'},
        {"pyproject.toml": f"[tool]\nmemrefkit.{OURS}"},
        {"pyproject.toml": f"tool = {{ memrefkit = {{ {OURS} }} }}"},
        {"memrefkit.toml": OURS, "pyproject.toml": f"[tool.memrefkit]\n{OTHER}"},
        {".memrefkit.toml": OURS, "memrefkit.toml": OTHER},
        {"memrefkit.toml": OURS, "a/pyproject.toml": "[tool.ruff]\n# no tool.memrefkit"},
        {"memrefkit.toml": 'ignore = ["verify"]', "a/pyproject.toml": f"[tool.memrefkit]\n{OURS}"},
    ],
)
def test_the_nearest_settings_count_and_no_others(files):
    write(files)
    assert settings_of("a/b/x.mlir").rules() == {"syntax", "verify"}


def test_each_file_has_its_own_settings():
    write({"memrefkit.toml": 'ignore = ["verify"]', "a/memrefkit.toml": ""})
    write({"x.mlir": BAD, "a/x.mlir": BAD})
    assert places(check(".")) == ["a/x.mlir:2"]
    assert places(check("../x.mlir", cwd="a")) == []


def test_options_come_before_settings():
    settings = Settings(select=["all"], ignore=["verify"])
    assert Settings().rules() == set(DEFAULT_RULES)
    assert settings.rules(ignore=["bad-cast"]) == set(ALL_RULES) - {"verify", "bad-cast"}
    assert settings.rules(select=["verify"]) == {"syntax", "verify"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exlude = []", "unknown key 'exlude'; did you mean 'exclude'?"),
        ("zzz = []", "the keys are select, ignore, exclude"),
        ('ignore = ["use-after-fre"]', "did you mean 'use-after-free'?"),
        ('select = "verify"', "'select' must be a list of strings"),
        ("exclude = [1]", "'exclude' must be a list of strings"),
        ("\nselect == []", "line 2"),
    ],
)
def test_a_wrong_setting_is_named(text, message):
    write({"memrefkit.toml": text})
    with pytest.raises(CannotRun, match=r"memrefkit\.toml: ") as caught:
        settings_of("x.mlir")
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("settings", "options", "status", "found"),
    [
        ("", [], 0, 1),
        ("", ["--error-on-warning"], 1, 1),
        ("error-on-warning = true", [], 1, 1),
        ("error-on-warning = true", ["--ignore=old-spelling"], 0, 0),
        ("error-on-warning = 1", [], 2, 0),
        ('select = ["verify"]', ["--extend-select=old-spelling"], 0, 1),
        ('select = ["verify"]\nextend-select = ["old-spelling"]', [], 0, 1),
        ('extend-select = ["old-spelling"]', ["--select=verify"], 0, 0),
        ('ignore = ["old-spelling"]', ["--extend-select=old-spelling"], 0, 1),
        ("", ["--extend-select=old-speling"], 2, 0),
    ],
)
def test_extending_the_rules_and_failing_on_warnings(settings, options, status, found):
    write({"memrefkit.toml": settings, "a.mlir": OLD})
    result = check("a.mlir", *options)
    assert (result.returncode, len(places(result))) == (status, found)
