"""Whether a tool's result says that the call failed, and with what words. All text here is in lower case."""

from __future__ import annotations

import re

from .words import FUNCTION_WORDS

EDGE = 400  # a failure is announced at the start or the end; the middle may be a file that mentions one
BRIEF = 300  # the characters of a result that is a remark by the tool, and not content
_LINES = 3

_CRASHED = re.compile(r"^traceback \(most recent|^[\w.]{1,80}(?:error|exception): ", re.MULTILINE)
_FAILED = re.compile(
    r"""(?<!\bno\ )(?<!(?<![\w.])0\ )(?<!except\ )(?<!raise\ )(?<![\w./-])(?:
      error|exception|traceback|fatal|failed|failure|failing|denied|refused|timed\ out|not\ found
    | no\ such\ file
    | [\w.]{1,80}(?:error|exception)(?=:\ )
    | e(?:conn[a-z]{4,8}|noent|acces|perm|timedout|notfound|addrinuse|(?:host|net)unreach|ai_again|pipe|nospc
        |rofs|busy|mfile)
    | err_[a-z_]{1,40} | [a-z]{1,20}_(?:denied|exceeded|exhausted|refused)
    )\b(?![_(/]|\.\w|["']?[:=]\ ?(?:null|none|false|0\b|""|\[\]))""",
    re.VERBOSE,
)
_STATUS = r"(?:40[0-9]|41[0-5]|42[2-9]|50[0-4])"
_REASON = "bad|unauth|forbid|not|method|request|conflict|gone|unproc|too|slow|rate|internal|service|gateway"
# How a result opens, whatever its length, if it is a server's refusal or an error in another language.
_OPENS_BADLY = re.compile(
    rf"""(?:<[^>]{{1,80}}>\s{{0,4}}){{0,6}}(?:http[/\d.]{{0,4}}\ )?{_STATUS}(?:$|\W{{1,3}}(?:{_REASON}))
    | (?:fehler|erreur|errore|erro|fout|błąd|ошибка|错误|エラー|오류)\ ?[:\uff1a]""",
    re.VERBOSE,
)
# In a long result these are as likely to be its content.
_REFUSED = re.compile(
    rf"""(?<!\bno\ )(?<!\bnot\ )(?<!\b0\ )\b(?:
      unauthori[sz]ed|unauthenticated|forbidden|cannot|can't|could\ ?n[o']t|unable\ to|unreachable
    | invalid(?=[\ _]\w)|rejected(?=[:\]])|declined|exceeded|insufficient|(?:service|temporarily)\ unavailable
    | (?:does\ not|doesn't)\ exist|no\ such|no\ route\ to|no\ space\ left|out\ of\ memory|read-only\ file
    | not\ (?:allowed|permitted|authori[sz]ed|authenticated|logged\ in|supported|recogni[sz]ed|a\ valid
        |visible|clickable|interactable|defined|known)
    | too\ many\ requests|rate\ limit(?:ed|\ reached)|bad\ (?:request|gateway|credentials)
    | connection\ (?:reset|closed|lost)|segmentation\ fault|is\ locked|unexpected\ (?:token|end|eof)
    | (?:session|token|key|credentials?|login)\ (?:has\ |have\ |is\ )?(?:expired|revoked)
    | (?:authentication|authori[sz]ation|login|approval|payment)\ (?:is\ )?required
    | (?:needs?|requires?)\ (?:\S{{1,20}}\ ){{0,2}}(?:approval|permission|authentication)
    | (?:must|need\ to|please)\ (?:be\ )?(?:log|sign)(?:ged|ed)?\ ?in|(?:log|sign)\ in\ to\ continue
    | you\ are\ (?:a\ )?(?:human|not\ a\ robot)|captcha
    )\b(?!["']?:\ ?(?:null|none|false|0\b))
    | \b(?:http[/\d.]{{0,4}}|(?:status|status[_\ ]?code|["']code)["']?)[\ :=]{{1,3}}["']?{_STATUS}\b
    | \b(?:ok|success)["']?:\ ?false
    | ^(?:killed|aborted|timeout)\.?$ | ^\w{{1,20}}:\ \(\d{{1,3}}\)\s
    | ^\S{{1,200}}\.\w{{1,4}}:\d{{1,6}}:\d{{1,4}}:\ [a-z]  # a compiler's complaint""",
    re.VERBOSE,
)
# Words that the tool only passes on: a record's prose, and the lines of a log that was asked for.
_PROSE = re.compile(r'"(?:subject|title|name|summary|snippet|comment|description)": ?"[^"]{0,300}"')
_LOG_LINE = re.compile(
    r"^(?:[\d\[][\d:.,/tz+\[\] -]{5,40})?\[?(?:debug|info|warn|warning|error|fatal)\]? .*", re.MULTILINE
)

_PLACE = re.compile(
    r"(?:\b(?:line|col|column|position|char|offset|row|port|task|stage|worker) |(?<=\w):)\d{1,9}"
    r"|(?<=\w)\(\d{1,6},\d{1,4}\)|\bref(?:erence)?[ :#]{1,3}[\w-]{6,40}"
)
_WORD = re.compile(r"[^\W_]{1,40}")
_OF_ANY_ERROR = FUNCTION_WORDS | {"error", "failed", "failure", "unable", "cannot", "could", "not"}


def has_failed(text: str, exit_code: int | None, *, opens_well: bool, is_log: bool) -> bool:
    if exit_code == 0:  # a pipe, or a script that catches it, hides a crash
        return bool(_CRASHED.search(text[-EDGE:]))
    if exit_code is not None and exit_code > 0:
        return bool(text) or exit_code > 1  # a silent 1 is how a search says that it found nothing
    if _OPENS_BADLY.match(text):
        return True
    if len(text) <= BRIEF:
        own = _own_words(text, is_log)
        return bool(_FAILED.search(own) or _REFUSED.search(own))
    first, last = text[:EDGE].split("\n")[:_LINES], text[-EDGE:].split("\n")[-_LINES:]
    # What follows "The file has been edited" is the file.
    edges = first[:1] + last[-1:] if opens_well else first + last
    return bool(_FAILED.search(_own_words("\n".join(edges), is_log)))


def _own_words(text: str, is_log: bool) -> str:
    return _PROSE.sub("", _LOG_LINE.sub("", text) if is_log else text)


def complaint(text: str) -> set[str]:
    """The words with which a failed result says what is wrong, without those that say where."""
    ends = text if len(text) <= 4 * EDGE else f"{text[: 2 * EDGE]}\n{text[-2 * EDGE :]}"
    lines = [line for line in ends.split("\n") if line.strip()]
    if len(lines) > _LINES:
        lines = [line for line in lines[:-1] if _FAILED.search(line)] + lines[-1:]
    return set(_WORD.findall(_PLACE.sub(" ", "\n".join(lines[-_LINES:])))) - _OF_ANY_ERROR
