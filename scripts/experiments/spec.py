"""From a spec to the cells of its grid. All of it is checked, and its data read, beforehand.

- `plan_spec`: a TOML file, a built-in spec's name, or the same keys in a dictionary.
- `plan_sweep`: a function, over a grid of its arguments.
- `built_in`: the built-in specs.
"""

import inspect
import itertools
import math
import os
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from phonolearn.fst.errors import InputError, located, suggestion
from phonolearn.fst.files import FileName, display_name, read_text
from phonolearn.learners.stress.neighborhood import LEARNERS
from phonolearn.scripts.experiments.cells import Plan, Point, Task, labels, plain
from phonolearn.scripts.experiments.datasets import SOURCES, Dataset
from phonolearn.scripts.experiments.fields import (
    MAX_CELLS,
    REQUIRED,
    Field,
    Section,
    among,
    check_size,
    is_list,
    within,
)
from phonolearn.scripts.experiments.fingerprints import Fingerprinter, cell_key
from phonolearn.scripts.experiments.kinds import (
    KINDS,
    Design,
    Kind,
    Measured,
    check_weight,
    held_out_count,
)
from phonolearn.scripts.experiments.methods import Method, check_together, settings_of

Spec = FileName | Mapping[str, Any]
FORMAT_VERSION = 1
RESERVED = ("error", "input", "version", "cell", "cells")
"""The columns that end every row of results, and the count in a table of means."""

_SINGULAR = {"sizes": "size", "seeds": "seed"}
_TITLES = {"wug-test": "Wug test", "ot-typology": "Learnability of an OT typology"}
_ANYTHING = Field(object)


def built_in() -> dict[str, Path]:
    """The built-in specs' files, by name."""
    return {path.stem: path for path in sorted(Path(__file__).with_name("data").glob("*.toml"))}


def _read(source: FileName) -> dict[str, Any]:
    name = os.fspath(source)
    if re.fullmatch(r"\w[\w-]*", name) and not os.path.isfile(name):  # noqa: PTH113
        raise InputError(f"there is no such file or built-in spec; {suggestion(name, built_in())}")
    try:
        return tomllib.loads(read_text(source))
    except InputError as error:
        error.cause = error.cause.replace(", or name its encoding with --encoding", "")
        raise
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"this is not TOML: {cause}; text needs straight quotes") from None


