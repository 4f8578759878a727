"""What a combatant can do. Forms, phones and tactics all choose from this one list.

`listing` makes the offers, `offer` says what is in one, and `picking` turns one into a command. `choices` works out an
offer's targets and zones, and `likeliest` guesses among them. Every answer about what is legal comes from the function
that the rule itself calls.
"""
