"""Users' types and instructions. `test_declaring.py` runs these tests."""

import gc
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest

import push
import pushgp
from push.repl import session_file
from push.repl.session import Session
from pushgp.studies.folders import storing

pytestmark = pytest.mark.filterwarnings("error")  # Failing to compile gives a warning.


@push.datatype
class Point(NamedTuple):
    x: float
    y: float


@push.datatype
class Cell(NamedTuple):
    row: int
    height: float
    is_open: bool


@push.datatype
@dataclass
class Matrix:
    values: np.ndarray


@push.datatype
class Bag:
    def __init__(self, items):
        self.items = items


push.datatype(Fraction, write=str, read=Fraction)


@push.instruction
def make_point(x: float, y: float) -> Point:
    return Point(x, y)


@push.instruction
def point_scale(p: Point, k: float) -> Point:
    return p if k == 1 else Point(p.x * k, p.y * k)


@push.instruction(when=lambda cell: cell.is_open)
def cell_climb(cell: Cell) -> tuple[Cell, int]:
    return Cell(cell.row * cell.row, 1, cell.row < 3), cell.row


@push.instruction
def matrix_square(m: Matrix) -> Matrix:
    m.values @= m.values
    return m


@push.instruction
def bag_add(bag: Bag, n: int) -> Bag:
    return Bag([*bag.items[-500:], 100 // n])


def stacks(program, inputs=(), **options):
    state = push.run(program, inputs, dialect="clojush", **options)
    return {name: items for name, items in state.stacks.items() if items}


def test_a_record_has_a_stack_with_the_usual_instructions():
    assert stacks("(1.0 2.0 make_point point_dup)") == {"point": [Point(1.0, 2.0)] * 2}
    assert type(stacks("(1.0 2.0 make_point)")["point"][0]) is Point
    found = stacks("(point<1,1> point<2,2> point<3,3> point_rot 2 point_yankdup point_stackdepth)")
    assert found == {"point": [(2, 2), (3, 3), (1, 1), (2, 2)], "integer": [4]}
    equal = "(point<1,2> 1.0 2.0 make_point point_eq point<1,2> point<1,3> point_eq)"
    assert stacks(equal) == {"boolean": [True, False]}
    assert push.parse("(point<1,2>)").dialect == "clojush"


def test_fields_obey_the_number_limit():
    state = push.run("(in1 cell_climb)", [Cell(2**40, 0.5, True)])
    assert state.stacks["cell"] == [Cell(10**12, 1.0, False)]
    assert state.limits_hit == {"number"}
    assert stacks("(cell<2,0.5,true> cell_climb cell_climb cell_climb)")["integer"] == [2, 4]
    huge = stacks("(point<1e300,1> 1e300 point_scale)", arithmetic="plain")
    assert huge == {"point": [Point(1e300, 1)], "float": [1e300]}


def test_results_do_not_depend_on_grouping():
    program = "(in1 in2 exec_if (point_dup 2.0 point_scale) (in3 point_scale) output_point1)"
    rows = [[Point(n, -n), n % 3 == 0, n / 4] for n in range(150)]
    wanted = [Point(n * k, -n * k) for n in range(150) for k in [n / 4 if n % 3 else 2]]
    assert list(push.run_cases(program, rows, "point")[0]) == wanted
    assert list(push.run_cases(program, rows, "output_point1")[0]) == wanted
    assert push.run_cases("(in1 point_pop)", rows, "point").mask.all()


def test_a_loop_that_changes_only_a_users_stack_is_not_skipped():
    loop = "(point<1,1> point<2,2> point<3,3> exec_y point_rot)"
    for limit in (3_000_000, 3_000_004, 3_000_008):
        points = [Point(n, n) for n in (1, 2, 3)]
        short = stacks(loop, step_limit=limit % 9 + 90)["point"]
        assert stacks(loop, step_limit=limit)["point"] == short
        assert sorted(short) == points


def test_an_instruction_cannot_change_a_value_that_others_hold():
    given = Matrix(np.array([[1, 1], [0, 1]]))
    found = stacks("(in1 matrix_dup matrix_square)", [given])["matrix"]
    assert [each.values[0, 1] for each in (given, *found)] == [1, 1, 2]
    assert stacks("(in1 matrix_dup matrix_square matrix_eq in1 in1 matrix_eq)", [given]) == {
        "boolean": [False, True]
    }


def test_values_survive_collection_and_are_freed():
    def count_bags():
        gc.collect()
        return sum(type(each) is Bag for each in gc.get_objects())

    before = count_bags()
    loop = "(point<1,2> in1 bag_dup 4000 exec_do*times (1 bag_add))"
    found = stacks(loop, [Bag(["x" * 20_000] * 2)], step_limit=10**6)
    assert found["point"] == [Point(1, 2)]
    assert [len(bag.items) for bag in found["bag"]] == [2, 501]
    assert count_bags() == before + 2
    del found
    assert count_bags() == before


def test_an_exception_names_the_instruction_the_case_and_the_step():
    rows = [[Bag([]), n - 70] for n in range(100)]
    with pytest.raises(push.InstructionError, match=r"bag_add.*ZeroDiv.*step 4, on case 70"):
        push.run_cases("(in1 in2 bag_add)", rows, "bag")


@pytest.mark.parametrize(
    "value",
    [
        Point(1.5, -2e-30),
        Cell(-3, 1.0, True),
        Fraction(-1, 3),
        Matrix(np.eye(2, 3, dtype=np.float32)),
        Bag([None, "a b..<'\">,;(", (1, 2.5), {"k": Point(1, 2)}]),
    ],
)
def test_values_are_written_as_text_that_reads_back(value, tmp_path):
    state = push.run("(in1)", [value], dialect="clojush")
    session_file.save(tmp_path / "s.push", replace(Session.empty(), state=state))
    text = (tmp_path / "s.push").read_text()
    name = type(value).__name__.lower()
    assert f'"type {name}": "{__name__}:' in text
    again = session_file.loads(text).stacks[name][0]
    stored = storing.loads(storing.dumps([value]), "a test")[0]
    same = f"(in1 in2 {name}_eq in1 in3 {name}_eq)"
    assert stacks(same, [value, again, stored]) == {"boolean": [True, True]}
    literal = text.splitlines()[-1].partition(": ")[2]
    assert str(push.parse(literal)) == literal
    assert literal[:20] in str(state)


@pytest.mark.parametrize("text", ["point<1>", "point<1,2", "point<1,2>>", "point<1,nan>", "bag<1>"])
def test_a_faulty_literal_is_refused(text):
    with pytest.raises(push.ParseError):
        push.parse(text)


def test_bad_declarations_and_values_are_refused():
    with pytest.raises(push.PushError, match="already has a meaning"):
        push.datatype(type("Integer", (), {}))
    with pytest.raises(push.PushError, match="whose field `y` is not FLOAT"):
        push.run("(in1)", [Point(1.0, "a")], dialect="clojush")
    with pytest.raises(push.PushError, match="which push3 lacks"):
        push.run("(IN1)", [Point(1.0, 2.0)], dialect="push3")
    for hint in (complex, list[Point], "Missing"):

        def wrong(a: int, b: hint) -> int:
            return a

        with pytest.raises(push.PushError, match="parameter `b`"):
            push.instruction(wrong)


def test_the_debugger_shows_a_users_stack():
    steps = list(push.Debugger("(1.0 2.0 make_point point_swap)").trace())
    assert "point<1.0,2.0>" in str(steps[3])
    assert "POINT" in str(steps[4])
    assert "point" in push.to_html("(1.0 2.0 make_point)")


def test_only_programs_without_users_types_are_exported():
    for program in ("(1.0 2.0 make_point)", "(point<1,2>)", "(point_stackdepth)"):
        with pytest.raises(push.PushError, match="uses the type point"):
            push.to_python(program)
    for exact in (False, True):
        names = {}
        exec(push.to_python("(in1 integer_inc)", ["integer"], exact=exact), names)
        assert names["program"](2) == 3


def test_errors_of_users_types():
    def errors(program, problem):
        return np.asarray(pushgp.score([program], problem))[0].tolist()

    inputs, outputs = [Point(1, 2), Point(0, 0)], [Point(2, 4), Point(0, 0)]
    assert errors("(in1)", pushgp.Problem(inputs, outputs)) == [3, 0]
    assert errors("(in1)", pushgp.Problem(inputs, outputs, "zero-one")) == [1, 0]
    held_out = {"test_inputs": inputs, "test_outputs": outputs}
    own = pushgp.Problem(inputs, outputs, lambda a, b: abs(a.y - b.y), **held_out)
    assert errors("(in1)", own) == [2, 0]
    matrices = [Matrix(np.eye(2)), Matrix(np.ones((2, 2)))]
    assert errors("(in1 matrix_square)", pushgp.Problem(matrices, matrices)) == [0, 1]


@push.instruction
def total(v: list[int]) -> int:
    return sum(v)


@push.instruction
def squares(v: list[int]) -> float:
    return sum([item * item for item in v]) / 2**62


@push.instruction
def joined(a: list[int], b: list[int]) -> list[int]:
    return a + b


@push.instruction
def backwards(v: list[float]) -> list[float]:
    return v[::-1]


@push.instruction
def same_and_first(a: list[int], b: list[int]) -> tuple[bool, int]:
    return a == b, a[0] if a else -1


@push.instruction(when=lambda text, c: len(text) > 0)
def pieces(text: str, c: push.Char) -> tuple[list[str], str, push.Char]:
    return text.split(c), text.upper() + c, text[-1]


@push.instruction
def flags(words: list[str], keep: list[bool]) -> list[bool]:
    return [len(word) > 1 and keep[at] for at, word in enumerate(words)]


@pytest.mark.parametrize(
    ("instruction", "outputs", "rows"),
    [
        (total, ["integer"], [[[1, 2, 3]], [[2**62, 2**62, -(2**62), -(2**62), 5]]]),
        (squares, ["float"], [[[2**31 - 1] * 8], [[2**30]]]),
        (joined, ["vector_integer"], [[[1, 2], [3, 4]], [[5], [6, 7]]]),
        (backwards, ["vector_float"], [[[1.5, 2.0]], [[3.0]]]),
        (same_and_first, ["boolean", "integer"], [[[1, 2], [1, 2]], [[], [2]]]),
        (
            pieces,
            ["vector_string", "string", "char"],
            [[t, push.Char(",")] for t in ("a,é", "𝄞,ж")],
        ),
        (flags, ["vector_boolean"], [[["ab", "c", "de"], [True, True, False]]]),
    ],
)
def test_compiled_instructions_on_sequences_give_pythons_results(instruction, outputs, rows):
    program = f"({' '.join(f'in{n + 1}' for n in range(len(rows[0])))} {instruction.name})"
    for index, output in enumerate(outputs):
        wanted = [instruction(*row) for row in rows]
        wanted = [each[index] for each in wanted] if len(outputs) > 1 else wanted
        assert push.run_cases(program, rows, output, dialect="clojush")[0].tolist() == wanted


def test_compiled_instructions_on_sequences_are_checked():
    state = push.run("([1 2] [3 4] joined)", length_limit=3)
    assert (state.stacks["vector_integer"], state.limits_hit) == ([[1, 2], [3, 4]], {"length"})
    with pytest.raises(push.InstructionError, match="IndexError"):
        push.run('(["ab" "cd"] [true] flags)')


@push.instruction
def if_even(n: int, otherwise: push.Exec, then: push.Exec) -> push.Exec:
    return otherwise if n % 2 else then


@push.instruction
def repeated(code: push.Code, n: int) -> tuple[push.Exec, int]:
    return f"({f' {code}' * n})", code.size


def test_instructions_take_and_give_code():
    rows = [[n] for n in range(70)]
    for dialect in ("push3", "clojush"):
        found = push.run_cases("(in1 if_even (10) 20)", rows, dialect=dialect)[0]
        assert found.tolist() == [10, 20] * 35
    program = "(in1 code_frominteger 2 repeated integer_add integer_add)"
    assert push.run_cases(program, rows)[0].tolist() == [2 * n + 1 for n in range(70)]
    assert push.run("(code_quote 1 500 repeated)", point_limit=100).limits_hit == {"points"}


seen = []


@push.instruction(python=True)
def note(n: int) -> None:
    seen.append(n)


@push.instruction
def discard(a: int, b: int) -> None:
    pass


def test_an_instruction_without_a_result_runs_for_each_case():
    assert push.run_cases("(1 2 3 discard 7 note)", [[0], [1], [2]]).tolist() == [[1, 1, 1]]
    assert seen == [7, 7, 7]


def jitter(a: push.Random, x: float, b: push.Random) -> float:
    return x + a - b


push.instruction(jitter)
push.instruction(jitter, name="slow_jitter", python=True)


@push.instruction
def normal(rng: np.random.Generator) -> float:
    return rng.normal()


def test_draws_follow_the_seed_the_case_and_the_step():
    def draws(program, seed):
        rows = [[n % 2 == 0] for n in range(400)]
        return push.run_cases(program, rows, "float", dialect="clojush", seed=seed)[0].data

    first = draws("(1 in1 boolean_pop 5.0 jitter)", 1)
    assert len(set(first)) == 400
    assert 4 < first.min() < 4.3 < 5.7 < first.max() < 6
    assert (first == draws("(1 in1 exec_if 5.0 5.0 jitter)", 1)).all()
    assert (draws("(0.0 jitter)", 1) == draws("(0.0 slow_jitter)", 1)).all()
    assert (draws("(0.0 jitter)", 1) != draws("(0.0 jitter)", 2)).all()
    assert (draws("(normal)", 3) == draws("(normal)", 3)).all()
    assert 0.8 < draws("(normal)", 3).std() < 1.2


def a_point(rng):
    return Point(*rng.integers(0, 3, 2).tolist())


def test_constants_come_from_a_function_of_the_generator():
    def first_programs(seed):
        problem = pushgp.Problem([[0]], [Point(2, 1)])
        atoms = [a_point, lambda rng: rng.normal(100), lambda rng: bool(rng.integers(2))]
        run = pushgp.Run(problem, atoms=atoms, population=50, seed=seed, generations=1)
        next(iter(run))
        return " ".join(map(str, run.population.programs)).replace("(", " ").replace(")", " ")

    atoms = set(first_programs(1).split())
    points = {f"point<{x}.0,{y}.0>" for x in range(3) for y in range(3)}
    assert {*points, "true", "false"} < atoms
    floats = [*map(float, atoms - points - {"true", "false"})]
    assert len(floats) > 100
    assert 99.7 < np.mean(floats) < 100.3
    assert first_programs(1) == first_programs(1)
    assert atoms & set(first_programs(2).split()) == {*points, "true", "false"}
    with pytest.raises(push.PushError, match="raised ZeroDivisionError"):
        pushgp.evolve(pushgp.Problem([[0]], [1]), extra_atoms=[lambda rng: 1 / 0])


def test_an_environment_restores_a_users_stack():
    program = "(point<1,1> in1 environment_new (point_pop bag_pop point<2,2>))"
    found = stacks(program, [Bag([5])])
    assert (found["point"], found["bag"][0].items) == ([Point(1, 1)], [5])


def test_a_type_can_be_declared_again():
    for _ in range(2):

        @push.datatype
        class UnitVector(NamedTuple):
            x: float

        @push.instruction
        def flip(v: UnitVector) -> UnitVector:
            return v if v.x == 0 else UnitVector(-v.x)

        [found] = stacks("(unit_vector<1> flip)")["unit_vector"]
        assert (type(found), found.x) == (UnitVector, -1)


def test_numpys_own_class_can_be_a_type():
    push.datatype(np.ndarray, name="grid")

    @push.instruction
    def grid_sums(grid: np.ndarray) -> list[float]:
        return grid.sum(axis=0)

    found = stacks("(in1 grid_dup grid_sums in2)", [np.ones((3, 2)), np.arange(2)])
    assert (found["vector_float"], found["vector_integer"]) == ([[3.0, 3.0]], [[0, 1]])
    assert found["grid"][0].shape == (3, 2)
    problem = pushgp.Problem([np.eye(2), np.eye(3)], [np.eye(2), np.ones((3, 3))])
    assert np.asarray(pushgp.score(["(in1)"], problem))[0].tolist() == [0, 1]
    assert push.run_cases("(in1)", np.eye(2, dtype=int)).tolist() == [[1, 0]]
