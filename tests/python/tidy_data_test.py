#!/usr/bin/env python3
"""Can a user's script join every table to its runs, in CSV and in SQL?"""

import csv
import json
import shutil
import sqlite3
import unittest
from contextlib import closing
from pathlib import Path

from support import ROOT, InAFolder

SWEEP = ["run", "systolic", "workload=alexnet", "rows=16,32,64", "--derive", "edp=energy_pj*latency_ms"]


def query(file, statement):
    with closing(sqlite3.connect(file)) as connection:
        return connection.execute(statement).fetchall()


class TidyData(InAFolder):
    def rows(self, *words):
        return list(csv.DictReader(self.call(*words, "--format", "csv").splitlines()))

    def runs(self, experiment, db="a.db"):
        return json.loads(self.call("show", str(experiment), "--format", "json", db=db))["runs"]

    def check_views(self, experiment, db="a.db"):
        """The views have the metrics that `show` works out, and no others."""
        shown = [{name: value for name, value in run["metrics"].items() if value is not None}
                 for run in self.runs(experiment, db)]
        stored = [{name: value for name, value in json.loads(text).items() if value is not None} for text, in
                  query(db, f"SELECT metrics FROM runs WHERE experiment = {experiment} ORDER BY run")]
        self.assertEqual(stored, shown)

    def test_csv_ends_with_the_runs_own_number_and_json_does_not(self):
        self.call(*SWEEP)
        for chosen, numbers in ([], "123"), (["--where", "rows>16"], "23"), (["--where", "rows=64"], "3"):
            rows = self.rows("show", "1", "--table", "area", *chosen)
            self.assertEqual("".join(dict.fromkeys(row["run_number"] for row in rows)), numbers)
            as_json = json.loads(self.call("show", "1", "--table", "area", *chosen, "--format", "json"))["area"]
            self.assertEqual(list(rows[0]), [*as_json[0], "run_number"])

    def test_a_difference_names_both_runs(self):
        self.call(*SWEEP)
        self.call("run", "systolic", "workload=alexnet", "rows=64,128", "cols=8")
        pairs = {(row["run_number_a"], row["run_number_b"]) for row in self.rows("diff", "1", "2")}
        self.assertEqual(pairs, {("3", "1"), ("", "2"), ("1", ""), ("2", "")})
        self.assertNotIn("run_number", self.call("diff", "1", "2", "--format", "json"))

    def test_derived_metrics_reach_the_views_and_leave_other_experiments_alone(self):
        self.call(*SWEEP, "--derive", "twice=2*edp+rows+run")
        self.call(*SWEEP[:-2])  # which shares its results
        self.call("bundle", "1", "-o", "bundle.db")
        self.assertEqual(query("a.db", "SELECT experiment, count(*) FROM metrics WHERE name = 'twice' GROUP BY 1"),
                         [(1, 3)])
        for experiment, db in (1, "a.db"), (2, "a.db"), (1, "bundle.db"):
            self.check_views(experiment, db)

    def test_a_derived_metric_may_name_a_parameter_of_later_runs(self):
        self.call("run", "batching", "requests=1", "policy=padding,cellular", "seed=1..300", "--derive",
                  "long=cell_steps>1")
        self.call("bundle", "1", "-o", "bundle.db")  # which copies 256 runs at a time
        self.check_views(1, "bundle.db")

    def test_derived_metrics_follow_shards_into_their_order(self):
        for shard in "12":
            self.call(*SWEEP, "--derive", "place=10*run", "--shard", f"{shard}/2", db=shard)
        self.call("merge", "2", "1")
        self.assertEqual(query("a.db", "SELECT value FROM metrics WHERE name = 'place' ORDER BY run"),
                         [(10,), (20,), (30,)])

    def test_an_upgrade_works_out_the_derived_metrics_of_old_experiments(self):
        shutil.copy(ROOT / "tests/database/fixture/format-1.db", "a.db")
        with closing(sqlite3.connect("a.db")) as connection, connection:
            connection.execute("UPDATE experiment_study SET study = study || ? WHERE experiment = 2",
                               ["derived:\n  half: total_cycles / 2\n"])
            connection.execute("UPDATE experiment_study SET study = 'derived: [' WHERE experiment = 3")
        self.call("show", "2")
        self.assertEqual(query("a.db", "SELECT value FROM metrics WHERE name = 'half' AND run = 2"), [(5902 / 2,)])

    def test_plain_tables_hold_what_show_prints(self):
        self.call(*SWEEP)
        self.call("tables", "1", "-o", "plain.db")
        runs = self.runs(1)
        self.assertEqual(query("plain.db", "SELECT run, rows, edp, sum(layers.compute_cycles) FROM runs "
                                           "JOIN layers USING (run) GROUP BY run"),
                         [(number, run["parameters"]["rows"], run["metrics"]["edp"],
                           sum(row["compute_cycles"] for row in run["tables"]["layers"]))
                          for number, run in enumerate(runs, 1)])
        types = dict(query("plain.db", "SELECT name, type FROM pragma_table_info('runs')"))
        self.assertEqual([types[name] for name in ("rows", "latency_ms", "dataflow", "overlap_weights")],
                         ["INTEGER", "REAL", "TEXT", "BOOLEAN"])
        self.assertEqual(query("plain.db", "SELECT unit FROM columns WHERE table_name = 'runs' AND name = 'energy_pj'"),
                         [("pJ",)])
        self.assertEqual(query("a.db", "SELECT * FROM exports"), [])

    def test_every_simulator_of_the_first_release_has_plain_tables(self):
        shutil.copy(ROOT / "tests/database/fixture/format-1.db", "a.db")
        for experiment in range(1, 10):
            self.call("tables", str(experiment), "-o", "plain.db")
            wanted = {}
            for run in self.runs(experiment):
                for name, rows in run["tables"].items():
                    wanted[name] = wanted.get(name, 0) + len(rows)
            self.assertEqual({name: query("plain.db", f'SELECT count(*) FROM "{name}"')[0][0] for name in wanted},
                             wanted)

    def test_users_text_stays_text(self):
        name, words = 'a"); DROP TABLE runs; --', ["=1+1", "it's", "x'); DROP TABLE runs; --"]
        with open("ours.csv", "w", newline="") as file:
            csv.writer(file).writerows([[name, "speed"], *zip(words, [1, 2, 3])])
        self.call("import", "ours.csv")
        self.call("annotate", "1", "--name", "007")
        self.call("tables", "1", "-o", "plain.db")
        stored = next(iter(self.runs(1)[0]["parameters"])).replace('"', '""')
        self.assertEqual(query("plain.db", f'SELECT "{stored}" FROM runs'), [(word,) for word in words])
        self.assertEqual(query("plain.db", "SELECT name FROM experiment"), [("007",)])

    def test_only_an_earlier_file_of_tables_is_replaced(self):
        self.call(*SWEEP)
        self.call("tables", "1", "-o", "plain.db")
        self.call("tables", "1", "-o", "plain.db", "--table", "area")
        self.assertEqual(query("plain.db", "SELECT name FROM sqlite_schema"), [("area",)])
        query("theirs.db", "CREATE TABLE precious (x)")
        for database in "a.db", "theirs.db":
            self.assertIn("is a database", self.call("tables", "1", "-o", database, "--force", status=2))
        Path("notes.txt").write_text("mine")
        self.assertIn("--force", self.call("tables", "1", "-o", "notes.txt", status=2))
        self.assertEqual(Path("notes.txt").read_text(), "mine")
        self.call("tables", "1", "-o", "notes.txt", "--force")
        self.assertIn("'layers'", self.call("tables", "1", "-o", "other.db", "--table", "layer", status=2))
        self.assertFalse(list(Path().glob("other.db*")))


if __name__ == "__main__":
    unittest.main()
