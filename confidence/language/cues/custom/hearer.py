"""Hears all the cues that a rule file declares. What it needs is built when it is first used."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from ....domain.declarations import Cue
from ....support.wording import normalise_name
from .examples import Examples, sentences_of
from .phrases import Phrases
from .similarity import Embed
from .spelling import Spelling

Spoken = Mapping[str, str]  # a turn's words, by who said them: the user, the assistant or a tool
_ALL_BUT_THE_SAME = 0.8  # a passage this like a not_example does not have the cue, whatever its phrases
_THE_SAME = 0.98  # nor does a message of several sentences that is this like one


class CustomCues:
    """One serves every conversation, from any thread."""

    def __init__(self, cues: Iterable[Cue]):
        grouped: dict[str, list[Cue]] = {}
        for cue in cues:
            grouped.setdefault(cue.speaker, []).append(cue)
        self.by_speaker = {speaker: SpeakerCues(own) for speaker, own in grouped.items()}

    def hear(self, spoken: Spoken, embed: Embed | None = None) -> dict[str, str]:
        """Each cue by its normalised name, with the words that gave it."""
        heard: dict[str, str] = {}
        for speaker, cues in self.by_speaker.items():
            if text := spoken.get(speaker):
                heard |= cues.hear(text, embed)
        return {normalise_name(cue): words for cue, words in heard.items()}

    def near_misses(self, spoken: Spoken, embed: Embed | None = None) -> Iterator[tuple[str, str, str]]:
        for speaker, cues in self.by_speaker.items():
            if text := spoken.get(speaker):
                yield from cues.near_misses(text, embed)

    def likest_example(self, cue: Cue, heard: str, embed: Embed | None = None) -> str | None:
        """The example that the words which gave a cue were most like, if it was examples that heard them."""
        if not cue.examples or heard in cue.phrases:
            return None
        examples = self.by_speaker[cue.speaker].examples_for(embed)
        if cue.name not in examples.hear(heard):
            return None
        return max(cue.examples, key=lambda example: examples.similarity.nearest(heard, (example,)))


class SpeakerCues:
    def __init__(self, cues: Sequence[Cue]):
        self._cues = {cue.name: cue for cue in cues}
        self.exemplified = sorted([cue for cue in cues if cue.examples], key=lambda cue: cue.name)
        self._examples: dict[Embed | None, Examples] = {}

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases(self._cues.values())

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling([cue.examples for cue in self.exemplified])

    def examples_for(self, embed: Embed | None) -> Examples:
        if embed not in self._examples:
            if embed is None:
                self._examples[embed] = Examples(self.exemplified, self.spelling)
            else:
                from .meaning import Meaning  # it needs numpy

                meaning = Meaning([cue.examples for cue in self.exemplified], embed, self.spelling)
                self._examples[embed] = Examples(self.exemplified, meaning)
        return self._examples[embed]

    def hear(self, text: str, embed: Embed | None) -> dict[str, str]:
        heard = self.examples_for(embed).hear(text) if self.exemplified else {}
        for cue, phrase in self._by_phrases(text).items():
            if not self._is_excepted(text, self._cues[cue]):
                heard[cue] = phrase
        return heard

    def _by_phrases(self, text: str) -> dict[str, str]:
        """Each cue, with the longest of its phrases that is there."""
        found: dict[str, str] = {}
        for cue, phrase, negated in self._phrases.find(text):
            if not negated and (len(phrase), phrase) > (len(found.get(cue, "")), found.get(cue, "")):
                found[cue] = phrase
        return found

    def _is_excepted(self, text: str, cue: Cue) -> bool:
        if not cue.not_examples:
            return False
        having = [each.text for each in sentences_of(text) if cue.name in self._by_phrases(each.text)]
        return self.excepts(cue, text, having)

    @cached_property
    def with_exceptions(self) -> dict[str, Cue]:
        """By normalised name."""
        return {normalise_name(name): cue for name, cue in self._cues.items() if cue.not_examples}

    def excepts(self, cue: Cue, text: str, having: Sequence[str]) -> bool:
        """Whether the text, or each sentence `having` the cue, is as good as one of its `not_examples`."""
        nearest = self.spelling.nearest
        if nearest(text, cue.not_examples) >= _THE_SAME:
            return True
        return bool(having) and all(nearest(each, cue.not_examples) >= _ALL_BUT_THE_SAME for each in having)

    def near_misses(self, text: str, embed: Embed | None) -> Iterator[tuple[str, str, str]]:
        for cue, phrase in self._by_phrases(text).items():
            if self._is_excepted(text, self._cues[cue]):
                yield cue, phrase, "it is as good as one of its not_examples"
        yield from self._phrases.near_misses(text)
        if self.exemplified:
            yield from self.examples_for(embed).near_misses(text)
