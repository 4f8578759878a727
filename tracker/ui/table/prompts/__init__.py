"""Asking the table for a defence or a die."""
