"""The forms for the rolls that the GM calls, and for what happens to the whole field."""

from collections.abc import Callable

from tracker.errors import Malformed
from tracker.fight import commands as c
from tracker.fight.kinds import REFLEXES, STATS, FieldKind, Reflex
from tracker.fight.sheet import Source
from tracker.fight.spelling import plain
from tracker.fight.state import State
from tracker.rules import queries
from tracker.text.describe.combatants import source_text
from tracker.text.grammar import VERBS
from tracker.text.grammar.line import Line
from tracker.text.language.i18n import _
from tracker.text.language.labels import item_label, label
from tracker.ui.router.fields import Number, Option, Pick, Text, Toggle
from tracker.ui.table.context import FormContext, nothing_to_choose
from tracker.ui.table.forms.base import CommandForm, Modifier
from tracker.ui.table.forms.deeds import GrenadeTarget
from tracker.ui.table.forms.likely import fear_due
from tracker.ui.table.forms.list_form import ListForm
from tracker.ui.table.forms.people import People, groups_of

_MOST_PARTIES = 6


def _opponent(state: State, who: int) -> c.Who:
    enemy = queries.likeliest_enemy(state, state[who])
    return () if enemy is None else (enemy.id,)


def _each_once(*parties: c.Who) -> None:
    if len({who for party in parties for who in party}) < sum(map(len, parties)):
        raise Malformed(_("Nobody can be on both sides. Name each once."))


def blast(context: FormContext, old: c.Blast | None = None) -> CommandForm:
    scenario = context.state.scenario
    if not scenario.grenade:
        raise nothing_to_choose(_("This scenario defines no grenades."))
    start = old or c.Blast("", (context.someone.id,))
    grenades = [Option(key, item_label(scenario, key)) for key in scenario.grenade]
    grenade = Pick("g", _("grenade"), grenades, start.grenade)
    mod = Modifier(start.mod)
    aim = GrenadeTarget(context.state, start, grenade)
    return ListForm(
        context,
        "blast",
        [aim.who, aim.zone, grenade, mod],
        lambda: c.Blast(grenade.value, mod=mod.number, **aim.values),
    )


def hurt(context: FormContext, old: c.Hurt | None = None) -> CommandForm:
    start = old or c.Hurt((context.someone.id,), 3)
    who = People(context.state, _("who"), start.who, many=True, said=start.groups.get("who"))
    lethality = Number("l", _("lethality"), start.lethality)
    mod = Modifier(start.mod)
    return CommandForm(
        context,
        "hurt",
        [who, lethality, mod],
        lambda: c.Hurt(who.ids, lethality.value or 0, mod=mod.number, groups=groups_of(who=who)),
    )


class _AbilityFields:
    def __init__(self, keys: str, who: People, start: c.Aptitude, shown: Callable[[], object] = lambda: True) -> None:
        def skills() -> list[Option[str | None]]:
            known = dict.fromkeys([*(who.first.sheet.skills if who.first else ()), *filter(None, [start.skill])])
            return [Option(None, "—"), *(Option(skill, label(skill)) for skill in known)]

        self.stat = Pick(keys[0], _("stat"), [Option(stat, label(stat)) for stat in STATS], start.stat, shown)
        self.skill = Pick[str | None](keys[1], _("skill"), skills, start.skill, shown)

    @property
    def value(self) -> c.Aptitude:
        return c.Aptitude(self.stat.value, self.skill.value)


def check(context: FormContext, old: c.Check | None = None) -> CommandForm:
    state = context.state
    start = old or c.Check((context.someone.id,), c.Aptitude(STATS[0]), 11)
    who = People(state, _("who"), start.who, many=True, said=start.groups.get("who"))
    opposed = Toggle("o", _("opposed"), start.opponent is not None)
    mod = Modifier(start.mod)
    needs = Number("n", _("needs"), start.needs, shown=lambda: not opposed.value)
    against = start.opponent[:1] if start.opponent else _opponent(state, start.who[0])
    other = People(state, _("against"), against, key="v", shown=lambda: opposed.value)
    own = _AbilityFields("tk", who, start.ability)
    its = _AbilityFields("yl", other, start.opponent[1] if start.opponent else c.Aptitude(STATS[0]), other.shown)

    def build() -> c.Check:
        if not opposed.value:
            return c.Check(who.ids, own.value, needs.value, mod=mod.number, groups=groups_of(who=who))
        _each_once(who.ids, other.ids)
        return c.Check(who.ids, own.value, None, (other.ids[0], its.value), mod=mod.number, groups=groups_of(who=who))

    fields = [who, own.stat, own.skill, needs, mod, opposed, other, its.stat, its.skill]
    return CommandForm(context, "check", fields, build)


