"""Runs accelscope's studies, and gives their results as pandas tables and figures.

    experiment = accelscope.run("systolic", workload="resnet18", rows=[32, 64, 128])
    experiment.runs

All the work is done by the program that the variable ACCELSCOPE names, or else by `accelscope` on the path.
"""

from ._evaluator import Evaluator, Result
from ._experiment import Database, Experiment, open, run
from ._figure import Figure
from ._program import AccelscopeWarning, Error, InputError

__all__ = ["AccelscopeWarning", "Database", "Error", "Evaluator", "Experiment", "Figure", "InputError", "Result",
           "open", "run"]
