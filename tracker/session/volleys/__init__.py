"""A volley: the non-players' turns declared all at once, and each player asked once about all of it."""
