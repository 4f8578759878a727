"""The verbs for preparing an encounter: `new`, `library`, `schema` and `party`."""

from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from tracker.cli.listing import definition_lines
from tracker.cli.main import common_options, file_argument, option, program, say, say_json
from tracker.cli.opening import find_file, load_save
from tracker.errors import TrackerError
from tracker.fight.schema import keywords
from tracker.fight.spelling import is_cyrillic, plain, suggestion
from tracker.fight.state import State, opening_state
from tracker.rules.healing import Healing
from tracker.rules.interlude import MOST_DAYS, MOST_MINUTES, Interlude, Recovery
from tracker.storage.disk.paths import free_name, typed_path
from tracker.storage.scenario.reading import library as read_library
from tracker.storage.scenario.sections import ROOT
from tracker.text.describe.definitions import sheet_summary
from tracker.text.language.i18n import N_, _, language
from tracker.text.language.translation import local_word, translated

if TYPE_CHECKING:
    from tracker.storage.campaign.party_edits import FinishedFight


@program.command(help=N_("Write a commented starter scenario."))
@click.argument("file", required=False, type=click.Path(path_type=Path))
@common_options
def new(file: Path | None) -> None:
    from tracker.storage.editing.draft import Draft, starter_text

    if file is None:
        path = free_name(Path(), "encounter")
    else:
        path = typed_path(str(file))
    Draft(path, starter_text(language()), keeps_unsaved=False).files.save()
    say(_('Wrote {path}. Edit it, then run: tracker play "{path}"').format(path=path))


@program.command(help=N_("List the gear, abilities, conditions and templates that any scenario can use."))
@common_options
def library() -> None:
    definitions = read_library()
    is_russian = language() == "ru"
    say(_("The game gives no numbers for any of these, so they are the tracker's own.") + "\n")
    for kind in keywords.DEFINITION:
        keys = [key for key in getattr(definitions, kind) if is_cyrillic(key) == is_russian]
        say("\n".join([f"[{local_word(ROOT.words, kind)}]", *definition_lines(definitions, kind, keys), ""]))
    say(f"[{local_word(ROOT.words, 'template')}]")
    for key, sheet in definitions.template.items():
        if is_cyrillic(key) == is_russian:
            say(f"{key}: " + "\n    ".join(sheet_summary(definitions, sheet)))


@program.command(help=N_("Print the JSON Schema of a scenario, for editors."))
@common_options
def schema() -> None:
    from tracker.storage.scenario.json_schema import scenario_schema

    say_json(scenario_schema())


def _party_team(state: State, side: str | None) -> str:
    """Find the team that `--side` names, or else the players'."""
    from tracker.storage.campaign.party import party_team

    teams = {plain(team): team for team in map(state.team, state.everyone())}
    team = party_team(state) if side is None else teams.get(plain(side))
    if team is None:
        hint = translated(suggestion(side or "", teams.values()))
        raise TrackerError(_("“{name}” is not defined. {hint}").format(name=side or "", hint=hint))
    return team


def _recovery(rest: bool, reload: bool) -> Recovery:
    if rest:
        return "rest"
    if reload:
        return "reload"
    return "none"


def _write_survivors(fight: "FinishedFight", team: str, file: Path, overwrite: bool, dry_run: bool) -> None:
    """Write a team's survivors to a new file, and say who and what is left behind."""
    from tracker.storage.campaign.party import PARTY_COMMENT, left_out, survivors, write_party
    from tracker.text.reports.handover import left_behind_text, left_out_text

    if not dry_run:
        write_party(fight.now, team, file, overwrite, translated(PARTY_COMMENT), fight.opening)
    written = survivors(fight.now, team)
    say(f"{file}: {', '.join(survivor.name for survivor in written)}")
    for survivor in written:
        lost = left_behind_text(fight.now, survivor)
        if lost:
            say(f"{survivor.name}: {lost}", to_error=True)
    others = left_out(fight.opening, fight.now, team, written)
    if others:
        say(left_out_text(fight.now, team, others), to_error=True)


