"""The words and colors that all the reports of a check share."""

from deepfont.check.audit import CheckedFile, Finding
from deepfont.check.brand import Brand, BrandFamily
from deepfont.report.names import embedded_face, matched_name

RED, AMBER, GREEN = "#d1242f", "#9a6700", "#1a7f37"
COLORS = {
    "off-brand": RED,
    "unreadable": RED,
    "unsure": AMBER,
    "unjudged": AMBER,
    "on-brand": GREEN,
}
MOST_FAMILIES = 8


def font_name(finding: Finding) -> str:
    """Name a font, and say so if the name is only that of a lookalike."""
    font = finding.font
    if isinstance(font, str) or font.missing_name:
        return f"{finding.missing_name} (not embedded)"
    name = matched_name(font)
    if font.embedded_name and (embedded_face(font) or not name):
        return font.embedded_name
    if not name:
        return f"{font.lines[0].script} script"
    if finding.status != "on-brand" and font.verdict != "confident":
        name = f"{'probably' if font.verdict == 'likely' else 'a font like'} {name}"
    return f"{font.embedded_name} ({name})" if font.embedded_name else name


def brand_name(brand: Brand) -> str:
    """List the brand's families, and their styles if only those are allowed."""
    names = [_family_name(family, brand.strict) for family in brand.families]
    return listed(names, MOST_FAMILIES)


def why_unchecked(file: CheckedFile) -> str:
    """Say which page could not be read, or that no text was judged. Otherwise return nothing."""
    if failed := next((page.result for page in file.pages if page.result.error), None):
        return f"page {failed.page}: {failed.error}" if failed.pages > 1 else f"{failed.error}"
    if file.outcome != "unjudged":
        return ""
    has_text = any(page.findings for page in file.pages)
    return "none of its text could be judged" if has_text else "no text was found"


def listed(names: list[str], most: int) -> str:
    """Join the first names, and count the others."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _family_name(family: BrandFamily, strict: bool) -> str:
    styles = list(dict.fromkeys(face.style for face in family.faces if face.style))
    notes = [f"only {listed(styles, MOST_FAMILIES)}"] if strict and styles else []
    if family.stand_ins:
        notes.append(f"judged in pictures by its likeness to {listed(list(family.stand_ins), 2)}")
    return f"{family.name} ({'; '.join(notes)})" if notes else family.name