def _grid(axes: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    check_size(math.prod(map(len, axes.values())))
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def _labelled_grid(axes: Mapping[str, Sequence[Any]]) -> Iterator[tuple[Any, Any]]:
    """Each combination, as its values and as their labels."""
    shown = {name: labels(values) for name, values in axes.items()}
    return zip(_grid(axes), _grid(shown), strict=True)


def _options(spec: Section, design: Design) -> list[dict[str, Any]]:
    axes: dict[str, Sequence[Any]] = {}
    for key, field in design.options.items():
        if key == "seeds" and not is_list(spec.table.get(key)):
            axes["seed"] = range(spec.one(key, field._replace(check=within(1, MAX_CELLS))))
        elif key == "folds":
            axes[key] = [spec.one(key, field)]
        else:
            axes[_SINGULAR.get(key, key)] = spec.many(key, field)
    if "folds" in axes:
        axes["fold"] = range(1, axes["folds"][0] + 1)
    with spec.at(", ".join(design.options)):
        return _grid(axes)


def _free_axes(
    place: Section, function: Callable[..., Any], given: int, taken: Sequence[str]
) -> dict[str, list[Any]]:
    """The keyword arguments of a user's function, which follow `given` others."""
    axes = {key: place.many(key, _ANYTHING) for key in place.table}
    for key in filter(axes.__contains__, taken):
        with place.at(key):
            raise InputError("the results have a column of this name; rename the argument")
    with place.at():
        try:
            inspect.signature(function).bind(*[None] * given, **axes)
        except TypeError as error:
            raise InputError(f"the function cannot be called so: {error}") from None
        except ValueError:  # Some compiled functions state no signature.
            pass
    return axes


def _methods(spec: Section, source: str, taken: Sequence[str]) -> Iterator[Method]:
    known = settings_of(source)
    for label, value, place in spec.named("learners"):
        learner = place.table.get("learner", label) if isinstance(value, Mapping) else value
        settings = Section({k: v for k, v in place.table.items() if k != "learner"}, place.path)
        if callable(learner):
            axes = _free_axes(settings, learner, 1, taken)
        else:
            with place.at("learner" * ("learner" in place.table)):
                among(known)(str(learner))
            settings.only(["learner", *known[learner]])
            axes = {key: settings.many(key, field) for key, field in known[learner].items()}
        with place.at():
            methods = [Method(label, learner, *chosen) for chosen in _labelled_grid(axes)]
            for method in methods:
                check_together(method)
        yield from methods


def _datasets(spec: Section, source: str, design: Design, folder: Path) -> list[Dataset]:
    found: dict[str, Dataset] = {}
    for name, value, place in spec.named(source):
        for dataset in SOURCES[source](name, value, place, folder):
            with place.at():
                if design.needs and design.needs not in dataset.inputs:
                    raise InputError(
                        f"{name} has no {design.needs}; make it a table, [{source}.NAME], "
                        f"with the keys pairs and {design.needs}"
                    )
                if found.setdefault(dataset.name, dataset).digest != dataset.digest:
                    raise InputError(f"two datasets are named {dataset.name}; rename one")
    return list(found.values())


def _check_enough(spec: Section, dataset: Dataset, options: Mapping[str, Any]) -> None:
    if options.get("folds", 0) > dataset.size:
        with spec.at("folds"):
            raise InputError(f"{dataset.name} has only {dataset.size:,} words; use fewer folds")
    if "holdout" in options:
        left = dataset.size - held_out_count(dataset.size, options["holdout"])
        if options["size"] > left:
            with spec.at("sizes"):
                raise InputError(
                    f"{dataset.name} has {left:,} words that are not held out; give no greater size"
                )


def _check_weights(spec: Section, dataset: Dataset, methods: Sequence[Method]) -> None:
    ours = (method for method in methods if isinstance(method.learner, str))
    for weight, label in {m.settings.get("weight"): m.label for m in ours}.items():
        if weight not in (None, "auto", "none"):
            key = f"learners.{label}.weight"
            with spec.at(key), located(dataset.name), dataset.unpacked() as inputs:
                check_weight(str(weight), inputs)


def _measure(design: Design, method: Method, dataset: Dataset, options: dict[str, Any]) -> Measured:
    with dataset.unpacked() as inputs:
        return design.measure(method, inputs, **options)


def _recorded(value: Any) -> Any:
    """The spec as JSON can hold it."""
    if isinstance(value, Mapping):
        return {str(key): _recorded(item) for key, item in value.items()}
    if is_list(value):
        return list(map(_recorded, value))
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value if isinstance(value, bool) else plain(value)


def _check_placing(spec: Section, kind: Kind) -> None:
    """In TOML, a key that is written below a `[table]` belongs to that table."""
    general = {key for design in kind.values() for key in design.options} | {"learners", *kind}
    for key in filter(spec.table.__contains__, ["learners", *kind]):
        for _, _, place in spec.named(key):
            for stray in sorted(general & set(place.table)):
                if not callable(place.table.get("learner")):
                    with place.at(stray):
                        raise InputError("this key belongs above the first [table]; move it up")


def _plan(spec: Section, folder: Path, read: list[str]) -> Plan:
    if "kind" not in spec.table:
        raise InputError(f"kind: this key is missing; {suggestion('', KINDS)}")
    name = spec.one("kind", Field(str, REQUIRED, among(KINDS)))
    kind, common = KINDS[name], ("kind", "title", "version", "needs_data", "learners")
    spec.only([*common, *kind, *dict.fromkeys(k for each in kind.values() for k in each.options)])
    _check_placing(spec, kind)
    sources = [key for key in kind if key in spec.table]
    if len(sources) != 1:
        with spec.at(" and ".join(sources) or " or ".join(kind)):
            raise InputError("list the data, under exactly one key")
    design = kind[source := sources[0]]
    spec.only([*common, source, *design.options])
    spec.one("version", Field(int, FORMAT_VERSION, within(1, FORMAT_VERSION)))
    title = spec.one("title", Field(str, _TITLES.get(name, name.capitalize())))
    grid = _options(spec, design)
    spec = Section({"learners": design.learners, **spec.table})
    methods = list(_methods(spec, source, ["data", *grid[0], *RESERVED]))
    datasets = _datasets(spec, source, design, folder)
    with spec.at(source):
        check_size(len(datasets) * len(methods) * len(grid))
    for dataset, options in itertools.product(datasets, grid):
        _check_enough(spec, dataset, options)
    for dataset in datasets:
        _check_weights(spec, dataset, methods)

    given = (place.table for _, _, place in spec.named("learners"))
    settings = tuple(dict.fromkeys(key for table in given for key in table if key != "learner"))
    fingerprint, points = Fingerprinter(), []
    for dataset, method, options in itertools.product(datasets, methods, grid):
        own = [method.learner, method.settings]
        learner = list(map(fingerprint, own)) if callable(method.learner) else own
        key = cell_key(design.measure.__name__, dataset.digest, learner, options)
        chosen = {setting: method.shown.get(setting) for setting in settings}
        factors = {"data": dataset.name, "learner": method.label, **chosen, **options}
        task = Task(key, partial(_measure, design, method, dataset, options))
        points.append(Point(factors, task, dataset))
    resolved = [
        {"label": m.label, "learner": plain(m.learner), "settings": _recorded(m.settings)}
        for m in methods
    ]
    return Plan(
        name,
        title,
        points,
        {"spec": _recorded(spec.table), "learners": resolved},
        settings,
        frozenset(fingerprint.modules),
        read + [file.path for dataset in datasets for file in dataset.files],
        quick=source in ("patterns", "systems") and all(m.learner in LEARNERS for m in methods),
    )


def plan_spec(
    spec: Spec, data: FileName | None = None, changes: Mapping[str, Any] | None = None
) -> Plan:
    """The spec's files are looked for in `data`, or else beside it. `changes` replace its keys.

    >>> len(plan_spec("table-2").points)
    66
    """
    if data is not None and not Path(data).is_dir():
        raise InputError("this is not a folder; give the one that holds the data", os.fspath(data))
    if isinstance(spec, Mapping):
        return _plan(Section({**spec, **(changes or {})}), Path(data or "."), [])
    path = built_in().get(spec, spec) if isinstance(spec, str) else spec
    with located(display_name(spec)):
        table = _read(path) | dict(changes or {})
        if Section(table).one("needs_data", Field(bool, False)) and data is None:
            raise InputError("needs_data: this spec's files are elsewhere; add --data FOLDER")
        return _plan(Section(table), Path(data or Path(path).parent), [os.fspath(path)])


def _call(function: Callable[..., Any], arguments: dict[str, Any]) -> Measured:
    found = function(**arguments)
    figures = dict(found) if isinstance(found, Mapping) else {"value": found}
    for name in filter(figures.__contains__, [*arguments, *RESERVED]):
        raise InputError(f"the results already have a column {name!r}; return another name")
    return Measured(figures)


def plan_sweep(function: Callable[..., Any], grid: Mapping[str, Any], title: str) -> Plan:
    """A cell for each combination of the values that `grid` lists."""
    axes = _free_axes(Section(grid, "grid"), function, 0, RESERVED)
    fingerprint, points = Fingerprinter(), []
    with Section(grid).at("grid"):
        combinations = _labelled_grid(axes)
    for arguments, factors in combinations:
        key = cell_key(fingerprint(function), {k: fingerprint(v) for k, v in arguments.items()})
        points.append(Point(factors, Task(key, partial(_call, function, arguments))))
    record = {
        "spec": {"function": plain(function), "grid": {k: labels(v) for k, v in axes.items()}}
    }
    return Plan("sweep", title, points, record, modules=frozenset(fingerprint.modules))
