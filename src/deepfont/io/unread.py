"""Recognizing the documents and drawings that people bring, and that deepfont cannot draw."""

import re

HEAD_BYTES = 4096  # HTML's root may follow a long comment.
SIGNATURES = {
    rb"PK\x03\x04": "DOCX, PPTX, XLSX, OpenDocument and other zipped files",
    rb"\xd0\xcf\x11\xe0": "DOC, PPT and XLS files",
    rb"\x1f\x8b": "Gzipped files",
    rb"\{\\rtf": "RTF files",
    rb"%!PS|\xc5\xd0\xd3\xc6": "EPS and PostScript files",
    rb"8BPS": "Photoshop files",
    rb"gimp xcf": "GIMP files",
    rb"\x06\x06\xed\xf5": "InDesign files",
    rb"fig-": "Figma files",
    rb"\xd7\xcd\xc6\x9a|\x01\0\0\0.{36} EMF": "WMF and EMF files",
    rb"(\xef\xbb\xbf)?\s*(?=<).*<(?i:(!doctype )?html)": "HTML files",
}


def why_unread(head: bytes) -> str | None:
    """Return what to tell the user about a file that starts with `head`, if its kind is known."""
    for signature, kind in SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return f"{kind} are not read; export a PDF or PNG"
    return None
