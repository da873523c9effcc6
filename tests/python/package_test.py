#!/usr/bin/env python3
"""Does the Python package give exactly what the program does, with the types and exceptions that users expect?"""

import json
import multiprocessing
import os
import signal
import subprocess
import threading
import unittest
import warnings
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy
import pandas
from support import InAFolder

import accelscope

ENDLESS = {"workload": "alexnet", "scheduler": "random", "steps": 10**12}


@contextmanager
def interrupted_when(is_ready):
    """Sends Ctrl-C to Python alone, and gives the processes that are started meanwhile."""
    processes = []
    is_over = threading.Event()

    def start(*arguments, popen=subprocess.Popen, **streams):
        processes.append(popen(*arguments, **streams))
        return processes[-1]

    def interrupt():
        while not is_over.wait(0.2):
            if is_ready():
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
                return

    signal.signal(signal.SIGINT, signal.default_int_handler)  # which a job in the background lacks
    threading.Thread(target=interrupt).start()
    try:
        with mock.patch("subprocess.Popen", start):
            yield processes
    finally:
        is_over.set()


class Experiments(InAFolder):
    def setUp(self):
        super().setUp()
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("ignore", accelscope.AccelscopeWarning)

    def test_runs_tables_and_answer_are_the_programs_to_the_bit(self):
        experiment = accelscope.run("systolic", "a.db", workload="alexnet", rows=[16, 32], dataflow=("ws", "os"),
                                    options={"derive": ["edp=energy_pj*latency_ms"], "fresh": True})
        printed = json.loads(self.call("show", str(experiment.id), "--format", "json"))
        self.assertEqual(experiment.answer, printed["answer"])
        self.assertEqual(experiment.runs["run"].tolist(), [1, 2, 3, 4])
        layers = experiment.table("layers")
        for row, run in zip(experiment.runs.to_dict("records"), printed["runs"]):
            for name, value in {**run["parameters"], **run["metrics"], "digest": run["digest"]}.items():
                self.assertEqual((name, row[name], type(row[name])), (name, value, type(value)))
            wanted = pandas.DataFrame(run["tables"]["layers"])
            own = layers[layers["run"] == row["run"]].reset_index(drop=True)
            pandas.testing.assert_frame_equal(own[wanted.columns], wanted, check_exact=True)
        self.assertEqual(layers.columns[-1], "run")

    def test_gaps_keep_counts_whole_and_words_stand_beside_numbers(self):
        runs = accelscope.run("batching", requests=20, policy=["padding", "ebatch"], max_steps=[7, "auto"]).runs
        self.assertEqual(runs["max_steps"].tolist(), [None, 7, "auto"])
        self.assertEqual(runs["refills"].dtype, "boolean")
        runs = accelscope.run("ipu", workload="resnet18", ipus=2, stages=[2, 3]).runs
        self.assertEqual(runs["status"].tolist(), ["ok", "infeasible"])
        self.assertEqual(runs["samples_per_s"].isna().tolist(), [False, True])
        runs = accelscope.run("batching", requests=20, policy=["padding", "cellular"], cell_steps=5).runs
        self.assertEqual((runs["cell_steps"].dtype, runs["cell_steps"].tolist()), ("Int64", [pandas.NA, 5]))

    def test_text_is_never_taken_for_a_number_a_gap_or_a_formula(self):
        words = ["=1+1", "NA", "007", "µ, \"b\""]
        pandas.DataFrame({"design": words, "speed": [1, 2, 3, 4]}).to_csv("ours.csv", index=False)
        self.call("import", "ours.csv")
        shown = json.loads(self.call("show", "1", "--format", "json"))["runs"]
        self.assertEqual(accelscope.open("a.db")[1].runs["design"].tolist(),
                         [run["parameters"].get("design") for run in shown])
        self.assertEqual(shown[0]["parameters"]["design"], "=1+1")

    def test_collections_sweep(self):
        for given, wanted in [(range(1, 9, 3), [1, 4, 7]), (range(3, 0, -1), [3, 2, 1]), ([1, 2, 4], [1, 2, 4]),
                              (numpy.arange(2, 5), [2, 3, 4]), (pandas.Series([5, 2]), [5, 2]), ({10, 9}, [9, 10]),
                              ((n for n in (1, 3, 2, 7)), [1, 3, 2, 7]), (numpy.int64(6), [6]), (numpy.float64(6), [6]),
                              ("2..8:x2", [2, 4, 8]), (range(4, 5), [4])]:
            self.assertEqual(accelscope.run("batching", requests=1, seed=given).runs["seed"].tolist(), wanted)
        with self.assertRaisesRegex(accelscope.InputError, "seed: there are no values"):
            accelscope.run("batching", seed=range(0))
        long = accelscope.run("batching", requests=1, seed=numpy.arange(1, 100_001), options={"sample": 2})
        self.assertEqual(len(long.runs), 2)

    def test_a_path_with_a_comma_and_a_list_in_a_list_are_one_value(self):
        path = Path("a, b.csv")
        path.write_text("length\n3\n4\n")
        runs = accelscope.run("batching", lengths=path, arrivals="saturated", requests=2).runs
        self.assertEqual(runs["lengths"].tolist(), ["a, b.csv"])
        for lists in [[3, 9]], [[3, 9], numpy.array([4, 5])]:
            self.assertEqual(len(accelscope.run("mobile-gpu", flush_after=lists).runs), len(lists))

    def test_experiments_are_found_and_run_again_from_any_folder(self):
        first = accelscope.run("batching", Path("a.db"), requests=5, seed=[1, 2])
        database = accelscope.open("a.db")
        os.mkdir("elsewhere")
        os.chdir("elsewhere")
        again = accelscope.run(first, requests=6, seed=None)
        self.assertEqual(again.runs["completed"].tolist(), [6, 6])
        self.assertEqual([one.id for one in database], [1, 2])
        self.assertEqual(database[database.experiments["digest"][1][:16]].id, 2)
        for kind in KeyError, accelscope.InputError:
            with self.assertRaisesRegex(kind, "^there is no experiment '3'"):
                database[3]

    def test_errors_and_warnings_have_the_programs_words(self):
        with self.assertRaises(accelscope.InputError) as caught:
            accelscope.run("systolic", row=3)
        self.assertEqual(f"accelscope: {caught.exception}\n", self.call("run", "systolic", "row=3", status=2))
        with self.assertWarnsRegex(accelscope.AccelscopeWarning, "cell_steps") as caught:
            experiment = accelscope.run("batching", requests=5, policy="padding", cell_steps=3)
        self.assertEqual(caught.filename, __file__)
        with self.assertRaisesRegex(accelscope.InputError, "'energy'"):
            experiment.table("enrgy")
        with self.assertRaisesRegex(accelscope.InputError, "figure"):
            experiment.figure("absent")
        with mock.patch.dict(os.environ, ACCELSCOPE="absent"), self.assertRaisesRegex(accelscope.Error, "ACCELSCOPE"):
            accelscope.run("systolic")

    def test_ctrl_c_stops_the_program_and_keeps_its_runs(self):
        database = accelscope.open("a.db")
        with self.assertRaises(KeyboardInterrupt):
            with interrupted_when(lambda: any(row["runs"] for row in database._list())) as processes:
                accelscope.run("spatial", "a.db", **{**ENDLESS, "steps": [10, 10**12]}, options={"jobs": 1})
        self.assertEqual(processes[0].returncode, 1)
        with self.assertWarnsRegex(accelscope.AccelscopeWarning, "interrupted"):
            self.assertEqual(database[1].runs["status"][0], "ok")


