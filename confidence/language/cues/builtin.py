"""Hears the built-in cues in a message: from its phrases, the learned model, and what it answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from math import exp

from ...domain.vocabulary import CUES
from ..phrases.english import CUE_OF, SURE
from ..sentences import Sentence, Utterance
from . import learned

_HEARD_SENTENCES = 8  # of a longer message, the model reads the first and the last
_AT_LEAST, _AT_MOST = 0.8, 0.5  # the likelihood of a cue that was heard, and of one that was not
_LOG_ODDS_LIMIT = 30
_CAUTION = 0.7  # on talk unlike what it was trained on, the model is surer than it should be
_AT = {cue: index for index, cue in enumerate(CUES)}
_UNSCORED = (0,) * len(CUES)
_BARE = 4  # the terms with which a yes or no becomes a statement of its own
_FEWEST_TO_TELL, _KNOWN_SHARE = 4, 0.5  # a sentence of so many words, with a smaller share known, is unread

# With no telling word, a weary report of failure cannot be told from a plain one, nor sarcastic thanks from
# real.
_NOT_ANGER, _ANGER = frozenset({"thanks", "no_change"}), frozenset({"anger", "scorn", "hurry"})
_SECOND_HAND = frozenset({"hedge", "opinion", "reports", "not_knowing"})
_SUPPOSING = frozenset({"if", "whether", "hope", "hopefully", "unless", "once", "until"})
_NOT_YET = frozenset({"wish", "hurry", "realisation"})  # "I need it fixed now", and "Got it"
_OUTCOMES = frozenset({"resolved", "no_change"})
_YES_NO_VERBS = frozenset({"is", "are", "was", "were", "does", "do", "did", "has", "have", "can"})
_SENSES = frozenset({"see", "hear", "smell", "feel", "notice"})
# A question with one of these asks for the user's wish or approval, and not for a fact about the world.
_APPROVAL = frozenset(
    "you your i we correct right ok okay fine good alright acceptable sound sounds suit work true".split()  # noqa: SIM905
)
_AT_THE_HELPER = frozenset({"you", "your", "youre", "this", "ask", "asking"})
_TELLS_WHAT_TO_DO = frozenset({"instruction", "remedy", "request"})
_POINTING_BACK = frozenset({"that", "this", "it", "those", "these", "them"})


@dataclass(slots=True)
class Hearing:
    heard: dict[str, str]  # each cue, with the words that gave it
    by_sentence: list[set[str]]
    unread: bool  # it is in a language of which the cues know nothing
    scores: Sequence[int]

    def likelihood(self, cue: str) -> float:
        """From 0 to 1. Under a half, the cue was only nearly heard."""
        return _likelihood(self.scores[_AT[cue]], cue in self.heard)


@cache  # there are only a few hundred scores
def _likelihood(score: int, heard: bool) -> float:
    learnt = 1 / (1 + exp(-max(learned.log_odds(score), -_LOG_ODDS_LIMIT) * _CAUTION))
    return max(learnt, _AT_LEAST) if heard else min(learnt, _AT_MOST)


def hear(answer: Utterance, prompt: Utterance) -> Hearing:
    model, sentences = learned.bundled(), answer.sentences
    hearing = Hearing({}, [], False, _UNSCORED)
    unread, scored = 0, []
    for index, sentence in enumerate(sentences):
        cues = {"asks"} if sentence.asks else set()
        if is_unread(sentence):
            unread += len(sentence.words)
        else:
            if min(index, len(sentences) - 1 - index) < _HEARD_SENTENCES // 2:
                scores = model.scores(sentence, first=not index)
                scored.append(scores)
                if max(scores) > learned.EVEN:
                    cues.update(compress(CUES, map(learned.EVEN.__lt__, scores)))
            if cues or sentence.matches:
                _by_phrases(sentence, cues)
            if prompt.words:
                _by_context(sentence, prompt, cues, first=not index)
        hearing.by_sentence.append(cues)
        for cue in cues:
            if cue not in hearing.heard:
                hearing.heard[cue] = _words_of(cue, sentence)
    if scored:
        hearing.scores = scored[0] if len(scored) == 1 else list(map(max, *scored))
    if answer.pasted:
        hearing.heard.setdefault("observes", answer.pasted.last_line)
    if "frustrated" in hearing.heard and answer.signs & _NOT_ANGER and answer.signs.isdisjoint(_ANGER):
        del hearing.heard["frustrated"]
    if "no_change" in hearing.heard:
        hearing.heard.pop("resolved", None)  # "that fixed it. Then it came back"
    hearing.unread = 2 * unread > answer.words
    return hearing


def is_unread(sentence: Sentence) -> bool:
    words = sentence.words
    if sentence.foreign or not (sentence.text.isascii() or any(map(str.isascii, words))):
        return True
    if len(words) < _FEWEST_TO_TELL or sentence.signs or len(sentence.terms) < len(words) * _KNOWN_SHARE:
        return False
    return learned.bundled().known(words) < len(words) * _KNOWN_SHARE


def _words_of(cue: str, sentence: Sentence) -> str:
    for sign, start, end, denied in sentence.matches:
        if not denied and CUE_OF.get(sign) == cue:
            return " ".join(sentence.words[start:end])
    return sentence.text


def _by_phrases(sentence: Sentence, cues: set[str]) -> None:
    if sentence.matches:
        cues.difference_update([CUE_OF.get(match.sign) for match in sentence.matches if match.denied])
        cues.update([CUE_OF[sign] for sign in sentence.signs & SURE])
    if "agrees" in cues and "disagrees" in cues and "yes" not in sentence.signs:
        cues.discard("agrees")
    if not cues.isdisjoint(_OUTCOMES):  # only a first-hand report of one counts
        doubts = _SECOND_HAND if "resolved" in sentence.signs else _SECOND_HAND | _NOT_YET
        if not _SUPPOSING.isdisjoint(sentence.words):
            cues -= _OUTCOMES
        elif sentence.asks or "no_change" in cues or not sentence.signs.isdisjoint(doubts):
            cues.discard("resolved")
    if "likewise" in sentence.signs:
        cues.discard("no_change")


def _by_context(sentence: Sentence, prompt: Utterance, cues: set[str], *, first: bool) -> None:
    signs = sentence.signs
    if "how_to" in signs or "what_is" in signs:
        if _asks_about_a_step(sentence, prompt):
            cues.add("confused")
        elif sentence.terms and sentence.terms.isdisjoint(prompt.terms) and signs.isdisjoint(SURE):
            cues.discard("confused")  # "what does that cost?" asks for something new
    if "likewise" in signs and not prompt.signs.isdisjoint(_TELLS_WHAT_TO_DO | {"outcome"}):
        cues.discard("agrees")
        cues.add("no_change")
    if "where_is" in signs:  # a button that they were told to press, or a parcel
        (cues.discard if prompt.signs.isdisjoint(_TELLS_WHAT_TO_DO) else cues.add)("confused")
    if "tastes" in prompt.signs and _AT_THE_HELPER.isdisjoint(sentence.words):
        cues.discard("frustrated")  # "I hate horror films"
    if "remedy" in prompt.signs:
        if "failing" in signs and not sentence.asks and "resolved" not in cues and first:
            cues.add("no_change")
    elif prompt.questions and len(sentence.terms) <= 1 and prompt.signs.isdisjoint(("outcome", "request")):
        cues -= _OUTCOMES - signs  # "nothing" is only an answer, where nothing was tried
    yes, no = "yes" in signs, "no" in signs or "declining" in signs
    if not (first and prompt.questions):
        return
    question = next(each for each in reversed(prompt.sentences) if each.asks or each is prompt.sentences[0])
    if "offers_more" in question.signs:
        if (no or sentence.words[0] == "nothing") and not sentence.asks and len(sentence.terms) < _BARE:
            cues |= {"disagrees", "closing"}
    elif not (yes or no):
        return
    elif "greeting" in question.signs and len(sentence.terms) > 1:
        cues.discard("agrees")  # "Yes, I need a taxi" is only a way to begin
    elif "outcome" in question.signs:
        cues -= {"agrees", "disagrees"}
        if cues.isdisjoint(_OUTCOMES):
            cues.add("resolved" if yes else "no_change")
    elif _asks_about_the_world(question) and "dispute" not in signs:
        cues -= {"agrees", "disagrees"}
        cues.add("observes")


def _asks_about_a_step(sentence: Sentence, prompt: Utterance) -> bool:
    """It asks what something is, or how to do something, that the facilitator has just brought up."""
    if sentence.terms and sentence.terms - {"mean"} <= prompt.terms:
        return True
    points_back = sentence.terms & prompt.terms or not _POINTING_BACK.isdisjoint(sentence.words)
    return "how_to" in sentence.signs and bool(points_back)


def _asks_about_the_world(question: Sentence) -> bool:
    """ "Is the light on?" does, and "Is that correct?" and "Do you want a window seat?" do not."""
    words = question.words
    if words[0] not in _YES_NO_VERBS:
        return False
    return not _SENSES.isdisjoint(words[:3]) or (_APPROVAL.isdisjoint(words) and words[1:2] != ["that"])
