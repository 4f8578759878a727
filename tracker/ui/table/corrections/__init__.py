"""Picking a past command, changing it, and reviewing what that changes."""
