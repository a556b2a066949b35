"""From data to grammars. Each learner is imported when it is first used, to keep start-up short."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from phonolearn.learners.mgl import learn_mgl
    from phonolearn.learners.paradigms import learn_paradigms
    from phonolearn.learners.stress.learn import learn_stress
    from phonolearn.learners.sublexical.learn import learn_sublexicons

_MODULES = {
    "learn_mgl": "mgl",
    "learn_paradigms": "paradigms",
    "learn_stress": "stress.learn",
    "learn_sublexicons": "sublexical.learn",
}
__all__ = ["learn_mgl", "learn_paradigms", "learn_stress", "learn_sublexicons"]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
