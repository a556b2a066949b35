"""`run_simulation`: a folder of the original Sublexical Learner, run as it stands."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from phonolearn.fst.errors import InputError, located, remark
from phonolearn.fst.files import FileName, display_name, make_folder, write_file
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars.constraints import read_constraints
from phonolearn.grammars.maxent import probabilities
from phonolearn.grammars.segments import Chart, Segmented
from phonolearn.grammars.sublexical import SublexicalModel, explain
from phonolearn.grammars.sublexical.wugs import COLUMNS, read_wugs
from phonolearn.learners.sublexical.config import Config, read_config
from phonolearn.learners.sublexical.lexicon import read_lexicon
from phonolearn.learners.sublexical.original import OriginalFit, fit_original
from phonolearn.learners.sublexical.partition import Partition, discover


@dataclass(frozen=True, repr=False)
class Simulation:
    """The learned `model`, and its `predictions` for the testing words."""

    config: Config
    partition: Partition
    model: SublexicalModel
    wugs: Segmented | None

    @property
    def predictions(self) -> ResultTable:
        """What `sublex wug` prints."""
        return self.model.table(self.wugs) if self.wugs else ResultTable(COLUMNS, [])

    def tableaux(self) -> ResultTable:
        """Each sublexicon's derivative of each testing word, with its violations."""
        return explain.tableaux(self.model, self.wugs) if self.wugs else ResultTable(COLUMNS, [])

    def training(self) -> ResultTable:
        """Each training pair with its sublexicon's operation, and that candidate's probability."""
        partition, candidates = self.partition, self.partition.candidates
        harmonies = self.model.harmonies(candidates)
        shares = probabilities(harmonies, candidates.base)
        names = list(map(str, partition.operations))
        rows: list[tuple[Cell, ...]] = []
        for pair, weight, row in zip(
            partition.lexicon.typed,
            partition.lexicon.weights.tolist(),
            partition.attested.tolist(),
            strict=True,
        ):
            analysis: tuple[Cell, ...] = ("", None, None)
            if row >= 0:
                analysis = (names[candidates.operation[row]], harmonies[row], shares[row])
            rows.append((*pair, weight, *analysis))
        columns = ("base", "derivative", "weight", "operation", "harmony", "probability")
        return ResultTable(columns, rows)

    def save(self, folder: FileName) -> None:
        """Writes the two tables under the names that the config gives, and `model.json`."""
        paths = [Path(folder, name) for name in (*self.config.outputs, "model.json")]
        for path in paths:
            if paths.count(path) > 1 or (
                path.exists() and any(map(path.samefile, self.config.read))
            ):
                raise InputError(
                    "this would overwrite an input or another result; rename it", str(path)
                )
        make_folder(folder)
        write_file(paths[0], self.tableaux().tsv())
        write_file(paths[1], self.training().tsv())
        self.model.save(paths[2])

    def __repr__(self) -> str:
        return f"<Simulation: {self.model!r}>"


def run_simulation(
    path: FileName,
    *,
    use_size: bool = True,
    use_z: bool = True,
    max_sigma: float = OriginalFit.max_sigma,
    encoding: str = "utf-8",
) -> Simulation:
    """Learns and tests as the config says. The other settings are those of `OriginalFit`."""
    config = read_config(path, encoding)
    files = config.files
    lexicon = read_lexicon(files["training"], files.get("features"), encoding)
    chart = lexicon.chart
    if config.nucleus:
        with located(display_name(path)):
            chart = Chart(chart.features, chart.rows, chart.kind, chart.feature(config.nucleus))
    priors = (
        read_constraints(files["constraints"], chart, encoding) if "constraints" in files else []
    )
    partition = discover(replace(lexicon, chart=chart), config.settings)
    use_size &= config.fit.use_size
    fit = replace(config.fit, use_size=use_size, use_z=use_z, max_sigma=max_sigma)
    model = fit_original(partition, priors, fit)
    if count := np.count_nonzero(partition.owners < 0):
        remark(f"{count:,} of {len(lexicon):,} pairs are in no productive sublexicon")
    wugs = read_wugs(files["testing"], model.chart, encoding) if "testing" in files else None
    return Simulation(config, partition, model, wugs)