def fear(context: FormContext, old: c.Fear | None = None) -> CommandForm:
    state = context.state
    due = fear_due(state, context.steps, context.played) if context.selected == state.active else None
    start = old or due or c.Fear((context.someone.id,), ())
    who = People(state, _("who"), start.who, many=True, said=start.groups.get("who"))
    mod = Modifier(start.mod)
    likely = sorted(state.lineup(), key=lambda one: (state.belongs_to_player(one), one.id != state.active))
    feared = Text("o", _("of"), source_text(state, start.source) or "", [one.name for one in likely if one.in_play])

    def build() -> c.Fear:
        named = tuple(each for each in who.said if isinstance(each, int)) if who.said else who.ids
        someone = next((one.id for one in state.everyone() if plain(one.name) == plain(feared.value)), None)
        source = Source(someone) if someone is not None else Source(text=feared.value) if feared.value else None
        return c.Fear(who.ids, named, source, mod=mod.number, groups=groups_of(who=who))

    return CommandForm(context, "fear", [who, feared, mod], build)


def reflex_form(verb: str, kind: type[c.Hold | c.Release]) -> Callable[..., CommandForm]:
    def likeliest(context: FormContext) -> c.Hold | c.Release:
        if kind is c.Hold:
            return c.Hold((context.someone.id,), REFLEXES[:1])
        one = context.first_who(lambda one: one.holds, _("Nobody is holding anything back."))
        return c.Release((one.id,), REFLEXES)

    def form(context: FormContext, old: c.Hold | c.Release | None = None) -> CommandForm:
        start = old or likeliest(context)
        who = People(context.state, _("who"), start.who, many=True, said=start.groups.get("who"))
        options = [Option[tuple[Reflex, ...]]((reflex,), label(reflex)) for reflex in REFLEXES]
        what = Pick("h", _("what"), [*options, Option(REFLEXES, _("all"))], start.reflexes)
        return CommandForm(context, verb, [who, what], lambda: kind(who.ids, what.value, groups=groups_of(who=who)))

    return form


def contest(context: FormContext, old: c.Contest | None = None) -> CommandForm:
    state = context.state
    start = old or c.Contest(((context.someone.id,), _opponent(state, context.someone.id)))
    counts = [Option(number, str(number)) for number in range(2, _MOST_PARTIES + 1)]
    count = Pick("p", _("parties"), counts, len(start.parties))
    mod = Modifier(start.mod)

    def party(place: int) -> People:
        return People(
            state,
            _("against") if place else _("who"),
            start.parties[place] if place < len(start.parties) else (),
            many=True,
            key="v" if place == 1 else "",
            shown=lambda: count.value > place,
            said=start.groups.get(f"parties.{place}"),
        )

    parties = [party(place) for place in range(_MOST_PARTIES)]

    def build() -> c.Contest:
        taking_part = {f"parties.{place}": each for place, each in enumerate(parties[: count.value])}
        ids = tuple(each.ids for each in taking_part.values())
        _each_once(*ids)
        return c.Contest(ids, mod=mod.number, groups=groups_of(**taking_part))

    return CommandForm(context, "contest", [*parties, count, mod], build)


def field(context: FormContext, old: c.SetField | None = None) -> CommandForm:
    raised = context.state.fields
    strengths = {"antimagic": int("antimagic" not in raised), "em": 0 if "em" in raised else 4}
    if old is not None:
        strengths[old.kind] = old.strength
    kinds: tuple[FieldKind, ...] = ("antimagic", "em")
    kind = Pick("f", _("field"), [Option(each, label(each)) for each in kinds], old.kind if old else None)
    is_on = Toggle("o", _("switched on"), bool(strengths["antimagic"]), shown=lambda: kind.value == "antimagic")
    strength = Number("s", _("strength"), strengths["em"], low=0, shown=lambda: kind.value == "em")
    rounds = Number("r", _("rounds"), old.rounds if old else None, low=1)
    return CommandForm(
        context,
        "field",
        [kind, is_on, strength, rounds],
        lambda: c.SetField(kind.value, (strength.value or 0) if kind.value == "em" else int(is_on.value), rounds.value),
    )


def roll(context: FormContext, old: c.FreeRoll | None = None) -> CommandForm:
    dice = Text("", _("dice"), old.formula if old else "d20", ("d20", "d6", "2d6", "d100", "d3"))
    return CommandForm(context, "roll", [dice], lambda: VERBS["roll"].parse(Line(dice.require(), context.state)))


def wait(context: FormContext, old: c.Wait | None = None) -> CommandForm:
    units = {60: _("minutes"), 4: _("rounds"), 3600: _("hours"), 1: _("seconds")}
    seconds = old.seconds if old else 180
    largest = max(unit for unit in units if seconds % unit == 0)
    count = Number("n", _("how long"), seconds // largest, low=1)
    unit = Pick("u", _("in"), [Option(*each) for each in units.items()], largest)
    return CommandForm(context, "wait", [count, unit], lambda: c.Wait((count.value or 1) * unit.value))
