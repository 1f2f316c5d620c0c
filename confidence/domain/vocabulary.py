"""The words that assessment, rules and output share."""

UNDETERMINED = "undetermined"
NOTHING_DELIVERED = "none"

DIMENSIONS: dict[str, tuple[str, ...]] = {
    "phase": ("orienting", "exploring", "focusing", "deepening", "synthesising", "concluding"),
    "progress": ("accelerating", "steady", "stalled", "looping", "spiralling"),
    "evidence": ("weak", "mixed", "strong", "contradictory"),
    "understanding": ("growing", "static", "confused", "consolidating"),
    "uncertainty": ("increasing", "reducing", "stable", "asymmetric"),
    "conversation": ("healthy", "repetitive", "too_broad", "too_narrow", "overloaded", "under_informed"),
}
SUFFICIENCY = ("insufficient", "awaiting_observation", "sufficient", "reopened")

# The facts whose past a rule may ask about, with `for_turns` and `was`.
ASSESSED: dict[str, tuple[str, ...]] = {**DIMENSIONS, "sufficiency": SUFFICIENCY}
COUNTS = ("turn", "open_unknowns", "contested_areas")
BUILT_IN_FACTS = (*ASSESSED, *COUNTS, "last_behaviour", "delivered")

ITEM_KINDS = ("unknown", "assumption", "contradiction", "finding")

# The cues of a reply that does not answer.
NO_ANSWER = frozenset({"not_knowing", "needs_context", "overload", "confusion", "said_before"})
