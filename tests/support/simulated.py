"""Simulated traffic, written straight into a store's tables so that a report can be tested on weeks of it."""

import json
import textwrap
from contextlib import closing

from confidence.experiments.loading import loader
from confidence.experiments.report.data import report_of
from confidence.store import tables
from confidence.store.database import Database

START = 1_750_000_000.0
DAY = 86_400
TWO_ARMS = "control: {weight: 0.5}, gentle: {weight: 0.5, strategy: weighted}"
RESOLVED = "primary: {metric: resolved, direction: increase}\noutcome_window: 1 day\n"


class Traffic:
    def __init__(self, folder, plan=RESOLVED, arms=TWO_ARMS):
        self.file, self.db = folder / "experiment.yaml", folder / "store.db"
        self.count = 0
        self.rows = {
            name: [] for name in ("experiments", "conversations", "enrolments", "exposures", "outcomes")
        }
        self._versions = set()
        self.define(plan, arms)

    def define(self, plan=RESOLVED, arms=TWO_ARMS):
        self.file.write_text(f"name: trial\narms: {{{arms}}}\n{textwrap.dedent(plan)}", encoding="utf-8")
        self.definition = loader.load(self.file)
        self._revisions = {arm.name: loader.revision(arm.rules) for arm in self.definition.arms}

    def add(
        self, arm, outcomes=(), *, unit=None, at=None, turns=((False, False),), revision=None, facts=None
    ):
        """One conversation. A turn is whether it was stuck and whether sufficient, and perhaps how late."""
        self.count += 1
        hash, at = self.definition.hash, at or START + self.count
        if hash not in self._versions:
            self._versions.add(hash)
            meaning = json.dumps(self.definition.meaning)
            self.rows["experiments"].append({"hash": hash, "name": "trial", "definition": meaning})
        self.rows["conversations"].append(
            {"number": self.count, "id": f"c{self.count}", "opening": json.dumps({"facts": facts})}
        )
        common = {"conversation": self.count, "definition": hash}
        place = {"experiment": "trial", "unit": unit or f"c{self.count}", "arm": arm, "at": at}
        self.rows["enrolments"].append(common | place)
        decided = {"rules_revision": revision or self._revisions[arm], "behaviour": "clarify", "shadow": "{}"}
        for number, (stuck, sufficient, *delay) in enumerate(turns, 1):
            turn = {"turn": number, "stuck": stuck, "sufficient": sufficient, "at": at + sum(delay)}
            self.rows["exposures"].append(common | decided | turn)
        for metric, value in dict(outcomes).items():
            self.outcome(metric, value, at + 60)

    def outcome(self, metric, value, at):
        """For the conversation that was added last."""
        reported = {"metric": metric, "at": at, "value": float(value), "yes_no": isinstance(value, bool)}
        self.rows["outcomes"].append({"conversation": self.count} | reported)

    def rates(self, units, **rates):
        """So many units in each arm, taking turns, with just that share of them resolved."""
        for index in range(units):
            for arm, rate in rates.items():
                self.add(arm, {"resolved": int((index + 1) * rate) > int(index * rate)})
        return self

    def save(self):
        with closing(Database(self.db)) as database, database.writing() as connection:
            for name, rows in self.rows.items():
                table = getattr(tables, name)
                blank = {column.name: _blank(column) for column in table.c if not column.nullable}
                if rows:
                    connection.execute(table.insert(), [blank | row for row in rows])
                rows.clear()
        return self

    def report(self, now=START + 100 * DAY, by=None):
        with closing(Database(self.save().db)) as database:
            return report_of(self.definition, database, now, by)


def _blank(column):
    kind = column.type.python_type
    return kind(2025, 6, 15) if kind.__name__ == "datetime" else kind()


def metric(report, name):
    return next(each for each in report["metrics"] if each["name"] == name)


def means(report, name):
    return [arm["mean"] for arm in metric(report, name)["arms"]]


def troubles(report):
    return {check["code"]: check["status"] for check in report["checks"] if check["status"] != "ok"}


def said(report, code):
    return next(check["message"] for check in report["checks"] if check["code"] == code)
