"""The recap's sentences. Each function lists the wordings of one kind of news."""

from collections.abc import Callable

from tracker.text.language.i18n import _, ngettext

# It is given 1 or 2, for the verb that agrees with `{names}`. In Russian a crowd has only the nominative, the genitive
# and the accusative, so `{names}` and `{others}` may take no other case. `{name}` and `{by}` are each one combatant.
Wordings = Callable[[int], list[str]]


def meeting(number: int) -> list[str]:
    return [
        ngettext("{names} faces {others}.", "{names} face {others}.", number),
        ngettext("This time {names} is up against {others}.", "This time {names} are up against {others}.", number),
        ngettext("{names} runs into {others}.", "{names} run into {others}.", number),
    ]


def gathering(number: int) -> list[str]:
    return [ngettext("{names} is there from the start.", "{names} are there from the start.", number)]


def bystanders(number: int) -> list[str]:
    return [ngettext("{names} is there too.", "{names} are there too.", number)]


def arrival(number: int) -> list[str]:
    return [
        ngettext("{names} arrives.", "{names} arrive.", number),
        ngettext("Now {names} joins the fight.", "Now {names} join the fight.", number),
        ngettext("Then comes {names}.", "Then come {names}.", number),
    ]


def summoning(_number: int) -> list[str]:
    return [_("{by} calls up {names}."), _("The call of {by} brings {names}.")]


def departure(number: int) -> list[str]:
    return [
        ngettext("{names} leaves the fight.", "{names} leave the fight.", number),
        _("That is the last that is seen of {names}."),
    ]


def unmasking(_number: int) -> list[str]:
    return [_("{name} turns out to be {other}."), _("Now it is plain that {name} is {other}.")]


def moving(number: int) -> list[str]:
    return [
        ngettext("{names} moves to {the}{zone}.", "{names} move to {the}{zone}.", number),
        ngettext("{names} makes for {the}{zone}.", "{names} make for {the}{zone}.", number),
        _("A dash takes {names} to {the}{zone}."),
    ]


def ability_use(_number: int) -> list[str]:
    return [_("{name} works “{ability}” on {targets}."), _("For “{ability}”, {name} picks {targets}.")]


def weak_spot(_number: int) -> list[str]:
    return [_("{name} proves to have a weak spot: {spot}."), _("Now they know where to strike {name}: {spot}.")]


def felling(number: int) -> list[str]:
    return [
        _("{by} brings down {names}{how}."),
        ngettext("{names} falls to {by}.", "{names} fall to {by}.", number),
        _("{by} puts {names} out of the fight{how}."),
        _("An attack by {by} proves too much for {names}."),
        _("{by} drops {names}{how}."),
        ngettext("{names} is no match for {by}, and goes down.", "{names} are no match for {by}, and go down.", number),
    ]


def killing(number: int) -> list[str]:
    return [
        _("{by} kills {names}{how}."),
        ngettext("{names} dies at the hands of {by}.", "{names} die at the hands of {by}.", number),
        _("{by} strikes {names} dead{how}."),
        _("For {names}, an attack by {by} is the end."),
    ]


def killing_and_felling(_number: int) -> list[str]:
    return [
        _("{by} leaves {names} dead and {others} on the ground."),
        _("{by} floors {others}{how}, and kills {names}."),
    ]


def cloud(_number: int) -> list[str]:
    return [_("{the}{zone} fills with {what}."), _("Now there is {what} all over {the}{zone}.")]


def falling(number: int) -> list[str]:
    return [
        ngettext("{names} goes down.", "{names} go down.", number),
        ngettext("{names} can stand no more, and falls.", "{names} can stand no more, and fall.", number),
        _("The fight is over for {names}."),
    ]


def dying(number: int) -> list[str]:
    return [
        ngettext("{names} is killed.", "{names} are killed.", number),
        _("Death takes {names}."),
    ]


def surrender(number: int) -> list[str]:
    return [
        ngettext("{names} surrenders.", "{names} surrender.", number),
        ngettext("{names} has had enough, and gives up.", "{names} have had enough, and give up.", number),
    ]


