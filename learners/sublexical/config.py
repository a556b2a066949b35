"""`read_config`: a configuration file of the original Sublexical Learner, as our settings."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from phonolearn.fst.errors import InputError, located, remark
from phonolearn.fst.files import FileName, display_name, read_text
from phonolearn.learners.sublexical.original import OriginalFit
from phonolearn.learners.sublexical.settings import Settings

_INPUTS = ("training", "testing", "constraints", "features")
_TYPES = {bool: "true or false", float: "a number", str: "text"}


@dataclass(frozen=True)
class Config:
    """`files` has the paths of those of training, testing, constraints and features that it names.

    `outputs` are the file names for the wug tableaux and for the analysed training data.
    `read` is every file that a run reads.
    """

    files: dict[str, Path]
    outputs: tuple[str, str]
    settings: Settings
    fit: OriginalFit
    nucleus: str | None
    read: list[Path]


def _flattened(section: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in section.items():
        nested = isinstance(value, dict)
        flat |= _flattened(value, f"{prefix}{key}.") if nested else {prefix + key: value}
    return flat


def _parse(text: str) -> dict[str, Any]:
    """The original's own template has trailing commas."""
    tidy = re.sub(r'("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])', lambda match: match[1] or " ", text)
    try:
        document = json.loads(tidy, strict=False)
        return _flattened(document if isinstance(document, dict) else {})
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON ({error.msg}); correct it", line=error.lineno) from None
    except RecursionError:
        raise InputError("this is nested too deeply to be a configuration") from None


def read_config(path: FileName, encoding: str = "utf-8") -> Config:
    """Each setting is honoured, or named in a remark as having no effect."""
    with located(display_name(path)):
        given = _parse(read_text(path, encoding))

        def take(key: str, default: Any) -> Any:
            """The setting, which must be of its default's kind. The original lets it be quoted."""
            value, kind = given.pop(key, None), type(default)
            if isinstance(value, str) and kind is not str:
                value = (
                    _parse(f'{{"": {value}}}')[""]
                    if re.fullmatch(r"-?[\d.]+|true|false", value)
                    else value
                )
            value = float(value) if type(value) is int and abs(value) < 1e100 else value
            if value is not None and (
                type(value) is not kind or (kind is float and not abs(value) < 1e100)
            ):
                raise InputError(f"{key} must be {_TYPES[kind]}, not {str(value)[:40]!r}")
            if isinstance(value, str) and re.search(r"[\0-\x1f\ud800-\udfff]", value):
                raise InputError(f"{key} has a control character; write / for \\ in a path")
            return default if value is None else value

        names = {name: take(f"files.{name}", "") for name in _INPUTS}
        if not names["training"]:
            raise InputError('it names no training file; add "files": {"training": "NAME"}')
        general = take("files.output", "") if "files.testOutputFile" not in given else ""
        wugs = take("files.testOutputFile", "") or general or "wugs.tsv"
        training = take("files.trainOutputFile", "") or "analysed-training.tsv"
        settings = Settings(
            min_size=-int(-take("learner.minProductiveSize", 1.0) // 1),
            min_hypothesis=-int(-take("learner.preReductionProductivityThreshold", 1.0) // 1),
            mutations=take("learner.mutationType", "both"),
            simple_changes=False,
            **{
                name: take(f"learner.changeOrientations.{name}", "product")
                for name in ("delete", "mutate", "metathesize")
            },
            **{
                name: take(f"aligner.{name}", getattr(Settings, name))
                for name in ("insert_delete", "substitution", "metathesis", "tolerance")
            },
        )
        fit = OriginalFit(
            mu=take("maxent.defaultMu", OriginalFit.mu),
            sigma=take("maxent.defaultSigma", OriginalFit.sigma),
            positive_weights=not take("maxent.noPositiveWeights", True),
            use_proper=take("learner.useGrammarsProper", True),
            use_size=take("learner.sublexiconSelectionPriorType", "") != "uniform",
        )
        nucleus = take("learner.nucleusFeature", "") or None
    if unused := [key for key in given if key not in ("name", "description")]:
        remark(f"{display_name(path)}: without effect here: {', '.join(unused)}")
    files = {kind: Path(path).parent / name for kind, name in names.items() if name}
    read = [file for file in (Path(path), *files.values()) if file.exists()]
    return Config(files, (Path(wugs).name, Path(training).name), settings, fit, nucleus, read)
