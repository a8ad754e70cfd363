"""Push text in each dialect, saved programs and saved sessions. What is read must read back."""

import contextlib
import io
import tempfile
from pathlib import Path

import push
from push.dialects import DIALECTS
from push.plumbing.files import read_text
from push.repl import session_file
from push.repl.commands import respond
from push.repl.session import Console, Session
from push.saving import program_file
from push.saving.header import read_header
from tests.fuzzing.mutation import mutate

SESSIONS = [
    [":inputs 3 2.5 true", ":limits step 99", "(1 -2.5 t x name y (quote (a (b))) code set float)"],
    [
        ":dialect push3",
        ":limits instructions INTEGER.+ in1",
        "(SQ EXEC.DEFINE (INTEGER.DUP) 2 CODE.QUOTE () NAME.QUOTE)",
    ],
    [
        r':inputs "a b" \c [1 2] []',
        ":limits number 1e6",
        r'("x\n;" \space [1.5] ["a" "]"] [true] [])',
        '(7 output_integer1 "hi" print_string code_quote nil)',
    ],
]
PROGRAMS = [
    "((1 +2 -3e2 .5) ; a comment (\n(quote (x n1 in2)) true nil integer dup)",
    "( 5 EXEC.DO*TIMES ( IN1 INTEGER.* ) FALSE NAME.QUOTE X 1.0 FLOAT./ )",
    r'(in1 "a\"\u00e9" \a \newline \u0041 [1, 2.0] ["x" ; y'
    '\n"z"] [] 1N integer_add output_char2)',
]
OPTIONS = {"step_limit": 150, "number_limit": 1e9, "push_code": False, "instructions": "in1 1..5"}
WORDS = [
    *(
        word
        for dialect in DIALECTS.values()
        for word in [*list(dialect.words)[::9], *dialect.literals]
    ),
    *(stack for dialect in DIALECTS for stack in session_file.stack_names(dialect)),
    *DIALECTS,
    *"program session bound inputs needs options printed quoting quoting_name n9 in0 in1".split(),
    *"point_limit depth_limit length_limit push_inputs output_float1 output_vector_string9".split(),
    *r'\ud800 "\udc00" \U0010ffff \, \( \; [[] [""] [\a] () <after-do> NaN Infinity'.split(),
    "\n; quoting: true\n",
    '\n; needs: {"f": "m:f"}\n',
    "\nbound integer x: 1\n",
]

_folder = tempfile.TemporaryDirectory()
FILE, COPY = Path(_folder.name, "given"), Path(_folder.name, "copy")


def answer(session, line):
    with contextlib.redirect_stdout(io.StringIO()):
        return respond(session, line, Console())


def saved_session(lines):
    session = Session.empty(seed=0)
    for line in [*lines, f":save {COPY}"]:
        session = answer(session, line)
    return COPY.read_text()


SAMPLES = [
    text.encode()
    for text in [
        *PROGRAMS,
        *(program_file.dumps(text, OPTIONS, {"columns": ["a"]}) for text in PROGRAMS),
        *map(saved_session, SESSIONS),
    ]
]


def generate(rng):
    return mutate(rng, rng.choice(SAMPLES), WORDS, SAMPLES)


def check(data):
    FILE.write_bytes(data)
    text = read_text(FILE)
    if read_header(text).kind == "session":
        check_session()
        return
    with contextlib.suppress(push.PushError):  # in a dialect that it may not be meant for
        program = push.parse(text, list(DIALECTS)[len(data) % len(DIALECTS)])
        with no_refusal():
            assert push.parse(str(program), program.dialect) == program
    saved = push.load(FILE)
    with no_refusal():
        again = program_file.loads(program_file.dumps(saved.program, saved.options))
    assert (again.program, again.program.dialect) == (saved.program, saved.program.dialect)
    saved.run([1], step_limit=0)  # the options must work; instructions have their own fuzzer


def check_session():
    session = answer(Session.empty(), f":load {FILE}")
    with no_refusal():
        answer(session, f":save {COPY}")
        assert answer(Session.empty(), f":load {COPY}").state == session.state
    answer(answer(session, ":limits"), ":inputs")


@contextlib.contextmanager
def no_refusal():
    try:
        yield
    except push.PushError as error:
        raise AssertionError(f"our own text is refused: {error}") from None
