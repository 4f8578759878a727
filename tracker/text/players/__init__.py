"""The players' filter: everything that players see passes through here.

`known_names` follows the history and records who is hidden, who has an alias, and what the players call each one.
From that, `state_filter` builds a new state that holds only what players may know. `fact_filter` lets through only
the facts that `public_facts` lists, and `public_questions` does the same job for the questions that wait. All of them
pass the GM's own text through `name_mask`, which replaces secret names in any spelling. `view.PlayersView` joins these
parts, and every screen, page, export and post for players is made from it.

The filters list what may pass: a new kind of fact, or a new field of `State` or `Sheet`, is secret until it is added.
"""
