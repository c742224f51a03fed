"""Which encoding a file has, and what to say when it does not decode."""

import codecs

#: chardet's wrong guesses on short samples score 0.12 or less; its right ones on a page, over 0.2.
_SURE = 0.15


def _guess(sample: bytes) -> tuple[str | None, bool]:
    """The likeliest encoding, or None for binary data, and whether it is sure."""
    import chardet

    # Other encodings make next to no word that is valid UTF-8, and chardet goes by the bad bytes.
    words = [word for word in sample.decode(errors="replace").split() if not word.isascii()]
    bad = sum("\ufffd" in word for word in words)
    if b"\0" not in sample and 10 * (len(words) - bad) > bad:
        return "utf-8", True
    guess = chardet.detect(sample, max_bytes=len(sample), prefer_superset=True)
    encoding = guess["encoding"]
    # By far the commonest legacy encoding need only come first, as it does for a line or two.
    is_western = sample.decode(encoding or "ascii", "replace") == sample.decode("cp1252", "replace")
    return encoding, is_western or guess["confidence"] >= _SURE


def bad_byte(name: str, encoding: str, error: UnicodeDecodeError, start: int, line: int) -> str:
    """The message for `error`, in bytes that begin at this offset and line of the file."""
    line += error.object.count(b"\n", 0, error.start)
    place = f"line {line:,}, byte {start + error.start:,} (0x{error.object[error.start]:02X})"
    likeliest = _guess(error.object)[0] or encoding
    if codecs.lookup(likeliest).name == codecs.lookup(encoding).name:
        remedy = f"it looks like damaged {encoding}, so mend that byte, or give another --encoding"
    else:
        remedy = f"if it is {likeliest}, the likeliest, give --encoding {likeliest}"
    return f"{name} is not valid {encoding} at {place}: {remedy}"


def encoding_of(sample: bytes, is_whole: bool) -> str | None:
    """UTF-8, unless it is surely another, or None for binary data."""
    if b"\0" not in sample and b"\x1b$" not in sample:  # UTF-16 and ISO-2022 can pass for UTF-8.
        try:
            sample.decode()
            return "utf-8"
        except UnicodeDecodeError as error:
            if error.reason == "unexpected end of data" and not is_whole:
                return "utf-8"
    encoding, is_sure = _guess(sample)
    if encoding and (not is_sure or encoding.lower().startswith("utf-8")):
        return "utf-8"  # Decoding then says where it is not.
    return encoding
