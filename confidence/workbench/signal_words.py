"""The assessment's signals, as a person would say them."""

from __future__ import annotations

import re

from ..domain.assessment import Signal

# {n} is the value, {share} the same as a percentage, and each of `_SCALES` in a word.
# {earlier} is its first turn, and [one|many] goes by the value.
WORDS = {
    "footing": "{amount} of the groundwork is laid",
    "spread": "recent turns cover {degree} new ground",
    "narrowing": "recent turns keep to less ground than before",
    "scrutiny": "{n} [finding was|findings were] put to the test",
    "syntheses": "{n} [finding draws|findings draw] others together",
    "foundational_unknowns": "{n} critical [question is|questions are] still open",
    "settled_areas": "{n} [area is|areas are] settled",
    "conclusions": "{n} [conclusion has|conclusions have] been drawn",
    "turns_in_phase": "in this phase since turn {earlier}",
    "resolution_rate": "recent turns make {degree} headway",
    "new_information": "recent turns bring {degree} new information",
    "refinements": "{n} known [point|points] gained support or detail",
    "unknowns_replaced": "{n} [question was|questions were] closed only for more to open",
    "new_areas": "{n} new [area was|areas were] opened",
    "reasoning_depth": "a recent finding rests on a chain of {n}",
    "idle_turns": "{n} [turn has|turns in a row have] added nothing",
    "same_ending": "ended on {alike} statement as turn {earlier}",
    "recurrence": "recent turns go over {degree} old ground",
    "source_diversity": "the findings come from {n} [source|different sources]",
    "firm_findings": "{n} [finding is|findings are] well supported",
    "single_source_findings": "{n} [finding rests|findings rest] on one source",
    "shaky_findings": "{n} [finding is|findings are] shaky",
    "open_contradictions": "{n} [contradiction is|contradictions are] still open",
    "resting_on_assumptions": "{n} [finding rests|findings rest] on an untested assumption",
    "grounded_conclusions": "{n} [conclusion rests|conclusions rest] on firm ground",
    "insights": "{n} new [connection was|connections were] made",
    "unconnected_facts": "{n} new [finding is|findings are] tied to nothing else",
    "synthesis_ratio": "{share} of the new findings connect others",
    "firmed_up": "{n} [point|points] gained support",
    "clarified": "{n} [point was|points were] cleared up",
    "unsettled": "{n} [point was|points were] thrown into doubt",
    "unknowns_sharpened": "{n} open [question|questions] became more precise",
    "said_confused": "said that they were lost, on {n} [turn|turns]",
    "said_understood": "said that they understood, on {n} [turn|turns]",
    "misunderstandings": "the two sides misunderstood each other",
    "building_on_each_other": "replies added a reason or an answer",
    "confirming": "{n} [reply confirms|replies confirm] what was said",
    "same_ground": "{n} [reply repeats itself|replies repeat themselves], or [says|say] that a remedy failed",
    "resolution_ratio": "{share} of the questions raised are answered",
    "weight_opened": "new questions were raised",
    "weight_closed": "questions were answered",
    "net_change": "{more} is open than before",
    "open_severity": "important questions remain open",
    "critical_share": "{share} of the open questions are critical",
    "deepest_area": "one area has questions open",
    "self_repetition": "used {amount} of the wording of turn {earlier}",
    "question_repetition": "the facilitator used {amount} of the wording of turn {earlier}",
    "length_trend": "this reply is {length} their usual",
    "responsiveness": "replies deal with {amount} of what was asked",
    "friction": "there is {degree} annoyance, objection or confusion",
    "meta_comments": "{n} [remark was|remarks were] about the conversation itself",
    "unable_to_answer": "could not answer, on {n} [turn|turns]",
    "areas_in_reply": "this reply covers {n} [area|areas]",
    "turns_in_one_area": "{n} [turn has|turns in a row have] kept to one area",
    "question_load": "the facilitator gave them {load} to take in",
}
# The least value that each word stands for.
_SCALES = {
    "degree": ((0.75, "a lot of"), (0.4, "some"), (0, "a little")),
    "amount": ((0.95, "all"), (0.6, "most"), (0.3, "some"), (0, "little")),
    "length": ((1.5, "longer than"), (0.67, "about as long as"), (0, "shorter than")),
    "load": ((1, "too much"), (0.6, "a lot"), (0, "not too much")),
    "alike": ((0.8, "the same"), (0.5, "much the same"), (0, "a little of the same")),
}


def in_words(name: str, signal: Signal) -> str:
    value, turns = signal["value"], signal.get("turns") or [0]
    template = WORDS.get(name, f"{name.replace('_', ' ')}: {{n}}")
    scaled = {
        key: next(word for least, word in scale if abs(value) >= least) for key, scale in _SCALES.items()
    }
    chosen = re.sub(r"\[(.*?)\|(.*?)\]", lambda pair: pair[1 if value == 1 else 2], template)
    more = "more" if value > 0 else "less"
    return chosen.format(
        n=f"{round(value, 1):g}", share=f"{value:.0%}", earlier=turns[0], more=more, **scaled
    )
