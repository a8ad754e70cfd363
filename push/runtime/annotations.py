"""The annotations by which users' instructions take and give code, which they see as programs."""

from typing import Annotated

from push.engine.declaration import Kind
from push.language.opcodes import CODE, EXEC
from push.language.program import Program

Code = Annotated[Program, Kind(CODE, False)]
Exec = Annotated[Program, Kind(EXEC, False)]
