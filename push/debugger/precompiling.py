"""Small uses of Push that between them meet every kernel, for `push compile`."""

from collections.abc import Iterator, Sequence

from push.debugger.debugger import Debugger
from push.dialects.parsing import as_program
from push.dialects.preparing import jobs_for_dialect
from push.dialects.registry import dialect_named
from push.native.parallel import Job
from push.runtime.runner import Runner
from push.runtime.running import run, run_cases
from push.saving.portable import from_portable, to_portable


def jobs(dialects: Sequence[str]) -> Iterator[Job]:
    """List the interpreter's own kernels, and then every instruction of these dialects."""
    yield Job(_run_a_program, (dialects[0],))
    for dialect in dialects:
        yield from jobs_for_dialect(dialect)


def _run_a_program(dialect: str) -> None:
    program = as_program("(1 in1)", dialect)
    run(program, [1])
    run_cases(program, [[1], [2]], workers=1)
    Runner().skip_cycles()
    Debugger(program, [1]).step().resume()
    spelling = dialect_named(dialect)
    from_portable(*to_portable(program.nodes, spelling), spelling)
