import pytest

import push
import pushgp
from push.debugger import reference
from pushgp.variation.plushy import read_genes, translate

from ..processes import command

FUEL_COST = ":in1 :vector_integer_iterate 3 :integer_quot 2 :integer_subtract :integer_add close"
QUICK = {"population": 30, "generations": 1, "seed": 1, "workers": 1, "simplification_steps": 0}


@pytest.mark.parametrize("text", ["(:in1)", "(1 2 :integer_add)", '("a" [1] \\b :string_length)'])
def test_a_keyword_decides_the_dialect(text):
    program = push.parse(text)
    assert (program.dialect, str(program)) == ("propeller", text)


@pytest.mark.parametrize(
    ("text", "dialect", "problem"),
    [
        ("(1 2 :integer_sub)", None, "did you mean ':integer_subtract'"),
        ("(:in1 integer_add)", None, "write `:integer_add`"),
        ("(:in1 :exec_dup close)", None, "this is a genome"),
        ("(:in1 INTEGER.+)", None, "dialects are mixed"),
        ("(:in0)", None, "unknown propeller instruction"),
        ("(:in1001)", None, "at most 1,000 inputs"),
        ("(:integer_add)", "clojush", "needs the propeller dialect"),
    ],
)
def test_bad_programs_are_refused(text, dialect, problem):
    with pytest.raises(push.PushError, match=problem):
        push.parse(text, dialect)


@pytest.mark.parametrize(
    ("genes", "program"),
    [
        ("(:in1 :exec_if 1 close 2)", "(:in1 :exec_if (1) (2))"),
        ("[:exec_dup [1 2] :close close 3]", "(:exec_dup ([1 2]) 3)"),
        ('(:exec_y :gap \\) ")" close)\n', '(:exec_y (\\) ")"))'),
        ("[1 2] :in1 [3]", "([1 2] :in1 [3])"),
        ("[1 2]", "([1 2])"),
        ([":exec_s", ":gap", 1], "(:exec_s (1) () ())"),
        ("()", "()"),
    ],
)
def test_genomes_translate_as_logged(genes, program):
    assert str(translate(genes)) == program
    assert translate(str(read_genes(genes))) == translate(genes)


def test_the_outputs_of_find_pair_are_registers():
    state = push.run("(1 :output-one 2 :output-two 3 :output_integer3)")
    assert state.outputs == {"output_integer1": 1, "output_integer2": 2, "output_integer3": 3}


def test_help_finds_an_instruction_with_or_without_its_colon():
    assert reference.describe("integer_quot") == reference.describe(":integer_quot")
    assert reference.describe("integer_mod", "propeller").endswith("A zero divisor gives 1.")


def test_the_repl_tells_keywords_from_commands_and_saves_them(tmp_path):
    lines = [":inputs 4", ":in1 :in1 :integer_mult", ":save s.push", ":reset", ":load s.push"]
    (tmp_path / "typed").write_text("\n".join([*lines, ":integer_inc :in1"]))
    done = command("bash", "-c", "push < typed", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[-1].split() == ["integer:", "17", "4"]


@pytest.mark.parametrize("form", ["{}", "({})", "[{}]"])
def test_a_logged_genome_seeds_a_run(form):
    seeds = [form.format(FUEL_COST)]
    result = pushgp.evolve("fuel-cost", dialect="propeller", initial=seeds, **QUICK)
    assert result.solved and result.program == translate(FUEL_COST)


def test_a_run_has_propellers_atoms_and_limits():
    run = pushgp.Run("fuel-cost", dialect="propeller", **QUICK)
    names = {atom.rsplit(":", 1)[0] if atom[-1].isdigit() else atom for atom in run.settings.atoms}
    assert {":in1", ":vector_integer_iterate", ":exec_if", ":integer_quot"} <= names
    assert not [name for name in names if "float" in name or "string" in name]
    limits = [
        getattr(run.options, f"{name}_limit") for name in ("number", "point", "depth", "length")
    ]
    assert limits == [10**6, 100, 100, 1000]
    assert pushgp.Run("fuel-cost", dialect="propeller", point_limit=7).options.point_limit == 7


def test_the_number_limit_makes_room_for_the_answers():
    problem = pushgp.Problem([[1], [2]], [3_000_000, 6_000_000])
    assert pushgp.Run(problem, dialect="propeller").options.number_limit >= 6_000_000


def test_a_run_is_the_same_on_two_workers():
    settings = QUICK | {"dialect": "propeller", "population": 200, "generations": 3}
    one, two = (pushgp.evolve("middle-character", **settings | {"workers": n}) for n in (1, 2))
    assert (one.program, one.train_error) == (two.program, two.train_error)