class Evaluators(InAFolder):
    def test_one_process_answers_as_run_does_and_outlives_bad_input(self):
        stored = accelscope.run("systolic", workload="alexnet", rows=[16, 32], overlap_weights=True).runs
        with accelscope.Evaluator("systolic", workload="alexnet") as model, mock.patch("subprocess.Popen") as start:
            for row in stored.itertuples():
                with self.assertRaisesRegex(accelscope.InputError, "^rows"):
                    model(rows="x" * 100_000)
                result = model(rows=numpy.int64(row.rows), overlap_weights=numpy.True_)
                self.assertEqual((result.digest, result["latency_ms"], result.tables), (row.digest, row.latency_ms, {}))
            start.assert_not_called()
        with self.assertRaisesRegex(accelscope.Error, "closed"):
            model()

    def test_forked_workers_do_not_get_each_others_answers(self):
        def work(first):
            for count in range(first, first + 100):
                self.assertEqual(model(requests=count)["completed"], count)

        with accelscope.Evaluator("batching") as model:
            workers = [multiprocessing.get_context("fork").Process(target=work, args=[first]) for first in (101, 201)]
            for worker in workers:
                worker.start()
            work(1)
            for worker in workers:
                worker.join()
        self.assertEqual([worker.exitcode for worker in workers], [0, 0])

    def test_tables_come_on_request(self):
        with accelscope.Evaluator("systolic", workload="alexnet", tables=True) as model:
            result = model()
        self.assertEqual(sum(row["macs"] for row in result.tables["layers"]), result["macs"])

    def test_a_bad_fixed_parameter_is_refused_at_once(self):
        with self.assertRaisesRegex(accelscope.InputError, "'rows'"):
            accelscope.Evaluator("systolic", row=3)

    def test_an_infeasible_design_is_a_result(self):
        with accelscope.Evaluator("ipu", workload="resnet18", ipus=2) as model:
            result = model(stages=3)
        self.assertFalse(result.ok)
        with self.assertRaisesRegex(KeyError, "infeasible"):
            result["samples_per_s"]

    def test_the_call_after_ctrl_c_gets_its_own_answer(self):
        with accelscope.Evaluator("spatial", **ENDLESS) as model:
            process = model._connection.process
            with self.assertRaises(KeyboardInterrupt), interrupted_when(model._lock.locked):
                model()
            self.assertIsNotNone(process.returncode)
            self.assertEqual(model(steps=10).parameters["steps"], 10)


if __name__ == "__main__":
    unittest.main()
