"""Seeded Clojush programs that loop for long, with their cases and limits."""

KINDS = "integer", "boolean", "char", "string", "vector_integer", "exec", "code"
ON_STACKS = (
    "pop dup swap rot flush eq stackdepth yank yankdup shove empty dup_times dup_items".split()
)
WORDS = [f"{kind}_{operation}" for kind in KINDS for operation in ON_STACKS]
WORDS += """
    integer_deepdup boolean_deepdup exec_deepdup integer_add integer_mod integer_div integer_max
    integer_inc integer_lt integer_fromboolean boolean_not boolean_and string_reverse string_rest
    string_concat string_uppercase string_length string_sort string_first string_frominteger
    string_split char_allfromstring vector_integer_pushall vector_integer_sort vector_integer_conj
    exec_if exec_when exec_k exec_s exec_while code_quote code_cons code_do* code_frominteger
    print_integer print_string output_integer1 output_string1 integer_rand
""".split()
VALUES = ["in1", "in2", "in3", "in4", "0", "1", "3", "-2", "true", "false", '"ab"', "()"]
LOOPS = [
    "exec_y ({})",
    "exec_y ({})",
    "exec_y ({})",
    "true exec_while ({} true)",
    "90 boolean_dup_times exec_do*while ({})",
    "in1 exec_do*times ({})",
    "200 exec_do*times ({})",
    "60 exec_do*count ({})",
    "in1 70 exec_do*range ({})",
    "500 in1 exec_do*range ({})",
    "150 exec_dup_times ({})",
    "1 300 integer_dup_times exec_y (integer_pop {})",
    "in3 exec_string_iterate ({})",
]


def _atoms(rng, most):
    count = rng.randint(0, most)
    return " ".join(rng.choice(VALUES if rng.random() < 0.45 else WORDS) for _ in range(count))


def _loop(rng):
    inner = _loop(rng) if rng.random() < 0.15 else ""
    return rng.choice(LOOPS).format(f"{_atoms(rng, 5)} {inner}")


def program(rng):
    return f"({_atoms(rng, 8)} {_loop(rng)} {_atoms(rng, 4)} {_loop(rng)})"


def cases(rng):
    def row():
        text = "".join(rng.choices("abB ", k=rng.randint(0, 5)))
        vector = rng.choices(range(-3, 9), k=rng.randint(0, 4))
        return [rng.choice([-1, 0, 2, 40, 45, 900]), rng.random() < 0.5, text, vector]

    return [row() for _ in range(rng.choice([1, 2, 7]))]


def options(rng):
    return {
        "dialect": "clojush",
        "seed": 1,
        "step_limit": rng.randint(270, 1500),
        "point_limit": rng.choice([12, 200, 2000]),
        "depth_limit": rng.choice([4, 120, 400, 100_000, 100_000]),
        "length_limit": rng.choice([8, 100, 5000]),
    }
