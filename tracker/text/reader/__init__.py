"""Read what a player writes, by ranking that player's own offers against the text. Nothing is played here.

| module | job |
|---|---|
| `posts` | finds the declaration among quotes, speech and markup |
| `words`, `cues.toml` | each word's dictionary forms and cues |
| `scene`, `numbers` | whom and what each word names, and which numbers are dice |
| `senses`, `fragments` | settle words with two senses, and cut at commas and “and” |
| `corrections` | applies “no wait, the second” |
| `references`, `actors`, `moods` | what “there” refers to, who acts, and what is only denied, asked or wished |
| `features`, `fits`, `ranking` | score each offer against some words |
| `evidence`, `sequels` | tell a deed from colour, and a new deed from more about the last |
| `clauses`, `clause_finder` | gather the fragments of each deed |
| `readings`, `deeds`, `answers` | the readings of a turn, and of an answer |
| `reader` | joins these up |
"""
