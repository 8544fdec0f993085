"""Help pages: options in the same sections and order in every command, then examples."""

from inspect import cleandoc

import typer
from typer._click import Context, HelpFormatter
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

READING = "Reading"
GATE = "Passing and failing"
BREACHES = "Breaches"
OUTPUT = "Output"
# These follow a command's own sections.
_LAST_SECTIONS = (GATE, BREACHES, OUTPUT)

Row = tuple[str, str]


def examples(*commands: str) -> str:
    """An epilog that lists command lines."""
    return "\n".join(commands)


class Command(TyperCommand):
    def format_help(self, ctx: Context, formatter: HelpFormatter) -> None:
        _write_page(self, ctx, formatter)


class Group(TyperGroup):
    def format_help(self, ctx: Context, formatter: HelpFormatter) -> None:
        _write_page(self, ctx, formatter)


def _write_page(command: Command | Group, context: Context, page: HelpFormatter) -> None:
    page.write_usage(context.command_path, _usage(command), prefix=_bold("Usage: "))
    page.write_paragraph()
    page.write_text(cleandoc(command.help or ""))
    for title, rows in _sections(command).items():
        with page.section(_bold(title)):
            page.write_dl(rows, col_max=22)
    if command.epilog:
        with page.section(_bold("Examples")):
            page.write("".join(f"  {line}\n" for line in command.epilog.splitlines()))


def _bold(text: str) -> str:
    return typer.style(text, bold=True)


def _usage(command: Command | Group) -> str:
    if isinstance(command, Group):
        return "COMMAND [OPTIONS]"
    arguments = [each for each in command.params if isinstance(each, TyperArgument)]
    return " ".join([*(each.display_name_raw for each in arguments), "[OPTIONS]"])


def _sections(command: Command | Group) -> dict[str, list[Row]]:
    sections: dict[str, list[Row]] = {}
    if isinstance(command, Group):
        sections["Commands"] = [
            (name, each.get_short_help_str(limit=200)) for name, each in command.commands.items()
        ]
    for each in command.params:
        if isinstance(each, TyperArgument):
            row = (each.display_name_raw.strip("[]."), each.help or "")
            sections.setdefault("Arguments", []).append(row)
        elif isinstance(each, TyperOption):
            sections.setdefault(each.rich_help_panel or "Options", []).append(_option_row(each))
    for title in _LAST_SECTIONS:
        if title in sections:
            sections[title] = sections.pop(title)
    return sections


def _option_row(option: TyperOption) -> Row:
    names = ", ".join(sorted(option.opts, key=len))
    if option.is_flag:
        return names, option.help or ""
    sentences = [option.help]
    if choices := option.type_descriptor.choices:
        sentences.append(f"One of {', '.join(map(str, choices))}.")
    if option.multiple:
        sentences.append("Repeatable.")
    if option.default is not None:
        sentences.append(f"Default: {option.default}.")
    return f"{names} {option.metavar or option.name.upper()}", " ".join(filter(None, sentences))
