"""The verb `campaign`, which prints a campaign's page."""

from typing import TYPE_CHECKING, Any

from tracker.cli.main import common_options, file_argument, json_option, program, saves, say, say_json, seed
from tracker.cli.opening import find_file
from tracker.dice import new_seed
from tracker.errors import TrackerError
from tracker.fight.state import Combatant, State, opening_state
from tracker.text.language.i18n import N_, _
from tracker.text.language.translation import translated
from tracker.text.reports.campaign import fights_label, gear_text, health_text, progress_text, things_text

if TYPE_CHECKING:
    from tracker.storage.campaign.files import CampaignFiles
    from tracker.storage.saves.index import SaveSummary
    from tracker.storage.scenario.index import ListedScenario

# Enough for a rough figure, and few enough not to keep the GM waiting.
_ESTIMATE_FIGHTS = 200


def _member_json(state: State, member: Combatant) -> dict[str, Any]:
    wounds = [{"severity": wound.severity, "spot": wound.spot, "bleeding": wound.bleeding} for wound in member.wounds]
    return {
        "name": member.name,
        "player": member.sheet.player,
        "away": member.away,
        "wounds": wounds,
        "effects": {effect.name: effect.turns for effect in member.effects},
        "marks": member.marks,
        "weapons": member.sheet.weapons,
        "ammo": state.sheet_now(member).ammo,
        "armour": member.sheet.armour,
        "artifacts": member.sheet.artifacts,
        "items": member.items,
    }


def _fight_json(campaign: "CampaignFiles", fight: "SaveSummary") -> dict[str, Any]:
    from tracker.storage.campaign.fights import fight_details, fight_recap

    details = fight_details(fight.path)
    recap = fight_recap(fight.path) if details.names else []
    return {
        "title": fight.title,
        "save": str(fight.path),
        "scenario": str(campaign.played_from[fight.path]),
        "date": fight.begun.isoformat(),
        "round": fight.round,
        "over": fight.over,
        "winner": fight.standing or None,
        "goal": fight.goal or None,
        "result": progress_text(fight.round, fight.is_waiting, fight.over, fight.standing, fight.goal),
        "carried_over": not campaign.is_left_behind(fight) if fight.over else None,
        "notes": details.notes,
        "recap": [line.text for line in recap],
        "fault": translated(details.fault) if details.fault else None,
    }


def _estimate_json(state: State) -> dict[str, Any] | None:
    """Simulate an encounter briefly. Return None if it has no two sides to fight."""
    from tracker.analysis.simulation.balance import players_side
    from tracker.analysis.simulation.forecast import estimate_json
    from tracker.analysis.simulation.running import Simulation
    from tracker.text.reports.balance import outlook

    given = seed()
    try:
        simulation = Simulation(state, new_seed() if given is None else given, _ESTIMATE_FIGHTS, workers=1)
        simulation.wait()
    except TrackerError:
        return None
    tally = simulation.tally
    side = players_side(state)
    text = "".join(span.text for span in outlook(state, tally, side))
    return {
        "side": side,
        "fights": tally.fights,
        "wins": estimate_json(tally.results[side], tally.fights),
        "text": text,
    }


def _next_json(listed: "ListedScenario | None") -> dict[str, Any] | None:
    if listed is None:
        return None
    if listed.reading is None:
        return {
            "title": listed.path.stem,
            "file": str(listed.path),
            "estimate": None,
            "fault": translated(listed.fault),
        }
    scenario = listed.reading.scenario
    estimate = _estimate_json(opening_state(scenario))
    return {"title": scenario.title, "file": str(listed.path), "estimate": estimate, "fault": None}


def _fight_lines(fight: dict[str, Any]) -> list[str]:
    lines = []
    if fight["fault"]:
        lines.append(fight["fault"])
    if fight["carried_over"] is False:
        lines.append(_('Not carried over. Do it with: tracker party "{path}"').format(path=fight["save"]))
    lines += [f"{_('Note')}: {note}" for note in fight["notes"]]
    lines += fight["recap"]
    heading = f"  {fight['date'][:10]} · {fight['title']} · {fight['result']}"
    return [heading, *(f"      {line}".rstrip() for line in lines), ""]


def _page_text(campaign: "CampaignFiles", page: dict[str, Any]) -> str:
    state, members = campaign.party_state()
    lines = [f"{campaign.title} · {fights_label(len(campaign.fights))}", "", _("Party")]
    for member in members:
        lines.append(f"  {member.name}: {health_text(state, member)}")
        lines += [f"      {text}" for text in (gear_text(state, member), things_text(state, member)) if text]
    lines.append("")
    if page["fights"]:
        lines.append(_("Fights"))
    for fight in page["fights"]:
        lines += _fight_lines(fight)
    following = page["next"]
    if following is None:
        return "\n".join([*lines, _("Every encounter with this party has been played.")])
    lines += [_("Next encounter"), f"  {following['title']}"]
    if following["estimate"]:
        lines.append(f"      {following['estimate']['text']}")
    play = _('Go on with: tracker play "{path}"').format(path=following["file"])
    return "\n".join([*lines, f"      {following['fault'] or play}"])


@program.command(help=N_("Show a campaign: its party, its fights so far and the next encounter."))
@file_argument("party", "PARTY")
@json_option
@common_options
def campaign(party: str, as_json: bool) -> None:
    from tracker.storage.campaign.finding import open_campaign

    found = open_campaign(find_file(party), saves())
    state, members = found.party_state()
    page = {
        "title": found.title,
        "file": str(found.party),
        "party": [_member_json(state, member) for member in members],
        "encounters": list(map(str, found.encounters)),
        "fights": [_fight_json(found, fight) for fight in found.fights],
        "next": _next_json(found.next_encounter()),
    }
    if as_json:
        say_json(page)
    else:
        say(_page_text(found, page))
