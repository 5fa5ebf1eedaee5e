"""Strip HTML and BBCode from a review, and map each position to its offset in the original text."""

import html
import re
from collections.abc import Sequence

_BLOCKS = "br|p|div|li|ul|ol|h[1-6]"
_INLINE = "a|b|i|u|em|strong|span|font|img"
_ATTRIBUTES = r"(?:\s+[\w-]{1,40}=[^<>]{0,500})?\s*/?>"
_BBCODE_BLOCKS = r"h[1-6]|o?list|\*|quote|code|hr|table|t[rdh]"
_BBCODE_INLINE = "b|i|u|s|strike|spoiler|url|color|size|noparse"
_BBCODE_VALUE = r"(?:=[^][]{0,500})?\]"
_MARKUP = re.compile(
    rf"(?P<block></?(?:{_BLOCKS}){_ATTRIBUTES}|\[/?(?:{_BBCODE_BLOCKS}){_BBCODE_VALUE})"
    rf"|(?P<inline></?(?:{_INLINE}){_ATTRIBUTES}|\[/?(?:{_BBCODE_INLINE}){_BBCODE_VALUE})"
    r"|&(?:#\d{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8});",
    re.IGNORECASE,
)
_TAG_REPLACEMENTS = {"block": "\n\n", "inline": " "}
# Length-preserving replacements of typographic quotes, zero-width spaces and control characters.
_CHARACTER_REPLACEMENTS = {
    **dict.fromkeys([0x2018, 0x2019], "'"),
    **dict.fromkeys([0x201C, 0x201D], '"'),
    **dict.fromkeys([*range(9), 0x200B, 0xFEFF], " "),
}


def strip_markup(text: str) -> tuple[str, Sequence[int]]:
    """Return the text without tags, and the offset in `text` of each position, the end included."""
    parts: list[str] = []
    origins: list[int] = []
    position = 0
    for match in _MARKUP.finditer(text):
        tag_type = match.lastgroup
        replacement = _TAG_REPLACEMENTS[tag_type] if tag_type else html.unescape(match[0])
        if tag_type or len(replacement) == 1:
            parts += text[position : match.start()], replacement
            origins += [*range(position, match.start()), *[match.start()] * len(replacement)]
            position = match.end()
    tail = range(position, len(text) + 1)
    plain_text = "".join([*parts, text[position:]]).translate(_CHARACTER_REPLACEMENTS)
    return plain_text, [*origins, *tail] if origins else tail
