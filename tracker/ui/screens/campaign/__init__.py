"""The page of a campaign, and the search through its fights."""
