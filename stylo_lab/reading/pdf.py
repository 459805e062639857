"""The text layer of a PDF, without running heads, page numbers and line-end hyphens."""

import threading
from collections import Counter, defaultdict

import pypdfium2
import regex

from ..core.headings import SECTION, read_heading
from ..core.hyphens import TYPESET_BREAK
from ..core.numerals import ROMAN
from ..core.wording import pluralize
from .document import Document

MAX_PAGES = 10_000
_LINES_IN_A_MARGIN = 3
_NEARBY_PAGES = 5  # a running head stands three times within so many pages
_LEAST_LETTERS = 100  # a scanned page may bear a short stamp
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not made for threads
_NUMBER_ALONE = regex.compile(rf"\W*(?:\d+|{ROMAN})\W*")
_NUMBER_AT_EDGE = regex.compile(r"^\W*(\d+)|(\d+)\W*$")
Page = list[str]  # its lines


def _extract_pages(data: bytes, shown: str) -> tuple[list[Page], int]:
    """Return the lines of each page, and how many pages are only pictures."""
    try:
        book = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError:
        raise ValueError(
            f"{shown!r} is a damaged PDF, or has a password. Save it again without one."
        ) from None
    try:
        if len(book) > MAX_PAGES:
            raise ValueError(f"{shown!r} has {len(book):,} pages; the limit is {MAX_PAGES:,}. Split it.")
        pages = []
        n_pictures = 0
        for page in book:
            # PDFium marks a hyphen at a line end, and leaves that line end out.
            text = regex.sub("[\x02\ufffe]", "-\n", page.get_textpage().get_text_range())
            pages.append([line.strip() for line in text.splitlines() if line.strip()])
            if sum(map(str.isalpha, text)) < _LEAST_LETTERS:
                n_pictures += any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
            page.close()
        return pages, n_pictures
    finally:
        book.close()


def _list_divisions(line: str) -> list[tuple[str, str]]:
    return [(heading.kind, heading.number) for heading in read_heading(0, line) if heading.kind != SECTION]


def _list_signs(line: str, page_number: int) -> list[str | int]:
    """List what a running head would share with its fellows: its words, and its number's distance from the page's."""
    divisions = _list_divisions(line)
    signs: list[str | int] = [line.casefold() if divisions else regex.sub(r"[\d\W]+", "", line)]
    if divisions and divisions != _list_divisions(_NUMBER_AT_EDGE.sub("", line)):
        return signs  # the number is the chapter's own
    numbers = [first or last for first, last in _NUMBER_AT_EDGE.findall(line)]
    return signs + [int(number) - page_number for number in numbers if len(number) < 6]


def _find_marginal_lines(page: Page) -> set[str]:
    return {*page[:_LINES_IN_A_MARGIN], *page[-_LINES_IN_A_MARGIN:]}


def _drop_running_heads(pages: list[Page]) -> list[Page]:
    pages_with = defaultdict(set)
    for number, page in enumerate(pages):
        for line in _find_marginal_lines(page):
            for sign in _list_signs(line, number):
                pages_with[sign].add(number)
    # A speaker's name may open page after page, but stands more often in between.
    in_between = Counter(line for page in pages for line in page[_LINES_IN_A_MARGIN:-_LINES_IN_A_MARGIN])
    least = min(3, max(2, len(pages)))

    def recurs(sign: str | int, number: int) -> bool:
        firsts = range(number - _NEARBY_PAGES + 1, number + 1)
        windows = (range(first, first + _NEARBY_PAGES) for first in firsts)
        return any(len(pages_with[sign].intersection(window)) >= least for window in windows)

    def is_running(number: int, row: int) -> bool:
        line = pages[number][row]
        if _NUMBER_ALONE.fullmatch(line):
            return True
        words, *distances = _list_signs(line, number)
        if any(recurs(distance, number) for distance in distances):
            return True
        if _list_divisions(line):  # its first use opens the chapter
            is_above = any(above.casefold() == words for above in pages[number][:row])
            return is_above or bool(pages_with[words] & {number - 1, number - 2})
        return recurs(words, number) and in_between[line] < len(pages_with[words])

    kept = []
    for number, page in enumerate(pages):
        first = 0
        while first < min(_LINES_IN_A_MARGIN, len(page)) and is_running(number, first):
            first += 1
        end = len(page)
        while end > max(first, len(page) - _LINES_IN_A_MARGIN) and is_running(number, end - 1):
            end -= 1
        kept.append(page[first:end])
    return kept


def read_pdf(data: bytes, shown: str) -> Document:
    with _ONE_AT_A_TIME:
        pages, n_pictures = _extract_pages(data, shown)
    if 2 * n_pictures > len(pages) or not any(pages):
        raise ValueError(
            f"{shown!r} is a scan: its pages are pictures, without a text layer. Run it through OCR, and check the result."
        )
    document = Document(TYPESET_BREAK.join(line for page in _drop_running_heads(pages) for line in page))
    if n_pictures:
        document.notes.append(f"only a picture, and so not read: {pluralize(n_pictures, 'page')}")
    return document
