"""`report`: the report on one result, or on several."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile
from typing import cast

import pynini

from phonolearn.fst.results import ResultTable
from phonolearn.grammars.ot import OTGrammar, OTSystem, Ranking, Tableau, Typology
from phonolearn.grammars.paradigms import ParadigmModel
from phonolearn.grammars.stress import StressGrammar
from phonolearn.grammars.sublexical import SublexicalModel
from phonolearn.learners.ot import RankResult, Weights
from phonolearn.learners.stress.analysis import Analysis
from phonolearn.learners.sublexical.evaluation import Evaluation
from phonolearn.learners.sublexical.simulation import Simulation
from phonolearn.scripts.reports import machines, ot, paradigms, stress, sublexical
from phonolearn.scripts.reports.page import Report, Section

_STRESS, _SUBLEXICAL, _OT = "Stress grammar", "Sublexical model", "Optimality Theory analysis"


def _is_wug_table(result: object) -> bool:
    return isinstance(result, ResultTable) and {"base", "derivative", "rating"} < {*result.columns}


def _wug_sections(table: ResultTable, results: Sequence[object]) -> Iterator[Section]:
    """The tableaux are those of the last model before the table."""
    yield Section("Predictions", "Each word's derivatives, likeliest first.", table)
    before = list(takewhile(lambda other: other is not table, results))
    models = (other for other in before[::-1] if isinstance(other, SublexicalModel | ParadigmModel))
    if isinstance(model := next(models, None), SublexicalModel):
        yield from sublexical.tableau_sections(table, model)
    elif model:
        yield from paradigms.tableau_sections(table, model)


def _sections(result: object, results: Sequence[object]) -> tuple[str, Iterable[Section]]:
    """A title for a report that opens with this one of the results, and its sections."""
    match result:
        case Section():
            return result.heading, [result]
        case StressGrammar():
            return _STRESS, stress.grammar_sections(result)
        case Analysis():
            return _STRESS, stress.analysis_sections(result)
        case SublexicalModel():
            examples = not any(map(_is_wug_table, results))
            return _SUBLEXICAL, sublexical.model_sections(result, examples)
        case ParadigmModel():
            return "Model of paradigms", paradigms.model_sections(result)
        case ResultTable() if _is_wug_table(result):
            return "Wug test", _wug_sections(result, results)
        case Evaluation():
            return "Evaluation", sublexical.evaluation_sections(result)
        case OTSystem():
            return _OT, ot.system_sections(result)
        case OTGrammar():
            return _OT, ot.grammar_sections(result)
        case [Tableau(), *_]:
            return _OT, ot.tableau_sections(cast(list[Tableau], result))
        case Typology():
            return "Factorial typology", ot.typology_sections(result)
        case Ranking():
            return _OT, ot.ranking_sections(result)
        case RankResult():
            return _OT, ot.rank_sections(result)
        case Weights():
            return "MaxEnt grammar", ot.weight_sections(result)
        case pynini.Fst():
            return "Machine", machines.machine_sections(result)
        case _ if hasattr(result, "_repr_html_"):
            return "Results", [Section("Results", result)]
    raise TypeError(f"a report is made of results, not of a {type(result).__name__}")


def _flattened(results: Iterable[object]) -> Iterator[object]:
    for result in results:
        if isinstance(result, list | tuple):
            yield from _flattened(result)
        elif isinstance(result, Simulation):
            yield from filter(None, [result.model, result.predictions])
        elif result is not None:
            yield result


def report(*results: object, title: str = "", subtitle: str = "") -> Report:
    """A page with the sections of each result in turn. The first gives the default title.

    A result is a grammar, model, machine, table or `Section`, whatever a learner or an evaluation
    returns, or a list of these. A table from `model.wug` after its model also gets tableaux.

    >>> from phonolearn.grammars.stress import pattern
    >>> report(pattern("kwakwala"))
    <Report: Stress grammar; Machine, Matching languages, Neighborhoods>
    """
    items: list[object] = []
    for are_tableaux, run in groupby(_flattened(results), lambda each: isinstance(each, Tableau)):
        together = list(run)
        items += [together] if are_tableaux else together
    found = [_sections(item, items) for item in items]
    sections = [section for _, own in found for section in own]
    return Report(title or next((name for name, _ in found), "Results"), sections, subtitle)
