"""Read what a player writes, by ranking that player's own offers against the text. Nothing is played here.

| module | job |
|---|---|
| `posts` | finds the declaration among quotes, speech and markup |
| `words`, `cues.toml` | each word's dictionary forms and cues |
| `scene`, `numbers` | whom and what each word names, and which numbers are dice |
| `fragments` | cuts at commas and “and”; marks negation, conditions, questions and who acts |
| `features`, `fits`, `ranking` | score each offer against some words |
| `evidence`, `clauses` | tell a deed from colour, and gather the fragments of each |
| `deeds`, `answers` | the readings of a turn, and of an answer |
| `reader` | joins these up |
"""
