"""Name a deed that has yet to happen, for the player whose deed it is."""

from tracker.fight import commands as c
from tracker.fight.state import State
from tracker.text.describe.offers import reflex_title
from tracker.text.language.crowds import group_copies
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, effect_label, item_label, weapon_label
from tracker.text.players.believed_state import public_zone_name
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import capital


def _deed_title(state: State, who: int, command: c.Command) -> str:
    """Say what a deed is, unmasked and without its targets."""
    scenario = state.scenario
    match command:
        case c.Attack(weapon=weapon, strikes=strikes):
            key = weapon or state[who].sheet.arsenal[0]
            name = weapon_label(scenario, key) if key in scenario.weapon else key
            return _("Attack: {means}").format(means=name if strikes == 1 else f"{name} ×{strikes}")
        case c.Cast(ability=key):
            return capital(ability_label(scenario, key) if key in scenario.ability else key)
        case c.Throw(grenade=key):
            return _("Throw: {means}").format(means=item_label(scenario, key))
        case c.Reload(weapon=key):
            return _("Reload: {means}").format(means=weapon_label(scenario, key or state[who].sheet.arsenal[0]))
        case c.Use(protocol=key):
            return _("Start a protocol: {means}").format(means=effect_label(scenario, key))
        case c.Give(thing=key):
            name = weapon_label(scenario, key) if key in state[who].sheet.weapons else item_label(scenario, key)
            return _("Hand over: {means}").format(means=name)
        case c.Hold(reflexes=reflexes):
            return ", ".join(reflex_title("hold", reflex) for reflex in reflexes)
        case c.Release(reflexes=reflexes):
            return ", ".join(reflex_title("release", reflex) for reflex in reflexes)
        case c.Cover(taken=is_taken):
            return _("Take cover") if is_taken else _("Leave cover")
        case c.Act(text=text):
            return text
    titles = {
        c.Move: _("Move somewhere"),
        c.Ready: _("Ready an action"),
        c.Summon: _("Summon a companion"),
        c.Recall: _("Recall a companion"),
        c.Delay: _("Delay the turn"),
        c.Next: _("End the turn"),
    }
    return titles.get(type(command), _("Do something else"))


def planned_deed_text(view: PlayersView, state: State, who: int, command: c.Command) -> str:
    """Word a deed as “Attack: rifle → Guard”. Targets and zones that the players do not see are left out."""
    targets: c.Who = ()
    if isinstance(command, c.Attack | c.Cast | c.Throw):
        targets = command.targets
    elif isinstance(command, c.Give):
        targets = (command.taker,)
    aims = [view.label(state[target]) for target in targets if target < len(state.roster)]
    if isinstance(command, c.Move | c.Throw) and command.zone:
        aims.append(public_zone_name(view.filter, state, command.zone))
    means = view.words(_deed_title(state, who, command))
    names = ", ".join(group_copies(filter(None, aims)))
    text = f"{means} → {names}" if names else means
    if isinstance(command, c.Attack) and command.flank:
        return f"{text} · {_('From the flank')}"
    if isinstance(command, c.Move) and command.taking is not None and command.taking < len(state.roster):
        passenger = view.label(state[command.taking])
        if passenger:
            return f"{text} · " + _("taking {name} along").format(name=passenger)
    return text
