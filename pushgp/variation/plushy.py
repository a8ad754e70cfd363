"""Plushy genomes (Pantridge, Helmuth and Spector 2020): a row of genes that spells a program.

A genome is kept as a flat list, in which an empty list stands for the gene `close`.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from push.dialects import dialect_named, vocabulary
from push.dialects.atoms import CLOSE
from push.dialects.parsing import parse
from push.language import tree
from push.language.opcodes import LIST, OPCODES
from push.language.options import split_entries
from push.language.program import Program
from push.language.random_code import write_atom
from push.language.rng import Stream
from push.native import Pointer, compiled, inline, kernel, pointer
from pushgp.core.population import Population


def translate(genes: Program | Iterable[object] | str, dialect: str | None = None) -> Program:
    """The program that genes spell: `exec_if 1 close 2` is `(exec_if (1) (2))`."""
    if not isinstance(genes, Program):
        entries = ("()" if gene.lower() == CLOSE else gene for gene in split_entries(genes))
        genes = parse(f"({' '.join(entries)})", dialect)
    return Program(Translator().program(genes.nodes), dialect_named(genes.dialect))


class Translator:
    """Turns genomes into programs, with the instructions that are known when it is made."""

    def __init__(self) -> None:
        self._blocks = np.zeros(OPCODES, np.int64)
        for opcode, word in vocabulary.WORDS.items():
            self._blocks[opcode] = word.blocks
        self._growth = 1 + int(self._blocks.max())
        self._nodes = np.empty(0, tree.NODE)

    def programs(self, genomes: Population) -> Population:
        """They share the genomes' errors, and last until the next call."""
        if (room := self._growth * int(genomes.sizes.sum()) + len(genomes.sizes)) > len(
            self._nodes
        ):
            self._nodes = np.empty(2 * room, tree.NODE)
        roots, sizes = np.empty((2, len(genomes.roots)), np.int64)
        programs = genomes._replace(nodes=self._nodes, roots=roots, sizes=sizes)
        _translate_all(self._blocks, genomes, programs)
        return programs

    def program(self, genome: tree.Nodes) -> tree.Nodes:
        return self.programs(Population.of([genome])).tree(0)


@compiled
def write_random_genome(
    stream: Stream, atoms: Pointer, count: int, out: Pointer, root: int, genes: int
) -> None:
    """Write a list of that many random genes to `out[root:]`."""
    tree.write(out, root, LIST, 1 + genes, 0)
    for at in range(root + 1, root + 1 + genes):
        write_atom(stream, atoms, count, out, at)


@kernel
def _translate_all(blocks: NDArray[np.int64], genomes: Population, programs: Population) -> None:
    genes, out, at = pointer(genomes.nodes), pointer(programs.nodes), 0
    for index in range(len(genomes.roots)):
        end = _translate(pointer(blocks), genes, genomes.roots[index], out, at)
        programs.roots[index], programs.sizes[index], at = at, end - at, end


@inline
def _translate(blocks: Pointer, genes: Pointer, genome: int, out: Pointer, root: int) -> int:
    """An open block holds how many more its instruction is owed, and the block around it."""
    inner, end = root, root + 1
    for at in range(genome, tree.end(genes, genome)):
        op = genes[at]["op"]
        if op != LIST:
            out[end] = genes[at]
            end += 1
            if blocks[op]:
                tree.write(out, end, LIST, blocks[op] - 1, inner)
                inner, end = end, end + 1
        elif inner != root and tree.size(genes, at) == 1:
            inner, end = _close(out, inner, end)
    while inner != root:
        inner, end = _close(out, inner, end)
    tree.write(out, root, LIST, end - root, 0)
    return end


@inline
def _close(out: Pointer, block: int, end: int) -> tuple[int, int]:
    """End a block, and start the next if one is owed. Returns the open block and the new end."""
    owed, outer = tree.size(out, block), out[block]["value"]
    tree.write(out, block, LIST, end - block, 0)
    if not owed:
        return outer, end
    tree.write(out, end, LIST, owed - 1, outer)
    return end, end + 1
