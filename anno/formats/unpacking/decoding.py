"""Finds the encoding of a text file."""

import codecs
import re

from anno.rules.messages import Refusal

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SAMPLE = 200_000
# Excel's "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)". A detector cannot tell these apart from a few accents.
_WESTERN = ("cp1252", "mac_roman", "cp850")
_SMALL = "àáâãäåæçèéêëìíîïñòóôõöøùúûüœß"
_CAPITAL = "ÀÁÂÄÅÇÈÉÊÎÑÓÖØÚÜŒ"
_UNLIKELY = re.compile(
    rf"[^\x00-\x7f{_SMALL}{_CAPITAL}‘’“”„«»–—…•°€£§\xa0]|(?<=[a-z])[{_CAPITAL}„]|(?<=[a-zA-Z])[‘“”„«»…•°€£§](?=[a-z])"
    rf"|(?<=[a-zA-Z])[ìíòóõ](?=s\b)|(?<= )[^\x00-\x7fà–—«»•€£§À](?= )|[{_SMALL}]{{3}}"
    rf"|(?<=[A-Z])[{_CAPITAL}](?=[a-z])|[£§](?=[^\W\d])"
)


def decode_text(data: bytes) -> str:
    text = _decode(data)
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", text[:4096])) > 2 or text.startswith(("%PDF-", "{\\rtf")):
        raise Refusal("This kind of file cannot be read. Save it as CSV or as an Excel workbook, or paste its text.")
    return text.lstrip("\ufeff").rstrip("\x1a")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    sample = data[:_SAMPLE]
    for offset, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if sample[offset::2].count(0) > len(sample) // 4:
            return data.decode(encoding, "replace")
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        sample = data[max(0, error.start - _SAMPLE // 2) : error.start + _SAMPLE // 2]
    accents = len(re.findall(rb"[\x80-\xff]", sample))
    if sample.decode("utf-8", "replace").count("\ufffd") * 3 <= accents:
        return data.decode("utf-8", "replace")  # UTF-8 with a damaged letter, which the reader reports.
    return data.decode(_older_encoding(sample, accents), "replace")


def _older_encoding(sample: bytes, accents: int) -> str:
    """The western one that reads most like words. If none does, the detector's guess."""
    oddities = {name: len(_UNLIKELY.findall(sample.decode(name, "replace"))) for name in _WESTERN}
    western = min(oddities, key=lambda name: oddities[name])
    if oddities[western] <= max(2, accents // 5):
        return western
    import charset_normalizer  # Late: few files need it, and it takes megabytes.

    guess = charset_normalizer.from_bytes(sample).best()
    return guess.encoding if guess else western
