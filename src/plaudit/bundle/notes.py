"""Keep what a user wrote in a model card when the bundle is replaced."""

import codecs
import re
from pathlib import Path

from plaudit.bundle.card import list_generated_patterns
from plaudit.bundle.manifest import PART_ROLES, is_bundle_file, read_manifest
from plaudit.errors import PlauditError
from plaudit.io.files import MODEL_CARD

_NOTES_HEADING = "## Notes kept from earlier versions"
_NOTES_CAVEAT = "Scores in these notes may be those of a model that this one replaced."
_FRONT_MATTER = re.compile(r"---\n.*?\n---\n", re.DOTALL)


def preserve_notes(previous_directory: Path, new_directory: Path) -> None:
    """Append the user's lines in the cards of `previous_directory` to those of `new_directory`.

    YAML front matter stays first. Notes on a part that the new bundle lacks go to its main card.
    """
    for role in "", *PART_ROLES:
        front_matter, _, notes = _parse_card(previous_directory / role)
        if not front_matter and not notes:
            continue
        has_card = (new_directory / role / MODEL_CARD).exists()
        directory = new_directory / role if has_card else new_directory
        new_front_matter, generated_text, new_notes = _parse_card(directory)
        if new_front_matter and front_matter != new_front_matter:
            notes = f"{front_matter}\n{notes}"
        # A part's card is copied with its notes, so the previous copy may already hold them.
        notes = f"\n{notes}\n".replace(f"\n{new_notes}\n", "\n", 1) if new_notes else notes
        notes = notes.strip("\n")
        if f"\n{notes}\n" in f"\n{new_notes}\n":
            notes = ""
        sections = [(new_front_matter or front_matter) + generated_text]
        if new_notes or notes:
            sections += _NOTES_HEADING, _NOTES_CAVEAT, new_notes, notes
        card = "\n\n".join(filter(None, sections)) + "\n"
        (directory / MODEL_CARD).write_bytes(card.encode(errors="surrogateescape"))


def _parse_card(directory: Path) -> tuple[str, str, str]:
    """Split a bundle's card into its front matter, its generated text and the user's lines."""
    if not is_bundle_file(directory, MODEL_CARD):
        return "", "", ""
    content = (directory / MODEL_CARD).read_bytes()
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if is_utf16 else "utf-8-sig", "surrogateescape")
    text = text.replace("\r\n", "\n")
    front_matter = match[0] if (match := _FRONT_MATTER.match(text)) else ""
    patterns = _list_patterns(directory)
    generated_lines: list[str] = []
    user_lines: list[str] = []
    lines = generated_lines
    for line in text.removeprefix(front_matter).split("\n"):
        if line == _NOTES_HEADING:
            patterns, lines = [re.escape(_NOTES_CAVEAT)], []
        elif pattern := next((p for p in patterns if re.fullmatch(p, line.rstrip())), None):
            patterns.remove(pattern)  # a second occurrence is the user's
            lines = generated_lines if line != _NOTES_CAVEAT else []
            lines.append(line)
            if user_lines and user_lines[-1]:
                user_lines.append("")
        else:
            lines = user_lines if line.strip() else lines
            lines.append(line)
    return front_matter, "\n".join(generated_lines).strip("\n"), "\n".join(user_lines).strip("\n")


def _list_patterns(directory: Path) -> list[str]:
    """Return the patterns of generated lines, or none if the manifest is unreadable."""
    try:
        return list_generated_patterns(read_manifest(directory))
    except PlauditError, FileNotFoundError:
        return []
