"""The verb `import`, which turns spreadsheets into a party file."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tracker.cli.main import common_options, json_option, option, program, say, say_json
from tracker.errors import BadFile, TrackerError, bad_file
from tracker.fight.spelling import normalise
from tracker.storage.disk.paths import typed_path
from tracker.text.language.i18n import N_, _, language
from tracker.text.language.translation import translated

if TYPE_CHECKING:
    from tracker.storage.editing.draft import Draft
    from tracker.storage.spreadsheets.characters import Decisions, Imported, Skipped
    from tracker.storage.spreadsheets.layout import Layout


def _open_target(output: str | None, update: bool) -> "Draft":
    from tracker.storage.editing.draft import Draft

    if output is None and update:
        raise TrackerError(_("--update needs the party's file. Name it with -o."))
    path = typed_path(output or "party")
    if output is None or not path.exists():
        return Draft(path, "", language(), keeps_unsaved=False)
    if not update:
        raise bad_file(path, _("This file exists. Add --update to change it, or choose another name."))
    draft = Draft(path, language=language(), keeps_unsaved=False)
    if draft.files.faults:
        raise BadFile(draft.files.faults)
    return draft


def _decisions(columns: tuple[str, ...]) -> "Decisions":
    from tracker.storage.spreadsheets.characters import USES, Decisions, field_meaning

    decisions = Decisions()
    for column in columns:
        label, _sign, use = column.rpartition("=")
        use = use.strip().lower()
        if not label or not (use in USES or field_meaning(use)):
            raise TrackerError(_("Write --column as LABEL=skill, =item, =note, =skip or a field, as in Con=endurance."))
        decisions.columns[normalise(label)] = use
    return decisions


def _read_layouts(files: tuple[Path, ...], tab: str | None) -> "tuple[list[Layout], list[Skipped]]":
    """Return the tabs that hold characters, and those that do not."""
    from tracker.storage.spreadsheets.characters import find_layouts
    from tracker.storage.spreadsheets.reading import read_grids

    layouts = []
    skipped_tabs = []
    for file in files:
        found, skipped = find_layouts(read_grids(file, tab))
        layouts += found
        skipped_tabs += skipped
    return layouts, skipped_tabs


def _require_columns(decisions: "Decisions", imported: "Imported") -> None:
    labels = {normalise(column.label) for column in imported.columns}
    for label in decisions.columns:
        if label not in labels:
            raise TrackerError(_("There is no column “{label}”. Check --column.").format(label=label))


def _print_account(imported: "Imported", skipped_tabs: list["Skipped"]) -> None:
    from tracker.storage.spreadsheets.wording import account_lines

    for line in account_lines(imported, skipped_tabs):
        say(translated(line), to_error=True)
    if any(column.meaning is None for column in imported.columns):
        say(_("To take a column, add --column LABEL=skill, =item, =note or a field, such as =spirit."), to_error=True)


def _account_json(imported: "Imported", skipped_tabs: list["Skipped"]) -> dict[str, Any]:
    return {
        "combatants": [character.table for character in imported.characters],
        "columns": [
            {"place": column.place, "label": column.label, "key": column.meaning and column.meaning.key}
            for column in imported.columns
        ],
        "left_out": [column.label for column in imported.columns if column.meaning is None],
        "skipped": [{"place": line.place, "text": translated(line.text)} for line in skipped_tabs + imported.skipped],
        "unknown_gear": [gear._asdict() for gear in imported.unknown_gear],
        "near_items": [gear._asdict() for gear in imported.near_items],
    }


@program.command("import", help=N_("Read characters from spreadsheets: CSV, TSV, XLSX or ODS."))
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@option("-o", "--output", metavar="PARTY.toml", help=N_("Write them to this file. Without it they are printed."))
@option("--update", is_flag=True, help=N_("Change only what the spreadsheet holds, and keep a backup."))
@option("--tab", metavar="NAME", help=N_("Read only this tab."))
@option(
    "--column",
    "columns",
    multiple=True,
    metavar="LABEL=USE",
    help=N_("Use a column as a field, or as: skill, item, note, skip."),
)
@json_option
@common_options
def import_sheets(
    files: tuple[Path, ...], output: str | None, update: bool, tab: str | None, columns: tuple[str, ...], as_json: bool
) -> None:
    from tracker.storage.campaign.party import back_up
    from tracker.storage.spreadsheets.characters import Imported
    from tracker.storage.spreadsheets.merging import files_to_back_up, find_changes, merge
    from tracker.storage.spreadsheets.wording import PLAYERS_SIDE, change_text, merged_text

    report: dict[str, Any] = {}
    try:
        decisions = _decisions(columns)
        draft = _open_target(output, update)
        layouts, skipped_tabs = _read_layouts(files, tab)
        imported = Imported(layouts, draft.files.valid_scenario(), decisions)
        report = _account_json(imported, skipped_tabs)
        _require_columns(decisions, imported)
        if not as_json:
            _print_account(imported, skipped_tabs)
        changes = find_changes(draft, imported)
        merged = merge(draft, imported, translated(PLAYERS_SIDE))
        backups = list(map(back_up, files_to_back_up(draft))) if output else []
        written = draft.files.save() if output else []
    except BadFile as error:
        if as_json:
            faults = [{"place": f.file, "line": f.line, "message": translated(f.message)} for f in error.faults]
            say_json({**report, "written": [], "faults": faults})
        raise
    if as_json:
        report["changes"] = {name: [change._asdict() for change in changes[name]] for name in merged.updated}
        paths = {"written": list(map(str, written)), "backups": list(map(str, backups))}
        say_json({**report, **merged._asdict(), **paths, "toml": draft.files.text, "faults": []})
    elif output is None:
        say(draft.files.text.rstrip("\n"))
    else:
        say(translated(merged_text(merged)))
        for name in merged.updated:
            texts = [translated(change_text(change)) for change in changes[name]]
            say(f"  {name}: {', '.join(texts)}")
        for path in written:
            say(_("Wrote {path}.").format(path=path))
        for path in backups:
            say(_("The file as it was is kept in {path}.").format(path=path))
