"""Sizes past which input is refused at once. Below them, time and memory grow in line with the input."""

RULE_FILE_BYTES = 2 * 1024 * 1024
RULES = 5_000  # with YAML aliases and `any:` counted as expanded
NESTING = 20
MESSAGE_BYTES = 1024 * 1024
# These forms are held in memory whole. JSON Lines and tables are streamed, and have no limit.
JSON_FILE_BYTES = 1024 * 1024 * 1024
TEXT_FILE_BYTES = 32 * 1024 * 1024  # YAML, transcripts and captions
LOG_RECORDS = 300_000  # in one agent's log, or one chat of an export
UNPACKED_BYTES = 2048 * 1024 * 1024
TURNS = 100_000
# A conversation remembers this many turns of each delivery and each cue, so a rule can count no higher.
DELIVERIES = 100
PAST_NUMBERS = 100  # likewise, the different numbers that one of a host's facts has been
# durable-rules holds 255 fields a fact; the rest are kept for its own use and ours.
TESTS_IN_A_RULE = 240
CUES = 500
PHRASES = 20_000  # of all cues together
EXAMPLES = 10_000  # likewise, with the not_examples
EXAMPLE_CHARACTERS = 1_000  # in one phrase or example
LARGEST_NUMBER = 10**15


def too_long(text: str) -> bool:
    """Whether text is over the limit for one message. Most text is cleared without being encoded."""
    return len(text) * 4 > MESSAGE_BYTES and len(text.encode("utf-8", "replace")) > MESSAGE_BYTES
