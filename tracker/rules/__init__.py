"""The rulebook, a file to a section. `decide` turns a command into facts.

Section and rule numbers are those of docs/rules.md. Three kinds of function recur. An `*_objection` says why the rules
forbid something, and returns None if they allow it. A `*_terms` gives the named modifiers of a roll. A `declare_*` does
all of a command that comes before its first die, so that the odds can share it.
"""
