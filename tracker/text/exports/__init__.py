"""A fight as a document or a forum post."""

from tracker.text.exports.documents import export

__all__ = ["export"]
