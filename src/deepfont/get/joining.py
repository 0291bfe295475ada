"""Joining the subsets of a web font, such as Latin and Cyrillic, into one font."""

import copy
import io
from collections.abc import Iterator, Sequence
from typing import Any

from fontTools import unicodedata
from fontTools.merge import Merger
from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont, newTable
from fontTools.varLib.featureVars import sortFeatureList

# fontTools cannot merge these. The first subset's stay true, because its glyphs keep their numbers.
FIRST_ONLY = "kern", "COLR", "CPAL", "SVG ", "MATH"
SHARED_SCRIPTS = {"Zyyy", "Zinh", "Zzzz"}  # Unicode's codes for punctuation, accents and unknown.


def join_subsets(fonts: Sequence[TTFont]) -> TTFont:
    """Return one font with the characters, kerning and features of all. This changes `fonts`."""
    if len(fonts) == 1:
        return fonts[0]
    for tag in ("GSUB", "GPOS"):
        _share_languages([font[tag].table for font in fonts if tag in font])
    _settle_repeats(fonts)
    joined = Merger().merge([io.BytesIO(font_bytes(font)) for font in fonts])
    for tag in ("GSUB", "GPOS"):  # OpenType wants features in order, and some programs rely on it.
        if tag in joined and joined[tag].table.FeatureList:
            sortFeatureList(joined[tag].table)
    for tag in FIRST_ONLY:
        if tag in fonts[0]:
            joined[tag] = newTable(tag)
            joined[tag].decompile(fonts[0].getTableData(tag), joined)
    if "glyf" in joined:
        _restore_hints(joined, fonts)
    joined["head"].created = fonts[0]["head"].created
    joined["head"].modified = fonts[0]["head"].modified
    return joined


def without_repeats(extras: Sequence[TTFont], fonts: Sequence[TTFont]) -> Iterator[TTFont]:
    """Cut each of `extras` down to the characters that no font before it has, if it has any."""
    seen = {code for font in fonts for code in font.getBestCmap()}
    for extra in extras:
        if new := set(extra.getBestCmap()) - seen:
            cutter = Subsetter(Options(layout_features=["*"]))
            cutter.populate(unicodes=new)
            cutter.subset(extra)
            seen |= new
            yield extra


def font_bytes(font: TTFont) -> bytes:
    """Return a font as a TTF or OTF file. The same font always gives the same bytes."""
    font.flavor, font.recalcTimestamp, font.recalcBBoxes = None, False, False
    font.save(file := io.BytesIO())
    return file.getvalue()


def _share_languages(tables: list[Any]) -> None:
    """Give each table every script and language that any has, with its own default features.

    Otherwise a language that only one subset lists would turn off the others' features.
    """
    lists = [table.ScriptList.ScriptRecord for table in tables if table.ScriptList]
    wanted = [(record.ScriptTag, record.Script.LangSysRecord[:]) for own in lists for record in own]
    for records in lists:
        by_tag = {record.ScriptTag: record for record in records}
        default = copy.deepcopy(by_tag.get("DFLT") or by_tag.get("latn"))
        for tag, languages in wanted:
            if tag not in by_tag and default:
                by_tag[tag] = copy.deepcopy(default)
                by_tag[tag].ScriptTag = tag
            if tag in by_tag and (script := by_tag[tag].Script).DefaultLangSys:
                own = {language.LangSysTag: language for language in script.LangSysRecord}
                for language in languages:
                    if language.LangSysTag not in own:
                        own[language.LangSysTag] = added = copy.copy(language)
                        added.LangSys = copy.deepcopy(script.DefaultLangSys)
                script.LangSysRecord = [own[key] for key in sorted(own)]
        records[:] = [by_tag[key] for key in sorted(by_tag)]


def _settle_repeats(fonts: Sequence[TTFont]) -> None:
    """Decide whose glyph draws a character that several subsets have, such as an accent.

    A glyph is kerned and placed only among those of its own subset. fontTools swaps in a later
    subset's copy for each script that the subset lists, which would part the Latin "A" from "V". So
    a subset keeps its copies only for the scripts that it is the first to bring.
    """
    seen: set[int] = set()
    scripts: set[str] = set()
    for font in fonts:
        own = set(font.getBestCmap()) - seen
        new = {unicodedata.script(chr(code)) for code in own} - SHARED_SCRIPTS - scripts
        if seen and new and "GSUB" in font and (listed := font["GSUB"].table.ScriptList):
            tags = {"DFLT"}.union(*map(unicodedata.ot_tags_from_script, new))
            listed.ScriptRecord = [r for r in listed.ScriptRecord if r.ScriptTag in tags]
        else:
            for table in font["cmap"].tables:
                table.cmap = {code: name for code, name in table.cmap.items() if code not in seen}
        seen |= own
        scripts |= new


def _restore_hints(joined: TTFont, fonts: Sequence[TTFont]) -> None:
    """Put back the hints that fontTools drops from later fonts, if they share their programs."""
    programs = [
        [font.getTableData(tag) for tag in ("fpgm", "prep", "cvt ") if tag in font]
        for font in fonts
    ]
    if "fpgm" not in joined or any(own != programs[0] for own in programs):
        return
    glyphs = (font["glyf"][name] for font in fonts for name in font.getGlyphOrder())
    for name, glyph in zip(joined.getGlyphOrder(), glyphs, strict=True):
        if hasattr(glyph, "program"):
            joined["glyf"][name].program = glyph.program
    for limit in ("maxStackElements", "maxSizeOfInstructions"):
        setattr(joined["maxp"], limit, max(getattr(font["maxp"], limit) for font in fonts))
