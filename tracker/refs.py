"""The types of fields that name something.

Checking, renaming, moving, carrying over and suggestions all find such fields by these marks: see
`fight.schema.mentions`.
"""

from typing import Annotated


class Ref:
    """Marks a field as naming a thing of one of these kinds."""

    def __init__(self, *kinds: str, told_by: str | None = None) -> None:
        """Where the kind varies, `told_by` names the attribute of the same struct that holds it."""
        self.kinds = kinds
        self.told_by = told_by


# A combatant's place in the roster.
Id = Annotated[int, Ref("combatant")]
CombatantName = Annotated[str, Ref("combatant")]
WeaponKey = Annotated[str, Ref("weapon")]
GrenadeKey = Annotated[str, Ref("grenade")]
ArtifactKey = Annotated[str, Ref("artifact")]
AbilityKey = Annotated[str, Ref("ability")]
TemplateKey = Annotated[str, Ref("template")]
ZoneName = Annotated[str, Ref("zone")]
EventName = Annotated[str, Ref("event")]
# A plain item has no table of its own.
ItemKey = Annotated[str, Ref("item")]
CountedKey = Annotated[str, Ref("grenade", "artifact", "item")]
# Naming it brings the condition's rules into the fight.
ConditionKey = Annotated[str, Ref("condition")]
# A condition where the fight has one of that name, and else only a label.
EffectName = Annotated[str, Ref("condition", "label")]

# The kinds that a scenario must define, and that a sheet carries.
GEAR = ("weapon", "grenade", "artifact", "ability")