def _update_party(
    fight: "FinishedFight", team: str, next_scenario: Path | None, file: Path | None, allies: bool, dry_run: bool
) -> None:
    """Write a party's state back into the files that define it, and say what changes."""
    from tracker.storage.campaign.next_fight import Campaign
    from tracker.storage.campaign.party import PARTY_COMMENT
    from tracker.text.reports.handover import (
        after_fight_text,
        files_text,
        healing_text,
        hurt_warnings,
        left_out_text,
        unused_text,
    )

    campaign = Campaign(fight, language(), translated(PARTY_COMMENT))
    handover = campaign.plan(team, next_scenario, file, allies)
    for warning in handover.warnings:
        say(translated(warning), to_error=True)
    lines = [f"{member.name}: {after_fight_text(fight.now, member, fight.first(member))}" for member in handover.party]
    if fight.casts:
        lines.append(healing_text(fight.now, fight.casts))
    if fight.unused:
        lines.append(unused_text(fight.now, fight.unused))
    if handover.left_out:
        lines.append(left_out_text(fight.now, team, handover.left_out))
    lines += map(translated, handover.notes)
    lines += hurt_warnings(fight.now, handover.party)
    lines.append(files_text(list(handover.writes)))
    if not dry_run:
        handover.carry_out()
        lines.append(_("The party is in {path}.").format(path=", ".join(map(str, handover.homes))))
        if handover.next:
            lines.append(_('Go on with: tracker play "{path}"').format(path=handover.next))
    say("\n".join(lines))


@program.command(help=N_("Write a fight's party back to the file it came from, or its survivors to a new FILE."))
@file_argument("save", "SAVE")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@option("--side", metavar="NAME", help=N_("Whose survivors; the players' by default."))
@option("--overwrite", is_flag=True, help=N_("Replace the file if it exists."))
@option("--update", is_flag=True, help=N_("Change only the party's lines in FILE."))
@option("--minutes", type=click.IntRange(0, MOST_MINUTES), default=0, metavar="N", help=N_("Let time pass first."))
@option(
    "--days",
    type=click.IntRange(0, MOST_DAYS),
    default=0,
    metavar="N",
    help=N_("Let days pass first: wounds heal, and they rest."),
)
@option("--treat", is_flag=True, help=N_("Treat their wounds first."))
@option(
    "--heal",
    "healing",
    type=click.Choice(get_args(Healing)),
    default="none",
    help=N_("Spend their healing abilities and medkits first, on serious wounds or on all; or heal them outright."),
)
@option("--reload", is_flag=True, help=N_("Reload their weapons first."))
@option("--rest", is_flag=True, help=N_("Give them a full rest first: ammunition, uses and charges."))
@option("--allies", is_flag=True, help=N_("Take the scene's own allies along."))
@option("--next", "sequel", metavar="SCENARIO", help=N_("The scenario that is to begin with them."))
@option("--dry-run", is_flag=True, help=N_("Say what would be written, and write nothing."))
@common_options
def party(
    save: str,
    file: Path | None,
    side: str | None,
    minutes: int,
    days: int,
    sequel: str | None,
    healing: Healing,
    **flags: bool,
) -> None:
    from tracker.storage.campaign.next_fight import Campaign, after_rest
    from tracker.storage.campaign.party_edits import FinishedFight

    saved = load_save(find_file(save))
    team = _party_team(saved.history.state, side)
    fight = FinishedFight(opening_state(saved.heading.scenario), saved.history.state)
    is_new_file = file is not None and not flags["update"]
    campaign = Campaign(fight)
    if sequel and not is_new_file:
        next_scenario: Path | None = find_file(sequel)
    else:
        next_scenario = campaign.next
    members = campaign.members(team, next_scenario, flags["allies"] or is_new_file)
    interlude = Interlude(minutes, flags["treat"], _recovery(flags["rest"], flags["reload"]), healing, days)
    fight = after_rest(fight, members, interlude, saved.heading.seed)
    if file is not None and is_new_file:
        if sequel is not None:
            raise TrackerError(_("With a FILE, --next needs --update."))
        _write_survivors(fight, team, file, flags["overwrite"], flags["dry_run"])
    else:
        _update_party(fight, team, next_scenario, file, flags["allies"], flags["dry_run"])
