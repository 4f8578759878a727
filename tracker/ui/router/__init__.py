"""What the table, the replay and the players' screen are built from: one router for keys, and line-drawn panels."""
