"""Runs the experiment on SIMULATED users, to show the way from a definition to a report.

    python examples/experiment/simulate.py simulated.db [CONVERSATIONS]

The effect is planted: these made-up users are written to take an offer of a break better than a pause.
`host` is the part that a real product would have.
"""

import sys
import time
from pathlib import Path
from random import Random

from confidence import Experiment

FILE = Path(__file__).with_name("experiment.yaml")
WINDOW = 5  # seconds, as in the file
GIVES_UP = {"pause": 0.6, "offer_a_break": 0.15}  # the planted effect


def host(experiment, id, user):
    conversation = experiment.start(id, goal="Why does the pump stop at night?")
    if conversation.turn:  # an earlier run has had this one
        return
    behaviour = None
    while turn := user.reply(behaviour):
        decision = conversation.step(turn)
        behaviour = decision.behaviour if conversation.deliver else None
    experiment.record(id, user.outcomes())


class SimulatedUser:
    """Reports a fault, usually goes round in circles, and then either gives up or finds the cause."""

    def __init__(self, random):
        self.random = random
        self.turns = 0
        self.circling = random.random() < 0.7
        self.resolved = False

    def reply(self, behaviour):
        self.turns += 1
        if self.turns == 1:
            fault = {"id": "fault", "text": "The pump stops at night", "kind": "observation"}
            return {"answer": "The pump stops at night.", "findings": [fault], "unknowns": [{"id": "cause"}]}
        if self.circling and behaviour not in GIVES_UP and self.turns < 8:
            return {
                "question": "What have you tried?",
                "answer": "I restarted the pump, and it stopped again.",
            }
        gives_up = GIVES_UP.get(behaviour, 0.2)
        if self.resolved or self.random.random() < gives_up:
            return None
        self.resolved, self.circling = True, False
        cause = {"id": "timer", "kind": "conclusion", "status": "supported", "sources": ["fuse-box"]}
        return {
            "question": "What else is on that circuit?",
            "answer": "A timer, which cuts the power at midnight.",
            "findings": [cause],
            "unknowns": [{"id": "cause", "status": "resolved"}],
        }

    def outcomes(self):
        outcomes = {"resolved": self.resolved}
        if self.random.random() < 0.8:
            outcomes["rating"] = self.random.choice([3, 4, 4, 5, 5] if self.resolved else [1, 2, 3, 3, 4, 5])
        return outcomes


def main(db="simulated.db", conversations=800):
    print(f"Simulating {conversations} conversations. No real user takes part.")
    with Experiment(FILE, db) as experiment:
        for number in range(int(conversations)):
            host(experiment, f"simulated-{number}", SimulatedUser(Random(number)))
        time.sleep(WINDOW)
        print("SIMULATED result:", experiment.report()["verdict"]["headline"])
    print(f"For the whole report: confidence experiment report {FILE} --db {db} --html report.html")


if __name__ == "__main__":
    main(*sys.argv[1:])