def rising(number: int) -> list[str]:
    return [
        ngettext("{names} is back in the fight.", "{names} are back in the fight.", number),
        ngettext("Once more {names} gets up.", "Once more {names} get up.", number),
    ]


def new_phase(_number: int) -> list[str]:
    return [
        _("{name} should have fallen, but changes and fights on."),
        _("It is still not the end of {name}: another change, and the fight goes on."),
    ]


def phase_broken(_number: int) -> list[str]:
    return [
        _("{by} all but brings down {name}{how}, but {name} changes and fights on."),
        _("An attack by {by} should be the end of {name}, who changes and fights on."),
    ]


def wounding(_number: int) -> list[str]:
    return [
        _("{by} deals {name} {wounds}{how}."),
        _("{name} takes {wounds} from {by}."),
        _("{by} gets through to {name}{how}, and leaves {wounds}."),
        _("An attack by {by} costs {name} {wounds}."),
        _("{by} turns on {name}, who suffers {wounds}."),
    ]


def parting_wound(_number: int) -> list[str]:
    return [_("In falling, {by} still deals {name} {wounds}."), _("The fall of {by} costs {name} {wounds}.")]


def being_wounded(_number: int) -> list[str]:
    return [_("{name} takes {wounds}."), _("{name} is left with {wounds}."), _("{name} suffers {wounds}.")]


def mobbing(_number: int) -> list[str]:
    return [
        _("{names} set upon {name}, who takes {wounds}."),
        _("Under attack from {names}, {name} suffers {wounds}."),
        _("Between them, {names} deal {name} {wounds}."),
    ]


def hitting(number: int) -> list[str]:
    return [
        ngettext("{names} lands a hit on {name}.", "{names} land hits on {name}.", number),
        _("{name} is struck by {names}."),
        ngettext("{names} gets through to {name}.", "{names} get through to {name}.", number),
    ]


def lesser_wounds(number: int) -> list[str]:
    return [
        ngettext("{names} is hurt as well.", "{names} are hurt as well.", number),
        ngettext("Nor does {names} get off unhurt.", "Nor do {names} get off unhurt.", number),
        _("There are wounds for {names} too."),
    ]


def healing(_number: int) -> list[str]:
    return [_("{by} patches up {names}."), _("Help from {by} eases the wounds of {names}.")]


def stunt_done(_number: int) -> list[str]:
    return [_("{name} pulls off a stunt: {text}."), _("A bold move by {name} pays off: {text}.")]


def stunt_failed(_number: int) -> list[str]:
    return [_("{name} tries a stunt, and fails: {text}."), _("A gamble by {name} comes to nothing: {text}.")]


def speech(_number: int) -> list[str]:
    return [_("{name} says: “{text}”"), _("The voice of {name} is heard: “{text}”"), _("From {name} comes: “{text}”")]


def stalemate(_number: int) -> list[str]:
    return [_("Attacks are traded, but nobody gives way."), _("Neither side gains ground."), _("The fight drags on.")]


def lull(_number: int) -> list[str]:
    return [_("Nobody strikes a blow."), _("There is a lull.")]


def victory(number: int) -> list[str]:
    return [
        ngettext("{names} wins after {rounds}.", "{names} win after {rounds}.", number),
        ngettext("It takes {rounds}, and {names} prevails.", "It takes {rounds}, and {names} prevail.", number),
    ]


def swift_victory(number: int) -> list[str]:
    return [
        ngettext("{names} wins in a single round.", "{names} win in a single round.", number),
        _("One round is all that it takes for {names} to win."),
    ]


def turning_point(_number: int) -> list[str]:
    return [
        _("The fight turns in round {round}, with the fall of {names}."),
        _("After the loss of {names} in round {round}, the losers never recover."),
    ]


def last_blow(_number: int) -> list[str]:
    return [_("What decides it is the fall of {names}."), _("The loss of {names} settles it.")]


def gaining(number: int) -> list[str]:
    return [
        ngettext("{names} comes away with {things}.", "{names} each come away with {things}.", number),
        ngettext("For {names} there is {things}.", "For each of {names} there is {things}.", number),
        ngettext("{names} gains {things}.", "{names} each gain {things}.", number),
    ]
