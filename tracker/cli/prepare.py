"""The verbs for preparing an encounter: `new`, `library`, `schema` and `party`."""

from pathlib import Path

import click

from tracker.cli.listing import definition_lines
from tracker.cli.main import common_options, file_argument, option, program, say, say_json
from tracker.cli.opening import find, load_save
from tracker.errors import TrackerError
from tracker.fight import keywords
from tracker.fight.spelling import is_cyrillic, plain, suggestion
from tracker.storage.paths import free_name
from tracker.storage.scenario import ROOT
from tracker.storage.scenario import library as the_library
from tracker.text.describe import sheet_summary
from tracker.text.i18n import N_, _, language
from tracker.text.translation import local_word, translated


@program.command(help=N_("Write a commented starter scenario."))
@click.argument("file", required=False, type=click.Path(path_type=Path))
@common_options
def new(file: Path | None) -> None:
    from tracker.storage.draft import Draft, starter_text

    path = (
        free_name(Path(), "encounter") if file is None else file if file.suffix else file.with_name(f"{file.name}.toml")
    )
    Draft(path, starter_text(language()), keeps_unsaved=False).save()
    say(_('Wrote {path}. Edit it, then run: tracker play "{path}"').format(path=path))


@program.command(help=N_("List the gear, abilities, conditions and templates that any scenario can use."))
@common_options
def library() -> None:
    stock = the_library()
    say(_("The game gives no numbers for any of these, so they are the tracker's own.") + "\n")
    for kind in keywords.DEFINITION:
        keys = [key for key in getattr(stock, kind) if is_cyrillic(key) == (language() == "ru")]
        say("\n".join([f"[{local_word(ROOT.words, kind)}]", *definition_lines(stock, kind, keys), ""]))
    say(f"[{local_word(ROOT.words, 'template')}]")
    for key, sheet in stock.template.items():
        if is_cyrillic(key) == (language() == "ru"):
            say(f"{key}: " + "\n    ".join(sheet_summary(stock, sheet)))


@program.command(help=N_("Print the JSON Schema of a scenario, for editors."))
@common_options
def schema() -> None:
    from tracker.storage.json_schema import scenario_schema

    say_json(scenario_schema())


@program.command(help=N_("Write a fight's survivors to a file that the next scenario includes."))
@file_argument("save", "SAVE")
@click.argument("file", type=click.Path(path_type=Path))
@option("--side", metavar="NAME", help=N_("Whose survivors; the players' by default."))
@option("--overwrite", is_flag=True, help=N_("Replace the file if it exists."))
@common_options
def party(save: str, file: Path, side: str | None, overwrite: bool) -> None:
    from tracker.storage.party import PARTY_COMMENT, party_team, survivors, write_party

    state = load_save(find(save)).history.state
    teams = {plain(state.team(one)): state.team(one) for one in state.everyone()}
    team = party_team(state) if side is None else teams.get(plain(side))
    if team is None:
        raise TrackerError(
            _("“{name}” is not defined. {hint}").format(
                name=side or "", hint=translated(suggestion(side or "", teams.values()))
            )
        )
    write_party(state, team, file, overwrite, translated(PARTY_COMMENT))
    say(f"{file}: {', '.join(one.name for one in survivors(state, team))}")
