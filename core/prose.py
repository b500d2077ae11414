"""Lesson prose: Markdown in named sections, with Jinja placeholders for computed numbers and claims."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined, Template

from core import notation

_SECTION = re.compile(r"^<!-- *([\w-]+) *-->\s*$", re.MULTILINE)
# TeX has its own uses for "{#", so Jinja's comments are given another opening.
_JINJA = Environment(undefined=StrictUndefined, comment_start_string="{##", comment_end_string="##}")
_JINJA.filters |= {name: getattr(notation, name) for name in ("fixed", "brief", "percent", "vector")}


def render(path: Path, section: str, **results: Any) -> str:
    """The text after `<!-- section -->`, with `{{ fit.mse | fixed(3) }}` and the like filled in."""
    return notation.typeset(_template(path, section).render(results))


@cache
def _template(path: Path, section: str) -> Template:
    _, *pieces = _SECTION.split(path.read_text(encoding="utf-8-sig"))
    sections = dict(zip(pieces[::2], pieces[1::2], strict=True))
    return _JINJA.from_string(sections[section].strip())
