"""Rule 23.7: bringing copies of a template into the fight with an ability. `ties` sends them away again."""

from collections.abc import Iterable

from msgspec.structs import replace

from tracker.fight.definitions import Ability
from tracker.fight.facts.flow import Joined
from tracker.fight.kinds import MAX_COMBATANTS, MAX_NAME
from tracker.fight.scenario import Scenario
from tracker.fight.schema.linking import in_every_phase
from tracker.fight.sheet import Sheet
from tracker.fight.state import Combatant, State, new_combatant
from tracker.rules import order
from tracker.rules.effects import limit_actions
from tracker.rules.newcomers import adopt_conditions_of, new_names
from tracker.rules.step import Objection, Step
from tracker.rules.turn_order import next_place

# A copy's name leaves room for its number.
_LONGEST_STEM = MAX_NAME - 6


def summoned_template(scenario: Scenario, ability: Ability) -> Sheet | None:
    key = ability.summon or ""
    return scenario.template.get(key) or scenario.library.get(key)


def summoned_name(scenario: Scenario, ability: Ability) -> str:
    """Return the name that an ability's copies share: the template's, or else its key with a capital."""
    template = summoned_template(scenario, ability)
    key = ability.summon or ""
    name = (template and template.name) or key[:1].upper() + key[1:]
    return name[:_LONGEST_STEM]


def summonable_by(scenario: Scenario, sheets: Iterable[Sheet]) -> list[Sheet]:
    """List the templates that these can summon in any phase, and those that the summoned can. Each has its side."""
    found: dict[tuple[str, str | None], Sheet] = {}
    summoners = [sheet for sheet in sheets if sheet.may_have_abilities]
    for summoner in summoners:
        for sheet in in_every_phase(summoner):
            granted = [key for artifact in sheet.artifacts for key in scenario.artifact[artifact].abilities]
            for key in (*sheet.abilities, *granted):
                template = summoned_template(scenario, scenario.ability[key])
                if template is not None and (key, sheet.side) not in found:
                    found[key, sheet.side] = replace(template, side=sheet.side)
                    summoners.append(found[key, sheet.side])
    return list(found.values())


def _room(state: State) -> int:
    return MAX_COMBATANTS - len(state.everyone())


def room_objection(state: State, user: Combatant, ability: Ability) -> Objection | None:
    """Object if those whom an ability summons would not fit in the fight."""
    if (ability.count or 1) > _room(state):
        return Objection("no-room", user.id)
    return None


def _copy_of(template: Sheet, name: str, side: str | None, zone: str | None) -> Sheet:
    """Return the sheet of one copy: the same object in every simulated fight, so that it keeps its caches."""
    copies = template.summoned_copies
    if (name, side, zone) not in copies:
        copies[name, side, zone] = replace(
            template,
            name=name,
            side=side,
            zone=zone,
            initiative=None,
            turns=template.turn_count if template.turn_gaps else None,
            owner=None,
            squad=False,
            away=False,
            arrives=None,
        )
    return copies[name, side, zone]


def summon_copies(step: Step, who: int, ability: Ability) -> None:
    """Bring an ability's copies to its user's zone and side: as many as fit, if it was forced."""
    template = summoned_template(step.state.scenario, ability)
    count = min(ability.count or 1, _room(step.state))
    if template is None or count < 1:
        return
    user = step[who]
    side = user.sheet.side
    # Those who come as their summoner falls are on their own, or they would leave at once.
    owner = who if user.standing else None
    if owner is None and step.state.belongs_to_player(user):
        side = step.state.side_of(user)
    adopt_conditions_of(step, template)
    for name in new_names(step.state, summoned_name(step.state.scenario, ability), count):
        sheet = _copy_of(template, name, side, user.sheet.zone)
        newcomer = new_combatant(step.state.scenario, sheet, len(step.state.roster), owner)
        step.record(Joined(replace(newcomer, is_summoned=True, turns_left=ability.lasts)))
        if who in step.state.order:
            _place(step, newcomer.id, who)
        else:
            # A summoner who is away has no place to share.
            order.join_order(step, newcomer.id)


def _place(step: Step, who: int, summoner: int) -> None:
    if not order.follows_owner(step[who]):
        # With several turns or no owner it needs an initiative, and takes the summoner's.
        leader = order.leader_of(step.state, step[summoner])
        order.give_initiative(step, who, leader.initiatives[next_place(leader).turn])
    order.take_place(step, who)
    if summoner == step.state.active:
        # It acts next, even if its place is after an earlier turn of the summoner's.
        limit_actions(step, who)
    else:
        order.join_order(step, who)
