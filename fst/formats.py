"""Machine files. The extension picks the format.

- `read_machine`: `.att` (AT&T text), `.fst` (OpenFst binary) and `.fsa` (Heinz's format).
- `write_machine`: those, and the pictures `.dot`, `.svg`, `.pdf` and `.png`.
"""

from pathlib import Path

import pynini

from phonolearn.fst.att import format_att, parse_att
from phonolearn.fst.drawing import render, to_dot
from phonolearn.fst.errors import InputError, located
from phonolearn.fst.files import FileName, display_name, read_bytes, read_text, write_file
from phonolearn.fst.fsa import format_fsa, parse_fsa

_OPENFST_MAGIC = (2125659606).to_bytes(4, "little")


def _parse_binary(data: bytes) -> pynini.Fst:
    if not data.startswith(_OPENFST_MAGIC):
        raise InputError("this is not an OpenFst file; name AT&T text .att")
    try:
        fst = pynini.Fst.read_from_string(data)
    except pynini.FstIOError:
        raise InputError("this OpenFst file is damaged; write it again") from None
    if not fst.verify():
        raise InputError("this OpenFst file is damaged; write it again")
    return fst


def read_machine(path: FileName, encoding: str = "utf-8") -> pynini.Fst:
    """The machine in a file."""
    with located(display_name(path)):
        if Path(path).suffix.lower() == ".fst":
            return _parse_binary(read_bytes(path))
        if Path(path).suffix.lower() == ".fsa":
            return parse_fsa(read_text(path, encoding))
        return parse_att(read_text(path, encoding))


def write_machine(fst: pynini.Fst, path: FileName) -> None:
    """Saves or draws a machine. `X.att` gets its symbol table beside it, as `X.syms`."""
    match extension := Path(path).suffix.lower():
        case ".att":
            text, symbols = format_att(fst)
            write_file(path, text)
            write_file(Path(path).with_suffix(".syms"), symbols)
        case ".fsa":
            write_file(path, format_fsa(fst))
        case ".fst":
            write_file(path, fst.write_to_string())
        case ".dot":
            write_file(path, to_dot(fst))
        case ".svg" | ".pdf" | ".png":
            write_file(path, render(to_dot(fst), extension[1:]))
        case _:
            raise InputError(
                "the name does not say which format to write; "
                "end it in .att, .fst, .fsa, .dot, .svg, .pdf or .png",
                display_name(path),
            )
