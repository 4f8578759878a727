"""The base of the table, the replay and the players' screen: one router for keys, and panels drawn line by line."""
