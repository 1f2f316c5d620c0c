"""Joins assessment, rules and selection. It uses no network, database or terminal."""

from __future__ import annotations

import math
import os
import threading
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..domain.decision import Decision
from ..domain.narrative import FactValue
from ..domain.readiness import Readiness
from ..errors import InputError, RuleError
from ..readers.registry import ReaderSpec, make_reader
from ..rulebase.engines.evaluator import CACHED, Evaluator
from ..rulebase.loading import loader
from ..rulebase.loading.given import GivenRules, path_or_rules
from ..rulebase.model import RuleSet
from ..rulebase.typed_state import read_state
from ..selection.strategy import Strategy, StrategySpec
from ..support.cache import keep
from ..support.file_watch import WatchedFiles
from ..support.threads import in_thread
from . import state_format
from .conversation import Conversation
from .events import PendingEvents
from .policy import Policy
from .prefix_cache import CACHE_MB, PrefixCache
from .session import Session
from .whole_history import Arguments, decide_afresh


class Facilitator:
    """Decides what kind of help an investigation needs. One may serve any number of threads.

    `rules` is the name of a bundled pack, a path, or a rule file's text or mapping. `strategy` is a name, a
    mapping of `name` and parameters, or a selector.
    `engine` is `durable` or `builtin`; by default the first, where it is
    installed. With `watch`, changes to the rule files take effect by themselves. `reader` says what turns
    messages into turns: a name, a mapping of `name` and parameters, or a host's own `Reader`. `cache_mb`
    bounds the memory in which `decide` remembers histories, and 0 turns that off.
    """

    def __init__(
        self,
        rules: GivenRules = "default",
        strategy: StrategySpec = "priority",
        *,
        engine: str | None = None,
        watch: bool = False,
        reader: ReaderSpec = "text",
        cache_mb: float = CACHE_MB,
    ):
        if not isinstance(cache_mb, int | float) or cache_mb is True or not 0 <= cache_mb < math.inf:
            raise InputError("must be a number of megabytes, or 0 for no cache", ("cache_mb",))
        self._cache = PrefixCache(cache_mb) if cache_mb else None
        source = path_or_rules(rules)
        selecting, reading = Strategy(strategy), make_reader(reader)
        self._watching = watch
        self._watch = WatchedFiles()
        self._reloading = threading.Lock()
        self._reload_error: RuleError | None = None
        self._path = None if isinstance(source, RuleSet) else source.absolute()
        evaluator = Evaluator(source if isinstance(source, RuleSet) else loader.load(source), engine)
        self._policy = Policy(evaluator, selecting, reading)
        self._typed: tuple[Evaluator, dict[Any, Readiness]] = (evaluator, {})
        if watch:
            self.reload()  # by its absolute path, so that a change of directory does not lose it

    @property
    def rules_revision(self) -> str:
        """The hash of the rules in force."""
        return self.in_force().evaluator.revision

    @property
    def reload_error(self) -> RuleError | None:
        """Why the rule files as last read are not in force, or None if they are."""
        self.in_force()
        return self._reload_error

    def start(
        self,
        id: str | int | None = None,
        *,
        goal: str | None = None,
        facts: Mapping[str, FactValue] | None = None,
    ) -> Conversation:
        """A new conversation. Without an `id` it gets a random one."""
        session = Session.new(os.urandom(8).hex() if id is None else id, goal, facts)
        return Conversation(session, self.in_force)

    def resume(self, state: str | bytes) -> Conversation:
        """The conversation that `Conversation.to_json` saved, going on under this facilitator's rules."""
        return Conversation(Session(state_format.from_json(state)), self.in_force)

    def decide(
        self,
        messages: Iterable[Any] | Mapping[str, Any],
        *,
        id: str | int | None = None,
        goal: str | None = None,
        facts: Mapping[str, FactValue] | None = None,
        facts_now: Mapping[str, FactValue] | None = None,
    ) -> Decision:
        """The decision after the last turn, or the opening one if there is none. Nothing is stored.

        `messages` may also be a list of turns, or a whole conversation with its `id`, `goal` and `facts`.
        `facts` have held from the start, and `facts_now` only since the last turn.
        """
        events, arguments = PendingEvents("decide"), Arguments(id, goal, facts, facts_now)
        deciding = self._cache.decide if self._cache else decide_afresh
        decision = events.add(deciding(messages, arguments, self.in_force()))
        events.announce()
        return decision

    async def adecide(
        self,
        messages: Iterable[Any] | Mapping[str, Any],
        *,
        id: str | int | None = None,
        goal: str | None = None,
        facts: Mapping[str, FactValue] | None = None,
        facts_now: Mapping[str, FactValue] | None = None,
    ) -> Decision:
        return await in_thread(self.decide, messages, id=id, goal=goal, facts=facts, facts_now=facts_now)

    def readiness(self, facts: Mapping[str, Any]) -> Readiness:
        """The four signals for a state that is given outright, such as `{"progress": "stalled"}`."""
        evaluator = self.in_force().evaluator
        owner, seen = self._typed
        if owner is not evaluator:
            self._typed = owner, seen = evaluator, {}
        try:
            key = (*facts, *facts.values(), *map(type, facts.values()))  # True and 1 are equal, but not alike
            return seen[key]
        except KeyError:
            return keep(seen, CACHED, key, evaluator.readiness(read_state(facts, evaluator.rules)))
        except (TypeError, AttributeError):  # a list among the values, or not a mapping at all
            return evaluator.readiness(read_state(facts, evaluator.rules))

    def reload(self, rules: GivenRules | None = None) -> bool:
        """Read the rule files again, or take these `rules` instead, and say whether the meaning changed.

        If they cannot be used this raises RuleError, and the old rules stay in force. Conversations in
        progress carry on, under the new rules from their next turn.
        """
        with self._reloading:
            if rules is None:
                return self._reload()
            source, watch = path_or_rules(rules), WatchedFiles()
            path = None if isinstance(source, RuleSet) else source.absolute()
            changed = self._adopt(
                source if isinstance(source, RuleSet) else loader.load(source.absolute(), watch)
            )
            self._path, self._watch = path, watch
            return changed

    def _reload(self) -> bool:
        if self._path is None:
            return False
        self._watch = WatchedFiles()
        try:
            return self._adopt(loader.load(self._path, self._watch))
        except RuleError as error:
            self._reload_error = error.with_traceback(None)
            raise

    def _adopt(self, rules: RuleSet) -> bool:
        evaluator = Evaluator(rules, self._policy.evaluator.engine)
        self._reload_error = None
        if changed := evaluator.revision != self._policy.evaluator.revision:
            self._policy = replace(self._policy, evaluator=evaluator)
        return changed

    def in_force(self) -> Policy:
        """The rules, strategy and reader of this moment. It is for this package alone, and may change."""
        # Whoever finds the files changed reloads them; other threads go on with the old rules meanwhile.
        if self._watching and self._watch.due() and self._reloading.acquire(blocking=False):
            try:
                if self._watch.changed():
                    self._reload()
            except RuleError as error:
                import logging

                logging.getLogger("confidence").error("The old rules stay in force.\n%s", error)
            finally:
                self._reloading.release()
        return self._policy
