"""Reading and writing files safely. `-` is standard input.

- `read_bytes`, `read_text`, `decode_text`: a file's content, or an `InputError`.
- `write_file`: replaces a file all at once, or not at all; `make_folder`: a place for files.
- `guarding_inputs`, `check_not_input`: while a command runs, no file that it read is changed.
- `write_document`, `read_document`: JSON that carries its kind and format version.
"""

import json
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from phonolearn.fst.errors import InputError, located

FileName = str | os.PathLike[str]
_inputs: ContextVar[set[Path] | None] = ContextVar("inputs", default=None)


def display_name(path: FileName) -> str:
    """What messages call the file."""
    return "standard input" if path == "-" else os.fspath(path)


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """Inside, `write_file` changes no file that has been read, even one that another file named."""
    token = _inputs.set(set())
    try:
        yield
    finally:
        _inputs.reset(token)


def check_not_input(path: FileName, content: bytes) -> None:
    """Raises `InputError` if this content would change a guarded input."""
    read = filter(os.path.isfile, _inputs.get() or ())
    is_input = os.path.isfile(path) and any(file.samefile(path) for file in read)  # noqa: PTH113
    if is_input and read_bytes(path) != content:
        raise InputError("this is also an input; write to another name", os.fspath(path))


def read_bytes(path: FileName, guard: bool = True) -> bytes:
    """The file's bytes. Without `guard`, the file does not count as an input."""
    if guard and path != "-" and (read := _inputs.get()) is not None:
        read.add(Path(path))
    try:
        return sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise InputError(
            f"cannot read it ({error.strerror}); check the path", display_name(path)
        ) from None


def read_text(path: FileName, encoding: str = "utf-8") -> str:
    """The file's text, with every line ending as LF. A byte-order mark overrides `encoding`."""
    return decode_text(read_bytes(path), path, encoding)


def decode_text(data: bytes, path: FileName, encoding: str = "utf-8") -> str:
    """What `read_text` gives, for a file whose bytes are already read."""
    import webencodings

    try:
        text: str = webencodings.decode(data, encoding, "strict")[0]
    except LookupError:
        raise InputError(
            f"unknown encoding {encoding!r}; use a name such as utf-8, windows-1252 or macintosh"
        ) from None
    except UnicodeDecodeError as error:
        raise InputError(
            f"this is not {encoding} text; save it as UTF-8, or name its encoding with --encoding",
            display_name(path),
            len(error.object[: error.start + 1].splitlines()),
        ) from None
    if "\0" in text:
        raise InputError(
            "this is not text; save it as UTF-8, or name its encoding with --encoding",
            display_name(path),
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_file(path: FileName, content: str | bytes) -> None:
    """Writes beside the file and then renames, so that a failure leaves any old file whole."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(path).resolve()
    draft = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        check_not_input(path, data)
        if Path(path).exists() and not Path(path).is_file():  # A device or pipe has no draft.
            Path(path).write_bytes(data)
            return
        try:
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot write it ({error.strerror}); check the path", os.fspath(path)
        ) from None


def make_folder(path: FileName) -> None:
    """Makes the folder, and any above it, unless it is there."""
    try:
        Path(path).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot make this folder ({error.strerror}); check the path", os.fspath(path)
        ) from None


def write_document(path: FileName, kind: str, version: int, body: Mapping[str, Any]) -> None:
    """Saves `body` as JSON, under its kind and format version."""
    document = {"format": f"phonolearn-{kind}", "version": version, **body}
    write_file(path, json.dumps(document, ensure_ascii=False, indent=1, allow_nan=False) + "\n")


@contextmanager
def read_document(
    path: FileName, versions: Mapping[str, int], guard: bool = True
) -> Iterator[dict[str, Any]]:
    """Opens a saved document; `versions` gives the newest version of each acceptable kind.

    Take the document apart inside the `with` block: a missing or ill-typed field there is
    reported as damage to the file.
    """
    wanted = f"a saved {next(iter(versions))} model"
    with located(display_name(path)):
        try:
            document = json.loads(decode_text(read_bytes(path, guard), path))
        except (json.JSONDecodeError, RecursionError):
            raise InputError(f"this is not {wanted}: its JSON is broken or cut short") from None
        label = document.get("format") if isinstance(document, dict) else None
        kind = str(label).removeprefix("phonolearn-")
        if kind not in versions:
            raise InputError(f"this is not {wanted}; give a file that `learn -o` wrote")
        if document.get("version") not in range(1, versions[kind] + 1):
            raise InputError(
                f"format version {document.get('version')} is unknown here; upgrade phonolearn"
            )
        try:
            yield document
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise InputError(f"the model is damaged ({error!r}); learn it again") from None
