"""The players' side of a fight: their seats, who is asked what, their phones, and posts for them."""
