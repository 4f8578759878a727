"""Score the reader on a labelled set: python -m tools.reading_score SET.jsonl RU.toml EN.toml [--misses]

A text is right if, after its first readings, the fight stands as after the meant commands with the same seed.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from msgspec.structs import replace

from tracker.dice import Called, GivenDice
from tracker.fight import commands as c
from tracker.fight.session_commands import Answer, Plan
from tracker.fight.spelling import plain
from tracker.session import Session
from tracker.session.players.written import WrittenTurn
from tracker.storage.scenario.reading import read_scenario


def named(state, name):
    return next(other.id for other in state.roster if plain(other.name) == plain(name))


def fight_for(scenario, item):
    """Bring the fight to the author's turn, or to the attack that the author must answer."""
    session = Session.new(scenario, seed=item["id"])
    session.execute("start")
    actor = named(session.state, item.get("attacked_by") or item["author"])
    while session.state.active != actor or (session.state.round < 2 and "attacked_by" in item):
        session.submit(c.Next())
    if "attacked_by" in item:
        session.submit(c.Attack((named(session.state, item["author"]),)), ask="defences")
    return session


def meant_command(state, author, deed):
    actor = named(state, deed["by"]) if "by" in deed else author
    dice = tuple(map(Called, deed.get("dice", ())))
    targets = (named(state, deed["target"]),) if deed.get("target") else ()
    match deed["do"]:
        case "dodge" | "block" | "undefended":
            return Answer(c.Defence(deed["do"]), dice, author)
        case "attack":
            command = c.Attack(targets, deed["weapon"], deed.get("shots", 1), aim=deed.get("aim"))
        case "throw" if state.scenario.grenade[deed["grenade"]].kind == "cloud":
            command = c.Throw(deed["grenade"], (), deed["zone"])
        case "throw":
            crowd = (other.id for other in state.lineup() if other.sheet.zone == deed["zone"] and other.in_play)
            command = c.Throw(deed["grenade"], tuple(crowd))
        case "use":
            command = c.Cast(deed["ability"], () if targets == (actor,) else targets)
        case "move":
            command = c.Move(None, deed["to"])
        case "reload":
            command = c.Reload(deed["weapon"])
        case "give":
            command = c.Give(deed["thing"], actor, named(state, deed["to"]))
        case other:
            command = {"cover": c.Cover((actor,), True), "ready": c.Ready(), "end": c.Next(), "other": c.Act("…")}[
                other
            ]
    if dice and deed["do"] != "other":
        command = replace(command, given=GivenDice(by_roller={actor: dice}))
    return command if actor == author else Plan(actor, command)


def wordless(command):
    """Make every `act` and `stunt` the same, and drop the note of a readied action."""
    if isinstance(command, Plan):
        return replace(command, command=wordless(command.command))
    if isinstance(command, c.Act | c.Stunt):
        return c.Act("…")
    return c.Ready() if isinstance(command, c.Ready) else command


def outcome(scenario, item, commands):
    """Return how the fight stands after the commands, and those of them that were refused."""
    session = fight_for(scenario, item)
    steps = len(session.history.steps)
    dropped = session.submit_all([wordless(command) for command in commands]).dropped
    # Another target or die may leave the same state by luck, so the rolls and the targets count too.
    rolls = [
        (
            played.entry.rolled,
            sorted(getattr(played.entry.intent, "targets", ())),
            getattr(played.entry.intent, "aim", 0),
        )
        for played in session.history.steps[steps:]
        if played.entry.rolled
    ]
    plans = [(plan.who, plan.command) for plan in session.agenda.plans]
    return (session.state, rolls, plans, len(session.agenda.waiting)), dropped


def other_choices(turn):
    """List what one key does at the table: each of the nine digits takes a reading, and `x` leaves a deed out."""
    digits = [
        (deed, reading.command)
        for deed in (*turn.deeds, *turn.passed_over)
        for reading in deed.readings
        if reading.command != deed.command
    ]
    return [*digits[:9], *((deed, None) for deed in turn.deeds)]


def judge(scenario, item):
    """Return whether the first readings are right, whether they are with one other choice, and what was seen."""
    session = fight_for(scenario, item)
    author = named(session.state, item["author"])
    meant = [meant_command(session.state, author, deed) for deed in item["deeds"]]
    wanted, refused = outcome(scenario, item, meant)

    def is_right(commands):
        if refused:
            return list(map(wordless, commands)) == meant
        found, dropped = outcome(scenario, item, commands)
        return found == wanted and not dropped

    turn = WrittenTurn(session, item["text"], author)
    lines = [f"{deed.text} → {turn.line_of(deed, deed.command)}" for deed in turn.deeds]
    if is_right(turn.commands):
        return True, True, lines, refused
    for deed, command in other_choices(turn):
        turn.set_author(author)
        turn.choose(deed, command)
        if is_right(turn.commands):
            return False, True, lines, refused
    return False, False, lines, refused


def main(set_path, russian, english, shows_misses):
    scenarios = {"ru": read_scenario(russian).playable, "en": read_scenario(english).playable}
    results = defaultdict(list)
    for item in map(json.loads, filter(str.strip, set_path.read_text("utf-8").split("\n"))):
        try:
            first, second, lines, refused = judge(scenarios[item["lang"]], item)
        except Exception as error:
            print(f"{item['id']}: failed, and counts as a miss: {error!r}")
            first, second, lines, refused = False, False, [], []
        for group in (f"{item['lang']} {item['kind']}", "all"):
            results[group].append((first, second))
        if refused:
            print(f"{item['id']}: the rules refuse what is meant: {refused[0].notice}")
        if shows_misses and not first:
            print(item["id"], "second" if second else "MISS", item["text"][:200], item["deeds"], *lines, sep="\n    ")
    for group, marks in sorted(results.items()):
        first, second = (sum(column) / len(marks) for column in zip(*marks, strict=True))
        print(f"{group:<8}{len(marks):>4} texts  first {first:>6.1%}  with one other choice {second:>6.1%}")


if __name__ == "__main__":
    main(*(Path(name) for name in sys.argv[1:] if name != "--misses"), "--misses" in sys.argv)
