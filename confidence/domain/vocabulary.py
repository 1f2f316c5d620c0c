"""The words that assessment, rules and output share."""

UNDETERMINED = "undetermined"
NOTHING_DELIVERED = "none"
OTHER_TOOL = "other"  # any that the rules do not declare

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
# An author's fact may take the name of any other built-in fact. With this prefix, a name is the built-in one.
BUILT_IN_PREFIX = "builtin."

ITEM_KINDS = ("unknown", "assumption", "contradiction", "finding")

# What a message can do. The order is that of the model's weights, and of a decision's `said`.
CUES = (
    *("asks", "agrees", "disagrees", "unsure", "confused", "overloaded", "frustrated", "wants_human"),
    *("no_change", "said_before", "gives_reason", "observes", "resolved", "closing"),
)
