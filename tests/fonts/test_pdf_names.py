import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepfont.fonts.pdf_names import face_from_pdf_name, face_from_style, names_family


@pytest.mark.parametrize(
    ("name", "family", "weight", "italic"),
    [
        ("ArialMT", "Arial", 400, False),
        ("Arial,Bold", "Arial", 700, False),
        ("ABCDEF+Arial-BoldItalicMT", "Arial", 700, True),
        ("ArialNarrow-Bold", "Arial Narrow", 700, False),
        ("Montserrat-Bold", "Montserrat", 700, False),
        ("MontserratExtraBold", "Montserrat", 800, False),
        ("Montserrat-SemiBoldItalic-Identity-H", "Montserrat", 600, True),
        ("TimesNewRomanPSMT", "Times New Roman", 400, False),
        ("TimesNewRomanPS-ItalicMT", "Times New Roman", 400, True),
        ("Times New Roman,BoldItalic", "Times New Roman", 700, True),
        ("Times-Roman", "Times", 400, False),
        ("Helvetica-BoldOblique", "Helvetica", 700, True),
        ("HelveticaNeueLTStd-BdCn", "Helvetica Neue", 700, False),
        ("FrutigerLT-Roman", "Frutiger", 400, False),
        ("CMR10", "CMU Serif", 400, False),
        ("CMBX10", "CMU Serif", 700, False),
        ("SFTI1095", "CMU Serif", 400, True),
        ("LMRoman10-Bold", "Latin Modern Roman", 700, False),
        ("NimbusRomNo9L-MediItal", "Nimbus Roman", 700, True),
        ("AcmeLTPro-SemiboldIt", "Acme", 600, True),
        ("Calibri Light,Italic", "Calibri", 300, True),
        ("SegoeUI-Semilight", "Segoe UI", 350, False),
        ("CenturySchoolbook", "Century Schoolbook", 400, False),
        ("MS-Mincho", "MS Mincho", 400, False),
        ("URWPalladioL-Roma", "P052", 400, False),
        ("NimbusSanL-ReguItal", "Nimbus Sans", 400, True),
        ("ArchivoBlack-Regular", "Archivo Black", 400, False),
        ("JetBrainsMono-Medium", "JetBrains Mono", 500, False),
        ("SourceSans3-Regular", "Source Sans 3", 400, False),
        ("OPENSANS-BOLD", "Open Sans", 700, False),
        ("Lato-Light-4821", "Lato", 300, False),
    ],
)
def test_a_name_gives_its_face(name, family, weight, italic):
    face = face_from_pdf_name(name)
    assert (face.family, face.weight, face.italic) == (family, weight, italic)
    assert names_family(name, family)


@pytest.mark.parametrize(
    "name",
    [
        *["", "CIDFont+F1", "F12", "ABCDEF+F1", "TT3", "T1_0", "C2_0", "R17", "Font1", "12"],
        *["TTE1A2B3C8t00", "TT15Ct00", "MSTT31c4a2", "*Arial-4821", "Unnamed-T3", "(unnamed)"],
    ],
)
def test_some_names_mean_nothing(name):
    assert face_from_pdf_name(name) is None
    assert not names_family(name, name)


@pytest.mark.parametrize(
    ("name", "family", "same"),
    [
        ("Arial-Black", "Arial Black", True),
        ("GillSansMT-Bold", "Gill Sans MT", True),
        ("Roboto-CondensedBold", "Roboto Condensed", True),
        ("MyriadPro-It", "Myriad Pro", True),
        ("HelveticaNeueLTStd-Bd", "Helvetica Neue LT Std", True),
        ("CMR10", "cmr10", True),
        ("CrimsonPro-Bold", "Crimson", False),
        ("ArialMT", "Arial Black", False),
        ("ArialNarrow", "Arial", False),
        ("RobotoSlab-Bold", "Roboto", False),
        ("MontserratAlternates-Bold", "Montserrat", False),
        ("ArchivoBlack-Regular", "Archivo", False),
    ],
)
def test_related_families_are_told_apart(name, family, same):
    assert names_family(name, family) == same


@pytest.mark.parametrize(
    ("words", "style"),
    [
        ("bolditalic", "Bold Italic"),
        ("semi_bold", "SemiBold"),
        ("Bd Cn", "Condensed Bold"),
        ("black cat", None),
        ("", None),
    ],
)
def test_only_a_styles_words_give_a_style(words, style):
    assert getattr(face_from_style("Acme", words), "style", None) == style


@given(st.text() | st.text("-, +BoldItMT"))
def test_any_name_gives_a_family_or_nothing(name):
    face = face_from_pdf_name(name)
    assert face is None or face.family
