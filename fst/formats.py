"""Machine files.

- `read_machines`: all the machines in a file, by name.
- `read_machine`: one of them. `rules.far:PLURAL` or `rules.att:2` picks it.
- `read_grammar`: one machine, or the `Cascade` in an archive that `write_machine` wrote.
- `write_machine`: saves or draws; the extension picks the format.

Binary files (OpenFst, FAR, HFST) are known by their content, Heinz's format by `.fsa`, and all
else is AT&T text.
"""

import os
import re
from collections.abc import Mapping
from pathlib import Path

import pynini

from phonolearn.fst.att import format_att, parse_att, parse_symbols
from phonolearn.fst.binary import format_archive, is_binary, parse_binary
from phonolearn.fst.cascade import Cascade, Grammar
from phonolearn.fst.drawing import render, to_dot
from phonolearn.fst.errors import InputError, located, suggestion
from phonolearn.fst.files import (
    FileName,
    check_not_input,
    decode_text,
    display_name,
    read_bytes,
    read_text,
    write_file,
)
from phonolearn.fst.fsa import format_fsa, parse_fsa
from phonolearn.fst.tokens import with_generated_symbols, with_symbols

PICTURES = (".svg", ".pdf", ".png")
_STAGE = re.compile(r"stage-[0-9]{4,}-(.*)", re.DOTALL)
_THRAX_SYMBOLS = "*StringFstSymbolTable"


def split_name(path: FileName) -> tuple[FileName, str | None]:
    """The file and the machine that `FILE:NAME` names, unless a file has that whole name."""
    text = os.fspath(path)
    ends = (found.start() for found in re.finditer(":", text) if not os.path.lexists(text))
    end = next((end for end in ends if os.path.isfile(text[:end])), None)  # noqa: PTH113
    return (path, None) if end is None else (text[:end], text[end + 1 :])


def _parse_text(text: str, path: FileName, encoding: str) -> dict[str, pynini.Fst]:
    if Path(path).suffix.lower() == ".fsa":
        return {"1": parse_fsa(text)}
    table, beside = None, Path(path).with_suffix(".syms")
    if path != "-" and beside.is_file():
        with located(os.fspath(beside)):
            table = parse_symbols(read_text(beside, encoding))
    machines, line = {}, 1
    for number, part in enumerate(re.split(r"^--$", text, flags=re.MULTILINE), 1):
        machines[str(number)] = parse_att(part, table, line)
        line += part.count("\n")
    if not text.strip() and table is None:
        raise InputError("the file is empty; write the machine again")
    return machines


def read_machines(path: FileName, encoding: str = "utf-8") -> dict[str, pynini.Fst]:
    """An archive's machines under their keys; those of any other file under 1, 2, ..."""
    with located(display_name(path)):
        data = read_bytes(path)
        if is_binary(data):
            machines = parse_binary(data)
            names = machines.pop(_THRAX_SYMBOLS, pynini.Fst()).input_symbols()
            return {name: with_generated_symbols(fst, names) for name, fst in machines.items()}
        if data.startswith(b"\x1f\x8b"):
            raise InputError("this file is compressed; unpack it or, in foma, use `write att`")
        if (extension := Path(path).suffix.lower()) == ".json":
            raise InputError(
                "this is a model; make its machine with `sublex export` or `stress export`"
            )
        if extension in (".dot", *PICTURES):
            raise InputError("a picture cannot be read as a machine; give the .att or .fst file")
        if extension in (".fst", ".far", ".hfst"):
            raise InputError("this is not an OpenFst file, or it is damaged; name AT&T text .att")
        return _parse_text(decode_text(data, path, encoding), path, encoding)


def read_grammar(path: FileName, encoding: str = "utf-8") -> Grammar:
    """The machine in a file, or the cascade in an archive."""
    file, name = split_name(path)
    machines = read_machines(file, encoding)
    if name in machines:
        return machines[name]
    stages = [_STAGE.fullmatch(key) for key in machines]
    if name is None and stages and all(stages):
        return Cascade({found[1]: machines[found[0]] for found in stages if found})
    if name is None and len(machines) == 1:
        return machines.popitem()[1]
    if name is None:
        cause = f"it holds {len(machines)} machines; name one, as in {Path(file).name}:NAME"
    else:
        cause = f"it has no machine {name!r}"
    raise InputError(f"{cause}; {suggestion(name or '', machines)}", display_name(file))


def read_machine(path: FileName, encoding: str = "utf-8") -> pynini.Fst:
    """The machine in a file."""
    if isinstance(grammar := read_grammar(path, encoding), Cascade):
        first = next(iter(_named(grammar, path)))
        raise InputError(
            f"this is a cascade, not one machine; name a stage, as in {Path(path).name}:{first}",
            display_name(path),
        )
    return grammar


def _named(machines: Grammar | Mapping[str, pynini.Fst], path: FileName) -> dict[str, pynini.Fst]:
    if isinstance(machines, Cascade):
        stages = enumerate(machines.stages.items(), 1)
        return {f"stage-{number:04}-{name}": fst for number, (name, fst) in stages}
    return dict(machines) if isinstance(machines, Mapping) else {Path(path).stem: machines}


def _write_att(fst: pynini.Fst, path: FileName) -> None:
    text, symbols = format_att(fst)
    beside = Path(path).with_suffix(".syms")
    if beside.is_file() and not read_bytes(beside, guard=False).startswith(b"@0@\t0\n"):
        raise InputError(f"its table would replace your {beside.name}; write to another name")
    check_not_input(beside, symbols.encode())
    write_file(path, text)
    write_file(beside, symbols)


def write_machine(fst: Grammar | Mapping[str, pynini.Fst], path: FileName) -> None:
    """Saves or draws a machine. `X.att` gets its symbol table beside it, as `X.syms`.

    A `Cascade`, or machines by name, go in an archive: `X.far`.
    """
    with located(os.fspath(path)):
        match extension := Path(path).suffix.lower():
            case ".far":
                write_file(path, format_archive(_named(fst, path)))
            case _ if isinstance(fst, Cascade | Mapping):
                raise InputError("only an archive holds several machines; end the name in .far")
            case ".att":
                _write_att(fst, path)
            case ".fsa":
                write_file(path, format_fsa(with_symbols(fst)))
            case ".fst":
                write_file(path, pynini.Fst.write_to_string(fst))
            case ".dot":
                write_file(path, to_dot(fst, limited=False))
            case _ if extension in PICTURES:
                write_file(path, render(to_dot(fst), extension[1:]))
            case _:
                raise InputError(
                    "the name does not say which format to write; "
                    "end it in .att, .fst, .far, .fsa, .dot, .svg, .pdf or .png"
                )
