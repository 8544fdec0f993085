import re
import shlex
import subprocess
import sys

import pytest
import typer

from keyaudit.cli.main import _build_app

ROOT = typer.main.get_command(_build_app([]))
COMMANDS = {
    **{name: each for name, each in ROOT.commands.items() if name != "policy"},
    **{f"policy {name}": each for name, each in ROOT.commands["policy"].commands.items()},
}


@pytest.mark.parametrize("name", COMMANDS)
def test_help_names_every_option_and_its_examples_parse(cli, name):
    command = COMMANDS[name]
    page = cli(*name.split(), "--help").out
    assert page.isascii()
    for each in command.params:
        assert each.help
        assert all(option in page for option in each.opts if option.startswith("-"))
    examples = re.findall(rf"keyaudit {name}\b(.*)", page.partition("Examples:")[2])
    assert len(examples) >= 2
    for example in examples:
        command.make_context(name, shlex.split(example))


def test_an_option_has_one_short_name_everywhere():
    spellings = {tuple(each.opts) for command in COMMANDS.values() for each in command.params}
    names = [name for spelling in spellings for name in spelling if name.startswith("-")]
    assert len(names) == len(set(names))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("che", "check"), ("check --fo", "--format"), ("audit --ignore reus", "reused-secret")],
)
def test_the_shell_completes(cli, capsys, monkeypatch, typed, offered):
    monkeypatch.setenv("_KEYAUDIT_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"keyaudit {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    with pytest.raises(SystemExit):
        cli()
    assert capsys.readouterr().out.split() == [offered]


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        (["--help"], {"numpy", "rich"}),
        (["check", "a", "-f", "json"], {"httpx", "jinja2", "lark", "rich", "yaml", "zxcvbn"}),
    ],
)
def test_a_command_loads_only_what_it_uses(arguments, unused):
    command = [sys.executable, "-X", "importtime", "-m", "keyaudit", *arguments]
    log = subprocess.run(command, capture_output=True, text=True).stderr
    loaded = set(re.findall(r"\| +(\w+)$", log, re.MULTILINE))
    assert "typer" in loaded
    assert not loaded & unused
