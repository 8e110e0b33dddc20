"""The sweep of trained hybrids: `python -m uhatlib.learn.experiment sweep.json`.

It trains the models of the stored sweep again, under the settings that `hybrid/data/sweep.json`
opens with. The file is rewritten after every model, and the same command carries on where it
stopped.
"""

import argparse
import json
from itertools import product
from pathlib import Path
from typing import Any

import torch

from uhatlib import hybrid
from uhatlib.errors import UhatError
from uhatlib.files import disk
from uhatlib.hybrid.sweep import TESTS, load_sweep, task_lengths
from uhatlib.hybrid.task import UNDEFINED, Batch
from uhatlib.learn.network import TrainedHybrid, one_thread
from uhatlib.learn.training import train_hybrid, with_progress

SETTINGS = load_sweep().settings
_TASKS: dict[str, type[hybrid.Task]] = {
    "copying": hybrid.SelectiveCopying,
    "recall": hybrid.AssociativeRecall,
    "needle": hybrid.Needle,
    "multi-key recall": hybrid.MultiKeyRecall,
}
_NAME = ("task", "model", "dimension", "seed")


def accuracy_everywhere(model: TrainedHybrid, batch: Batch) -> float:
    """The share of right answers among all the positions that have one."""
    with torch.no_grad(), one_thread():
        said = torch.cat([model(part).argmax(-1) for part in torch.split(model._tensor(batch), 16)])
    answers = model.task.answers(batch)
    return float((said.cpu().numpy() == answers)[answers != UNDEFINED].mean())


def measure(
    settings: dict[str, Any], name: str, model: str, dimension: int, seed: int, device: str | None
) -> dict[str, Any]:
    """Train one model, and test it at every length. All models meet the same test inputs."""
    own, lengths = settings["tasks"][name], task_lengths(settings, name)
    task = _TASKS[name.partition(",")[0]](**own["task"])
    options = {"dimension": dimension, "length": lengths[0], "seed": seed, **own["training"]}
    trained = train_hybrid(task, own["models"][model], device=device, progress=False, **options)
    run: dict[str, Any] = dict(zip(_NAME, (name, model, dimension, seed), strict=True))
    run["parameters"] = trained.parameter_count
    score = accuracy_everywhere if own.get("every position") else TrainedHybrid.accuracy
    for test in own.get("tests", TESTS):
        batches = (task.sample(test, length, settings["test inputs"]) for length in lengths)
        run[test] = [round(score(trained, batch), 3) for batch in batches]
    return run


def complete(path: Path, settings: dict[str, Any], device: str | None = None) -> None:
    """Add to the file every run that it lacks."""
    runs = []
    if path.exists():
        if (begun := load_sweep(path)).settings != settings:
            raise UhatError(f"{path} was made with other settings: name a new file")
        runs = begun._runs
    done = {tuple(run[key] for key in _NAME) for run in runs}
    wanted = [
        (name, model, dimension, seed)
        for name, own in settings["tasks"].items()
        for seed, dimension, model in product(settings["seeds"], own["dimensions"], own["models"])
    ]
    write(path, settings, runs)  # find out before training whether the file can be written
    for job in with_progress([job for job in wanted if job not in done], "models"):
        runs.append(measure(settings, *job, device))
        write(path, settings, runs)


def write(path: Path, settings: dict[str, Any], runs: list[dict[str, Any]]) -> None:
    """A run a line, through a second file, so that an interruption loses nothing."""
    lines = ",\n".join(map(json.dumps, runs))
    disk.write(f'{{"settings": {json.dumps(settings)},\n"runs": [\n{lines}\n]}}\n', path)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m uhatlib.learn.experiment", description=__doc__)
    parser.add_argument("path", type=Path, help="the JSON file to write, or to carry on with")
    parser.add_argument("--device", help="such as cpu or cuda; by default a GPU if there is one")
    given = parser.parse_args(arguments)
    try:
        complete(given.path, SETTINGS, given.device)
    except (OSError, UhatError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
