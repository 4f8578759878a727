"""The table's forms. Each builds one kind of command and shows its odds.

A form is made from a `FormContext`. Given an `old` command too, it opens filled in with that command, for a correction.
Without one it starts from the likeliest command.
"""
