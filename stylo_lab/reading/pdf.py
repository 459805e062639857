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


def _list_signs(line: str, page_number: int) -> list[object]:
    """List what a running head would share with its fellows: its words, and its number's distance from the page's."""
    is_heading = read_heading(0, line)[0].kind != SECTION
    signs: list[object] = [line if is_heading else regex.sub(r"[\d\W]+", "", line)]
    if not is_heading:
        signs += [
            int(first or last) - page_number
            for first, last in _NUMBER_AT_EDGE.findall(line)
            if len(first or last) < 6
        ]
    return signs


def _find_marginal_lines(page: Page) -> set[str]:
    return {*page[:_LINES_IN_A_MARGIN], *page[-_LINES_IN_A_MARGIN:]}


def _drop_running_heads(pages: list[Page]) -> list[Page]:
    pages_with = defaultdict(set)
    for number, page in enumerate(pages):
        for line in _find_marginal_lines(page):
            for sign in _list_signs(line, number):
                pages_with[sign].add(number)
    least = min(3, max(2, len(pages)))
    seen: Counter[str] = Counter()

    def is_running(line: str, number: int) -> bool:
        if _NUMBER_ALONE.fullmatch(line):
            return True
        windows = [
            set(range(first, first + _NEARBY_PAGES))
            for first in range(number - _NEARBY_PAGES + 1, number + 1)
        ]
        recurs = any(
            len(pages_with[sign] & window) >= least
            for sign in _list_signs(line, number)
            for window in windows
        )
        if recurs and read_heading(0, line)[0].kind != SECTION:  # its first use opens the chapter
            seen[line] += 1
            return seen[line] > 1
        return recurs

    kept = []
    for number, page in enumerate(pages):
        first = 0
        while first < min(_LINES_IN_A_MARGIN, len(page)) and is_running(page[first], number):
            first += 1
        end = len(page)
        while end > max(first, len(page) - _LINES_IN_A_MARGIN) and is_running(page[end - 1], number):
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
