"""The stop words of some other languages, which would otherwise pass for content when texts are compared.

They count only in a sentence that has more of them than of English ones, so `die`, `son` and `pour` keep
their English meanings. Any that is also a common technical term (`ci`, `os`, `io`) is left out.
"""

from __future__ import annotations

from .words import FUNCTION_WORDS, NOT

_BY_LANGUAGE = {
    "Dutch": """aan al alleen als ben bij dan dat de deze die dit echt een en er geweest gewoon haar heb
        hebben heeft het hij hoe ik je jij kan maar me met mijn naar nog nu om ook op steeds te uit van voor
        waar waarom wat wel werd zich zij zijn zo zou""",
    "French": """à alors au aussi aux avec avez avoir ça ce cest ces cette chez comme comment dans de déjà
        des donc du elle elles en encore est et été être il ils jai je juste la le les leur lui ma mais mes
        moi mon ne nest nous ou où par parce pour pourquoi quand que qui quoi sa se ses son sont suis sur
        toujours tout très tu un une vos votre vous vraiment""",
    "German": """aber als also auch auf aus bei bin bitte da dann das dass dem den denn der des die diese
        dieser doch du ein eine einem einen einer einfach er es für habe haben hat hatte ich ihn ihr im immer
        ist jetzt kann mal mehr mein meine meinen mich mir mit nach noch nur oder schon sehr sein sich sie
        sind über um und uns vom von vor war warum weil wenn wie wieder wir wird wirklich zu zum zur""",
    "Italian": """adesso agli ai al alla anche ancora che chi come con cosa da dal dei del della di è ed già
        gli ha hanno ho il la le lei lo lui ma mi mia mio molto nel nella noi per perché più proprio quando
        quella quello questa questo se sei sempre solo sono sua suo sul tu un una uno voi""",
    "Portuguese": """ainda ao aqui com como da das de ela ele eles em é essa esse esta está estou eu foi
        isso isto já mais mas meu minha muito na nas nós o ou para pela pelo por porque quando que se sem ser
        seu só sua também tem tenho um uma você""",
    "Russian": """а бы был была было в вот все всё вы да для до его ее её если еще ещё же за и из или к как
        когда ли меня мне мой моя мы на но ну о он она они опять от очень по почему просто с так там то
        только ты у уже что это этот я""",
    "Spanish": """ahora al aquí aún como cómo con cuando de del desde el él ella ellos en es esa ese eso esta
        está este esto estoy fue ha han hay la las le les lo los más mi mis muy nos para pero por porque pues
        que qué se ser sigue sin solo son su sus también te tengo tiene todavía tu un una usted y ya yo""",
}
NEGATIONS = frozenset(
    {"nicht", "kein", "keine", "keinen", "niet", "geen", "pas", "jamais", "não", "nunca", "non", "не", "ни"}
)
YES_OR_NO = frozenset({"ja", "nein", "nee", "oui", "non", "sí", "sì", "sim", "não", "да", "нет"})
WORDS = frozenset(" ".join(_BY_LANGUAGE.values()).split()) - FUNCTION_WORDS | NEGATIONS | YES_OR_NO
_NAME = 3  # words
_ONLY_ENGLISH = FUNCTION_WORDS - {"a", "no", "me"}


def is_foreign(sentence: list[str]) -> bool:
    if WORDS.isdisjoint(sentence):
        return False
    found = [word for word in sentence if word in WORDS]
    if len(found) == 1 and found[0].isascii() and found[0] not in YES_OR_NO and len(sentence) <= _NAME:
        return False  # "Ben", "Al", "Las Vegas"
    return len(found) > sum(map(_ONLY_ENGLISH.__contains__, sentence))


def anglicised(content: list[str]) -> list[str]:
    """The words of a foreign sentence without its function words, and with `not` for a negation."""
    return [NOT if word in NEGATIONS else word for word in content if word in NEGATIONS or word not in WORDS]
