"""The verbs for preparing an encounter: `new`, `library`, `schema` and `party`."""

from pathlib import Path
from typing import get_args

import click

from tracker.cli.listing import definition_lines
from tracker.cli.main import common_options, file_argument, option, program, say, say_json
from tracker.cli.opening import find, load_save
from tracker.errors import TrackerError
from tracker.fight.schema import keywords
from tracker.fight.spelling import is_cyrillic, plain, suggestion
from tracker.fight.state import State, opening_state
from tracker.rules.healing import Healing
from tracker.rules.interlude import MOST_MINUTES, Interlude, Recovery
from tracker.storage.disk.paths import free_name, typed_path
from tracker.storage.scenario.reading import ROOT
from tracker.storage.scenario.reading import library as the_library
from tracker.text.describe.definitions import sheet_summary
from tracker.text.language.i18n import N_, _, language
from tracker.text.language.translation import local_word, translated


@program.command(help=N_("Write a commented starter scenario."))
@click.argument("file", required=False, type=click.Path(path_type=Path))
@common_options
def new(file: Path | None) -> None:
    from tracker.storage.editing.draft import Draft, starter_text

    path = free_name(Path(), "encounter") if file is None else typed_path(str(file))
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
    from tracker.storage.scenario.json_schema import scenario_schema

    say_json(scenario_schema())


def _team(state: State, side: str | None) -> str:
    from tracker.storage.campaign.party import party_team

    teams = {plain(state.team(one)): state.team(one) for one in state.everyone()}
    team = party_team(state) if side is None else teams.get(plain(side))
    if team is None:
        hint = translated(suggestion(side or "", teams.values()))
        raise TrackerError(_("“{name}” is not defined. {hint}").format(name=side or "", hint=hint))
    return team


@program.command(help=N_("Write a fight's party back to the file it came from, or its survivors to a new FILE."))
@file_argument("save", "SAVE")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@option("--side", metavar="NAME", help=N_("Whose survivors; the players' by default."))
@option("--overwrite", is_flag=True, help=N_("Replace the file if it exists."))
@option("--update", is_flag=True, help=N_("Change only the party's lines in FILE."))
@option("--minutes", type=click.IntRange(0, MOST_MINUTES), default=0, metavar="N", help=N_("Let time pass first."))
@option("--treat", is_flag=True, help=N_("Treat their wounds first."))
@option(
    "--heal",
    "healing",
    type=click.Choice(get_args(Healing)),
    default="none",
    help=N_("Spend their healing abilities and medkits first, on serious wounds or on all."),
)
@option("--reload", is_flag=True, help=N_("Reload their weapons first."))
@option("--rest", is_flag=True, help=N_("Give them a full rest first: ammunition, uses and charges."))
@option("--allies", is_flag=True, help=N_("Take the scene's own allies along."))
@option("--next", "sequel", metavar="SCENARIO", help=N_("The scenario that is to begin with them."))
@option("--dry-run", is_flag=True, help=N_("Say what would be written, and write nothing."))
@common_options
def party(
    save: str, file: Path | None, side: str | None, minutes: int, sequel: str | None, healing: Healing, **flags: bool
) -> None:
    from tracker.storage.campaign.next_fight import Campaign, rested
    from tracker.storage.campaign.party import PARTY_COMMENT, left_out, survivors, write_party
    from tracker.storage.campaign.party_edits import Aftermath
    from tracker.text.reports.handover import (
        condition_after,
        files_text,
        healing_text,
        hurt_warnings,
        left_behind,
        left_out_text,
    )

    saved = load_save(find(save))
    team = _team(saved.history.state, side)
    comment = translated(PARTY_COMMENT)
    recovery: Recovery = "rest" if flags["rest"] else "reload" if flags["reload"] else "none"
    fight = Aftermath(opening_state(saved.heading.scenario), saved.history.state)
    is_new_file = file is not None and not flags["update"]
    before = Campaign(fight)
    following = find(sequel) if sequel and not is_new_file else before.next
    going = before.members(team, following, flags["allies"] or is_new_file)
    fight = rested(fight, going, Interlude(minutes, flags["treat"], recovery, healing), saved.heading.seed)
    if file is not None and is_new_file:
        if sequel is not None:
            raise TrackerError(_("With a FILE, --next needs --update."))
        if not flags["dry_run"]:
            write_party(fight.now, team, file, flags["overwrite"], comment, fight.opening)
        written = survivors(fight.now, team)
        say(f"{file}: {', '.join(one.name for one in written)}")
        behind = [f"{one.name}: {text}" for one in written if (text := left_behind(fight.now, one))]
        others = left_out(fight.opening, fight.now, team, written)
        if others:
            behind.append(left_out_text(fight.now, team, others))
        for line in behind:
            say(line, to_error=True)
        return
    campaign = Campaign(fight, language(), comment)
    handover = campaign.plan(team, following, file, flags["allies"])
    for warning in handover.warnings:
        say(translated(warning), to_error=True)
    lines = [f"{one.name}: {condition_after(fight.now, one, fight.first(one))}" for one in handover.party]
    lines += [healing_text(fight.now, fight.casts)] if fight.casts else []
    lines += [left_out_text(fight.now, team, handover.left_out)] if handover.left_out else []
    lines += map(translated, handover.notes)
    lines += hurt_warnings(fight.now, handover.party)
    lines.append(files_text(list(handover.writes)))
    if not flags["dry_run"]:
        handover.carry_out()
        lines.append(_("The party is in {path}.").format(path=", ".join(map(str, handover.homes))))
        lines += [_('Go on with: tracker play "{path}"').format(path=handover.next)] if handover.next else []
    say("\n".join(lines))
