"""Styled text, and writing it out as Markdown, BBCode, HTML or plain text."""
