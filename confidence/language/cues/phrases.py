"""English phrases that show what a sentence is doing. None is about any one subject.

In a phrase, `(a|b)` is a choice, which may be empty; `^` and `$` are the ends of the sentence; `~` is any
run of words of degree ("still a bit"). The longest phrase wins. One that follows a negation ("not confused")
does not count, nor does a state of mind that is placed outside the conversation ("confused in the mornings").
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise, product

from ..words import NEGATIONS

_I_AM = "(im|i am|were|we are)"
_I_DO_NOT = "(i|we) (really |still |just |honestly |)(dont|do not) (really |quite |)"
_THAT_IS = "(thats|that is|this is)"
_YOU_ARE = "(youre|you are)"
_FEELING = f"({_I_AM[1:-1]}|i feel|^feeling) ~ "
_DID_NOT = "(didnt|did not|doesnt|does not|hasnt|has not)"

PHRASES: dict[str, tuple[str, ...]] = {
    "hedge": (
        "(i|we) (guess|suppose|assume|assumed|suspect|imagine|bet)",
        "(maybe|perhaps|probably|possibly|presumably|apparently|assuming|might|likely)",
        "(my guess|my hunch|could be|may be|pretty sure|fairly sure|guessing)",
    ),
    # People open firm views and wild guesses alike with these, so they show nothing about evidence.
    "opinion": ("(i|we) (think|thought|believe|reckon|feel like|was thinking)", "seems"),
    # What comes just before these is the source: "the logs show".
    "reports": (
        "(says|said|shows|show|showed|states|stated|reports|reported|confirms|confirm|confirmed)",
        "(indicates|indicate|indicated|told me|told us|tells us)",
    ),
    # What comes just after these is the source: "I checked the logs".
    "consulted": (
        "according to",
        "(i|we) (just |also |)(checked|measured|tested|ran|saw|observed|reproduced|verified|looked at|read)",
    ),
    "reason": (
        "(because|therefore|hence|thus|implies|due to|caused by|as a result|it follows|leads to|explains)",
        "(which|that|this|it) (means|would mean|would explain)",
        "(thats|that is|which is) why",
        "so (i|we|it|its|the|he|she|they|there|you|if)",
    ),
    "conclusion": (
        "(the|our|my) (root cause|cause|answer|conclusion|diagnosis|verdict|solution) (is|was|must be)",
        "(in conclusion|in summary|to sum up|bottom line|all in all|final answer|final decision)",
        "(i|we) (conclude|concluded|have decided|decided)",
        "(lets|we should|we will|well|ill|i will) (go with|settle on)",
    ),
    "closing": (
        "(that|this|it) (fixed|solved|resolved) (it|the problem|the issue)",
        "(problem solved|it works now|its working now|case closed|nothing more to add|that did the trick)",
        "(thats|that is|its|it is|^all|^) (now |all |)(solved|sorted|resolved)( now|)$",
        f"{_I_AM} (done|finished|all set)",
        "(lets|ready to|time to) (finish|wrap up|call it|sign off|submit)",
        "(bye|goodbye|have a (good|great|nice) (day|night|one|evening|weekend))",
    ),
    # Something was tried, and things are as they were.
    "no_change": (
        f"(^|that |this |it |which )(still |also |){_DID_NOT} (help|helped|fix it|fixed it|change anything)",
        f"(^|^no |^nope |that |this |which ){_DID_NOT} (work|worked)( either|)",
        "still (not|isnt|doesnt|does not|wont|will not|cant|cannot|no|nothing)",
        "still (broken|failing|fails|stuck|happening|happens|down|the same)",
        "(^|the |exact |^no |^nope )same (error|problem|issue|result)( again| as before|)",
        "(^|^its |^it is |^just |^exactly )(the |)same( thing|)( again|)$",
        "(no luck|no joy|^no change|^no difference|made no difference|^no better|^no improvement)",
        "nothing (works|worked|helps|helped|changed|has changed|happens|happened)",
        "(not|isnt|wasnt) (solved|fixed|sorted|resolved)",
        "(it|the problem|the error|the issue) (came back|is back|has come back|persists)( again|)$",
    ),
    "correction": (
        "(^|^oh |^no |^wait |^sorry |^ok )actually",
        "(i|we) (was wrong|were wrong|made a mistake|made an error|misread|misunderstood|forgot|overlooked)",
        "(my mistake|my bad|^correction|i meant|scratch that|on second thought|on second thoughts)",
        "(i|ive|i have) changed my mind",
        "(i take that back|i stand corrected|i should have)",
    ),
    "realisation": (
        "(^|oh |ah |ok |okay |yes |now )i (see|understand|get it)",
        "i (see|understand|get it) now",
        "(makes sense|makes more sense|got it|aha|good point|oh right|that clears it up|i realise|i realize)",
    ),
    "agreement": (
        "(i agree|i concur|agreed|same here|me too|sounds good|works for me|fair enough|thats true|^true)",
    ),
    "confirmation": (
        f"({_THAT_IS[1:-1]}|{_YOU_ARE[1:-1]}) (absolutely |exactly |quite |)(right|correct)",
        "(^|^yes )(correct|exactly|precisely)",
        "(well done|spot on|good job|great job|you got it|^right$)",
    ),
    "dispute": (
        "(i disagree|i dont agree|i do not agree|i dont think so|i doubt that|^not quite|^not exactly)",
        f"({_THAT_IS[1:-1]}|{_YOU_ARE[1:-1]}|your answer is) (still |)(wrong|incorrect|mistaken)",
        f"{_THAT_IS} (still |)not (quite |)(right|correct|true)",
        "(that|this|your answer) (isnt|cant be) (quite |)(right|correct|true)",
        "i (dont|do not) think (thats|that is) (right|correct|true|it|the (cause|reason|problem|answer))",
        f"{_I_AM} not convinced",
        "(^incorrect|^wrong|you made a mistake|you have made a mistake|^no it (isnt|doesnt))",
    ),
    "conflict": (
        "(doesnt|does not|dont|do not) (match|add up|square with|fit with|tally)",
        "(contradicts|inconsistent with|conflicts with|at odds with|says the opposite|says otherwise)",
        "but (earlier |before |)you (just |)(said|told me)",
    ),
    "confusion": (
        f"{_FEELING}(confused|lost|puzzled|muddled|baffled)",
        "(confusing|confuses me|makes no sense|^confused)",
        "((you|youve|you have) lost me|(im|i am) not following)",
        "(doesnt|does not) make (any |much |)sense",
        f"{_I_DO_NOT}(understand|get it|follow)",
    ),
    "not_knowing": (
        f"{_I_DO_NOT}(know|remember|recall)",
        "(no idea|no clue|not sure|not really sure|not certain|unsure|dunno|idk|^dont know|hard to say)",
        "(i|we) (cant|cannot|couldnt) (tell|say|remember)",
    ),
    "needs_context": (
        "what (do|did) you mean",
        "what (does|do) (that|this|it|those|these) mean",
        "what (are we|am i) (even |actually |)(trying|supposed|meant) to",
        "(whats|what is) the (point|goal|purpose)",
        "why (are you asking|do you ask|does that matter|does this matter|do you need)",
        "(can|could) you (please |)(explain|clarify|rephrase)",
        "(where|how) (do|would|can) i (find|check|see)",
        f"{_I_DO_NOT}(understand|know) (the question|what you mean|what that is|what that means|what to do)",
        "(never heard of|nobody told me|no one told me|not familiar with|dont have access)",
    ),
    "overload": (
        f"({_THAT_IS[1:-1]}|its|it is) (all |just |way |far |)too much",
        "too much (information|detail|at once|to take in|to process|for me)",
        "too many (questions|things|options|steps)",
        f"{_FEELING}(overwhelmed|overloaded|swamped)",
        "(overwhelming|^slow down|please slow down|can (we|you) slow down|my head is spinning)",
        "(one thing at a time|one question at a time|a lot to take in|i (cant|cannot) keep up)",
    ),
    "recap": ("(as|like) i (said|mentioned)",),
    "said_before": (
        "(as|like) i (already |just )(said|mentioned)",
        "(as|like) i (already |just |)told you",
        "(i|ive|i have) (already|just) (said|told you|answered|explained)",
        "(i|ive|i have) (said|told you|answered|explained|tried|did|done) (that |this |it |)already",
        "(i|ive|i have) already (tried|did|done) (that|this|it)",
        "(you|youve|you have) already (asked|said|told me|suggested)",
        "(you|youve|you have) (asked|said|told me|suggested) (me |)(that|this) (already|before)",
        "(you keep (asking|saying|repeating|telling me)|i keep (telling you|saying|repeating))",
        f"(stop|{_YOU_ARE[1:-1]}) (just |)(repeating yourself|repeating the same|asking the same)",
        f"({_YOU_ARE} not|you arent) listening",
        "(going (round |around |)in circles|(weve|we have) been over|same (thing|answer) as before)",
        "(i|we) keep going back and forth",
    ),
    "new_topic": (
        "(^also|^and also|^oh and|^plus|^separately|^unrelated|by the way|on top of that|not to mention)",
        "another (thing|issue|problem|point)",
        "(and |)then (theres|there is|there are)",
        "(theres|there is) also",
        "(on a different note|on another note|while were at it|while we are at it)",
    ),
    "fixation": (
        "(nothing else matters|the only thing that matters|it can only be|(cant|cannot) be anything else)",
        "no (need|point) (to look|looking|in looking) (elsewhere|anywhere else|at anything else)",
    ),
    "courtesy": (
        "(^hi|^hello|^hey|^hiya|^good (morning|afternoon|evening))( all| everyone| guys| there| team|)",
        "(thanks|thank you)( all| everyone| guys| so much| very much| for your help| for the help|)",
        "(cheers|good luck|lol|haha|^sorry|no problem|youre welcome|^great|^cool|^perfect|^nice)",
        "(hold on|one moment|just a (sec|second|moment)|let me (check|think|see|look))",
    ),
}

_DEGREES = """a absolutely bit completely even extremely feeling getting honestly hopelessly just kind kinda
    little more now of pretty quite rather really slightly so somewhat sort still super thoroughly too totally
    utterly very"""
_STATES_OF_MIND = frozenset({"confusion", "overload"})
_ELSEWHERE = frozenset({"at", "in", "during", "after", "every", "most", "when", "whenever", "sometimes"})
_ABOUT = frozenset({"with", "by"})
_OWN_AFFAIRS = frozenset({"my", "our", "work", "life"})
_HERE = frozenset({"this", "these", "that", "all", "you", "your", "step", "once"})
_INNERMOST = re.compile(r"\(([^()]*)\)")


@dataclass(slots=True)
class _Branch:
    following: dict[str, _Branch] = field(default_factory=dict)
    cue: str | None = None


def _spelt_out(phrase: str) -> Iterator[str]:
    parts = _INNERMOST.split(phrase)
    if len(parts) == 1:
        yield phrase
        return
    choices = [part.split("|") if index % 2 else [part] for index, part in enumerate(parts)]
    for chosen in product(*choices):
        yield from _spelt_out("".join(chosen))


@cache
def _tree() -> dict[str, _Branch]:
    root = _Branch()
    for cue, phrases in PHRASES.items():
        for phrase in {spelling for pattern in phrases for spelling in _spelt_out(pattern)}:
            branch = root
            for word in phrase.replace("^", "^ ").replace("$", " $").split():
                if word == "~":
                    branch.following = dict.fromkeys(_DEGREES.split(), branch) | branch.following
                else:
                    branch = branch.following.setdefault(word, _Branch())
            branch.cue = cue
    return root.following


@cache
def _openings() -> frozenset[str | tuple[str, str]]:
    """The phrases of one word, and the first two words of the others."""
    tree = _tree()
    pairs = [(word, following) for word, branch in tree.items() for following in branch.following]
    return frozenset([*pairs, *[word for word, branch in tree.items() if branch.cue]])


def find(words: list[str]) -> list[tuple[str, int, int]]:
    """Each cue in a sentence, with the span of words that it covers."""
    tree, openings = _tree(), _openings()
    marked = ["^", *words, "$"]
    found: list[tuple[str, int, int]] = []
    if openings.isdisjoint(words) and openings.isdisjoint(pairwise(marked)):  # as in most sentences
        return found
    covered = 0
    for start in [index for index, word in enumerate(marked) if word in tree]:
        if start < covered or (start and marked[start - 1] in NEGATIONS):
            continue
        branch: _Branch | None = tree[marked[start]]
        end, cue = start, None
        while branch:
            end += 1
            if branch.cue:
                cue, covered = branch.cue, end
            branch = branch.following.get(marked[end]) if end < len(marked) else None
        if cue and not (cue in _STATES_OF_MIND and _placed_elsewhere(marked[covered : covered + 2])):
            found.append((cue, max(start - 1, 0), covered - 1))
    return found


def _placed_elsewhere(following: list[str]) -> bool:
    if len(following) < 2:
        return False
    first, second = following
    return (first in _ELSEWHERE and second not in _HERE) or (first in _ABOUT and second in _OWN_AFFAIRS)
