"""What the runs are made from."""

import uuid
from random import Random

from ..chats import assistant, trace, user

RNG = Random(1)
CITIES = ["oslo", "lima", "cairo", "perth", "quito", "delhi", "rome", "accra"]
PEOPLE = ["Mia Holt", "Raj Patel", "Zoe Quinn", "Tom Berg", "Ana Ruiz", "Lee Wong", "Eva Stone"]
ARTICLES = "1. Resetting your password\n2. Changing your plan\n3. Contacting support"
PAGE = "Northwind Library. Opening hours, catalogue, events, room hire and how to join. Closed on holidays."
QUERIES = [
    "heat pump noise limit",
    "noise limits for heat pumps",
    "permitted decibels heat pump",
    "air source pump sound regulation",
    "heat pump planning noise",
    "MCS 020 noise",
    "how loud may a heat pump be",
]
QUIET = [
    (command, "")
    for command in (
        "mkdir out",
        "cp a.txt out/",
        "chmod 644 out/a.txt",
        "touch out/b",
        "git add out",
        "git commit -qm x",
        "cd out",
        "sync",
    )
]


def new_id():
    return str(uuid.UUID(int=RNG.getrandbits(128)))


def shuffled(items):
    return RNG.sample(items, len(items))


def shell(command, result=""):
    return "run_shell", {"cmd": command}, result


def each(*makers):
    return [make(city) for city in CITIES for make in makers]


def counted(*makers, n=7):
    return [make(number) for number in range(1, n + 1) for make in makers]


def logged(said, came, steps):
    return [
        user("Tidy the project."),
        *[message for a, b in steps for message in (assistant(said.format(a)), user(came.format(b)))],
    ]


def talk(lines):
    return [
        user("Get me the total."),
        *[(user if at % 2 else assistant)(text) for at, text in enumerate(lines)],
    ]


def messages(run):
    return trace(*run) if isinstance(run[0], tuple) else run
