"""Begin a new encounter for a campaign."""

from pathlib import Path

from tracker.storage.disk.paths import free_name, own_copy
from tracker.storage.editing.draft import Draft, empty_text, relative_name
from tracker.storage.editing.unsaved import unsaved_drafts


def new_encounter(party: Path, language: str) -> Draft:
    """Start a draft that includes a party file and will be saved beside it."""
    folder = own_copy(party).parent
    draft = Draft(free_name(folder, "encounter", besides=list(unsaved_drafts())), empty_text(language), language)
    draft.set(("include",), [relative_name(party, folder)])
    return draft
