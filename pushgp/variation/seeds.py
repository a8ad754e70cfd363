"""Reading the programs and genomes that users give to a run: seeds, migrants, and those to
score.
"""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from push.dialects import dialect_named
from push.dialects.clojure import is_propeller
from push.dialects.parsing import parse
from push.errors import PushError
from push.language.opcodes import LITERAL, NAME
from push.language.program import Program
from pushgp.variation.plushy import Genome, read_genes, shows_genes


def read_seed(item: Any, dialect: str, plushy: bool) -> Program:
    """Read a program, a genome or text, and refuse one that is written in another dialect.

    Text is a row of genes if it has the gene `close`. In a Plushy run, so is any text that is not
    in parentheses. Text in parentheses is one only in Propeller, where `close` cannot be a name.
    """
    if not isinstance(item, Program | str):
        raise PushError(f"a program is text or a push.Program, not {item!r:.60}")
    if isinstance(item, Program) and item.dialect == dialect:
        return item
    text = str(item)
    is_genome = isinstance(item, Genome) or (isinstance(item, str) and _is_genes(text, plushy))
    read = read_genes if is_genome else parse
    seed = read(text, dialect)
    if _names(seed):  # another dialect's instructions would silently be names, which do nothing
        own = read(text, None)
        if _names(own) < _names(seed):
            raise PushError(
                f"{text:.100} is written in {own.dialect}, and the run's dialect is {dialect}"
            )
    return seed


def dialect_of_seeds(items: Iterable[Any]) -> str | None:
    """Give the dialect that some programs are written in, or `None` if they could be in any."""
    for item in items:
        if isinstance(item, Program | str):
            program = item if isinstance(item, Program) else _in_own_dialect(item)
            known = dialect_named(program.dialect).words.values()
            # An agent's instructions are in every dialect, so they are a sign of none.
            words = [w for w in known if not any(each.entry for each in w.variants.values())]
            if (
                program.dialect != "push1"
                or np.isin(program.nodes["op"], [w.opcode for w in words]).any()
            ):
                return program.dialect
    return None


def _in_own_dialect(text: str) -> Program:
    return read_genes(text) if _is_genes(text, plushy=False) else parse(text)


def _is_genes(text: str, plushy: bool) -> bool:
    if text.lstrip().startswith(("(", ";")):
        return shows_genes(text) and any(map(is_propeller, re.split(r"[\s()]", text)))
    return plushy or shows_genes(text)


def _names(program: Program) -> int:
    return int((program.nodes["op"] == LITERAL + NAME).sum())
