"""The two token ids that are no word's row."""

UNKNOWN = -1  #: A word with no row. It keeps its place and adds nothing.
END = -2  #: Closes each sentence.
