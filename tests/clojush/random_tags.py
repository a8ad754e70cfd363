"""Random programs that are rich in tags and environments, with cases for them."""

import random

import push
from push.dialects import CLOJUSH
from tests.clojush.rows import WORDS
from tests.clojush.test_running import value
from tests.export.agreement import LITERALS, random_code

KINDS = ["integer", "integer", "boolean", "float", "char", "string", "vector_integer"]
FAMILY = [name for name in WORDS if CLOJUSH.words[name].stacks & {"tag", "environment"}]
_TAGS = 0, 1, 2, 3, 5, 8, 500, 9999, 123456789012
_FREQUENT = "environment_new environment_new environment_begin environment_end return_tagspace"
_FREQUENT += " tag_exec_0 tag_exec_0 tagged_0 tagged_0 tagged_when_0 return_frominteger"


def random_cases(count, seed=0):
    draw = random.Random(seed)
    return [[value(draw, kind) for kind in KINDS] for _ in range(count)]


def random_program(seed, environments=True):
    draw = random.Random(seed)
    stacks = {"integer", "boolean", "exec", "printed", "tag", *["environment"] * environments}
    stacks |= {kind for kind in ("code", *KINDS[3:]) if draw.random() < 0.4}

    def usable(names):
        words = (CLOJUSH.words[name] for name in names)
        names = [w.spelling for w in words if w.stacks <= stacks and not w.random]
        return [n[:-1] + str(draw.choice(_TAGS)) if n.endswith("_0") else n for n in names * 3]

    others = usable(name for name in WORDS if name not in FAMILY)
    values = [text for kind in KINDS if kind in stacks for text in LITERALS[kind]]
    inputs = [f"in{n}" for n, kind in enumerate(KINDS, 1) if kind in stacks]
    outputs = [f"{verb}_{k}{n}" for verb, n in (("print", ""), ("output", 1)) for k in KINDS]
    steering = [name for name in others if name.startswith("exec_")]
    atoms = [usable(FAMILY), usable(_FREQUENT.split()), others, inputs] * 2
    atoms += [values, outputs, steering]
    code = random_code(draw, atoms, draw.randint(5, 50))
    return push.parse(f"(in1 in2 in3 in5 in6 in7 {code[1:]}", "clojush")
