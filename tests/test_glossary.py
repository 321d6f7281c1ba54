"""The glossary explains each abbreviation of the manual, and the manual uses each of its terms."""

import re

# Every programmer knows these, or they are units and the names of other companies' products.
WELL_KNOWN = """
    AI AMD API AVX CI CPU CSV CUDA EPYC GB GCC HTML IEEE JSON MB PDF PNG QEMU README SVG
    TOML URL UTF VM XOR
"""
# The generated tables print these words in capitals.
TABLE_WORDS = "MISSED NONE ODD RINT TRUNC"


def prose_of(page):
    """The text without code and without the targets of links."""
    return re.sub(r"(?s)```.*?```|`[^`\n]*`|\]\([^)]*\)|<!--.*?-->", " ", page.read_text())


def abbreviations_in(text):
    return set(re.findall(r"(?a)\b([A-Z][A-Z0-9]+)s?\b", text))


def terms_of(glossary):
    return re.findall(r"(?m)^\| (?!Term )(.*?) \|", glossary.read_text())


def test_every_abbreviation_is_in_the_glossary(repository):
    known = abbreviations_in((repository / "docs/glossary.md").read_text())
    known |= {*WELL_KNOWN.split(), *TABLE_WORDS.split()}
    pages = [repository / "README.md", *repository.glob("docs/*.md")]
    unknown = {page.name: abbreviations_in(prose_of(page)) - known for page in pages}
    assert {name: words for name, words in unknown.items() if words} == {}


def test_another_page_uses_every_term_of_the_glossary(repository):
    glossary = repository / "docs/glossary.md"
    pages = [repository / "README.md", *set(repository.glob("docs/*.md")) - {glossary}]
    manual = " ".join(" ".join(page.read_text().lower().split()) for page in pages)
    spellings = [re.split(r"[,:] ", term.replace("`", "").lower()) for term in terms_of(glossary)]
    assert len(spellings) > 50
    assert [names for names in spellings if not any(name in manual for name in names)] == []
