"""All that we use of Numba beyond its documented ways to extend it.

Numba optimises every function twice and makes machine code for it, even if it is only ever
inlined. We take just its translation to LLVM's language, and leave the rest to `linking`.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import BuiltinFunctionType, CodeType, FunctionType
from typing import Any

import llvmlite.binding as llvm
from numba import _dynfunc, types
from numba.core import (
    analysis,
    bytecode,
    cgutils,
    compiler,
    errors,
    funcdesc,
    ir,
    lowering,
    serialize,
)
from numba.core import typed_passes as typed
from numba.core import untyped_passes as untyped
from numba.core.caching import NullCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.environment import Environment, lookup_environment
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.runtime import rtsys
from numba.core.targetconfig import ConfigStack
from numba.core.typing import templates
from numba.extending import intrinsic

Dispatcher = CPUDispatcher
Types = tuple[Any, ...]

compiler_lock = global_compiler_lock
serialise = serialize.dumps
deserialise = serialize.loads

_OUR_PACKAGES = ("push", "pushgp", "cgp")
_NEED_EVERY_PASS = {"isinstance", "hasattr", "literal_unroll", "literally", "objmode"}


def is_ours(function: Any) -> bool:
    """Tell whether this project, and not a user, wrote the function."""
    return (function.__module__ or "").partition(".")[0] in _OUR_PACKAGES


def definition_of(value: Any) -> Any:
    """Return the Python function behind an intrinsic or a memoised function, or else None."""
    if hasattr(value, "cache_info"):
        return value.__wrapped__
    return getattr(value, "_defn", None)


def may_hold_code(dispatcher: Any) -> bool:
    """Tell whether Numba has compiled the function already, or may load it from its own cache."""
    return bool(dispatcher.overloads) or not isinstance(dispatcher._cache, NullCache)


def outside_overloads(skipped: Sequence[Any]) -> list[Any]:
    """List what others have given to `numba.extending`, unless one is among `skipped`."""
    registry = templates.builtin_registry
    given = [
        template._overload_func
        for template in (*registry.functions, *registry.attributes)
        if hasattr(template, "_overload_func")
    ]
    found = []
    for function in given:
        home = (function.__module__ or "").partition(".")[0]
        if home not in ("numba", *_OUR_PACKAGES):
            found.append(function)
    return [] if any(function in skipped for function in found) else found


# Translating


@dataclass(eq=False)
class Unit:
    """A function in LLVM's language, for certain types of argument, with all that it calls."""

    symbol: str
    arguments: Types
    result: Any
    bitcode: bytes
    needs_set_up: bool = False  # It relies on this process's state, so it cannot be stored.
    portable: bool = True  # Nor does it refer to an object of this process.

    _reload_init = frozenset[Any]()  # This and the next two let Numba link it like a library.

    def _ensure_finalized(self) -> None:
        pass

    def _get_module_for_linking(self) -> Any:
        return llvm.parse_bitcode(self.bitcode)

    def descriptor(self) -> Any:
        """Describe the function as Numba does, so that Numba can call it."""
        names = tuple(f"argument{index}" for index in range(len(self.arguments)))
        return funcdesc.FunctionDescriptor(
            *(True, __name__, self.symbol, self.symbol, "", None, self.result, None, names, ()),
            mangler=lambda *_, **__: self.symbol,
            argtypes=self.arguments,
            env_name=f"environment.{self.symbol}",
        )


@dataclass
class Translation:
    """What Numba makes of one function. It takes the place of Numba's code library."""

    module: Any = None
    result: Any = None
    units: list[Unit] = field(default_factory=list)  # It calls these functions of ours.
    libraries: list[Any] = field(default_factory=list)  # It calls these, which Numba compiled.
    _counts: bool = False  # It counts references or allocates, and so calls Numba's runtime.

    def create_ir_module(self, name: str) -> Any:
        return cpu_target.target_context.create_module(name)

    def add_ir_module(self, module: Any) -> None:
        self._counts |= any(name.startswith(("NRT_", "nrt_")) for name in module.globals)
        parsed = llvm.parse_assembly(cgutils.normalize_ir_text(str(module)))
        if self.module is None:
            self.module = parsed
        else:
            self.module.link_in(parsed)

    def add_linking_library(self, library: Any) -> None:
        known = self.units if isinstance(library, Unit) else self.libraries
        if library not in known:
            known.append(library)

    @property
    def codegen(self) -> None:
        """Numba asks for this only to call a function that it is still compiling."""
        raise errors.TypingError("functions that call each other in a circle need `numba.njit`")

    def library_modules(self) -> list[Any]:
        """Return copies of the code that this function calls and that Numba compiled."""
        needed = [each for each in self.libraries if self._counts or each is not rtsys.library]
        return [library._get_module_for_linking().clone() for library in needed]

    @property
    def needs_set_up(self) -> bool:
        """Whether it calls code that relies on this process, such as Numba's threads."""
        inherited = any(unit.needs_set_up for unit in self.units)
        return inherited or any(library._reload_init for library in self.libraries)


def translate(dispatcher: Any, arguments: Types, symbol: str) -> Translation:
    """Translate a function for these types of argument, and name the result `symbol`."""
    function = dispatcher.py_func
    flags = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, dispatcher.targetoptions)
    contexts = cpu_target.typing_context, cpu_target.target_context
    state = compiler.CompilerBase(*contexts, None, arguments, None, flags, {}).state
    state.func_id = bytecode.FunctionIdentity.from_function(function)
    state.bc = bytecode.ByteCode(state.func_id)
    state.lifted = ()
    state.operators = dispatcher.operators
    with dispatcher._compiling_counter, ConfigStack().enter(flags.copy()):
        if _is_plain(function) and not dispatcher.operators:
            state.typingctx = _remembering
            state.targetctx = state.targetctx.subtarget(typing_context=_remembering)
            for step in _PLAIN_PASSES:
                step.run_pass(state)
        else:
            passes = compiler.DefaultPassBuilder.define_untyped_pipeline(state)
            passes.add_pass_after(_ReplaceOperators, untyped.IRProcessing)
            passes.finalize()
            passes.run(state)
            compiler.DefaultPassBuilder.define_typed_pipeline(state).run(state)
            typed.NoPythonSupportedFeatureValidation().run_pass(state)
        if flags.nrt:  # This marks where each reference is released.
            typed.IRLegalization().run_pass(state)
        return _lower(state, symbol)


def _is_plain(function: FunctionType) -> bool:
    """Tell whether a function is ours and has no inner function, so that few passes will do."""
    code = function.__code__
    inner = any(isinstance(constant, CodeType) for constant in code.co_consts)
    return is_ours(function) and not inner and _NEED_EVERY_PASS.isdisjoint(code.co_names)


def _lower(state: Any, symbol: str) -> Translation:
    context = state.targetctx
    described = funcdesc.PythonFunctionDescriptor.from_specialized_function(
        *(state.func_ir, state.typemap, state.return_type, state.calltypes),
        mangler=context.mangler,
        inline=state.flags.forceinline,
        noalias=False,
        abi_tags=[state.flags.get_mangle_string()],
    )
    translation = Translation(result=state.return_type)
    with context.push_code_library(translation):
        lowering.Lower(context, translation, described, state.func_ir, state.metadata).lower()
    translation.module.get_function(described.mangled_name).name = symbol
    return translation


def _in_place(name: str) -> Any:
    """Make an intrinsic of the one that Numba's `min` or `max` calls."""

    @intrinsic
    def extreme(typing: Any, *given: Any) -> Any:
        whole = types.StarArgTuple.from_types([*map(types.unliteral, given)])
        is_tuple = len(given) == 1
        definition = getattr(sys.modules["numba.cpython.builtins"], name)._defn
        inner, emit = definition(typing, whole[0] if is_tuple else whole)

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            members = builder.extract_value(values[0], 0) if is_tuple else values[0]
            return emit(context, builder, inner, [members])

        return inner.return_type(whole), generate

    return extreme


@intrinsic
def _int(typing: Any, number: Any) -> Any:
    return sys.modules["numba.cpython.builtins"].cast_int._defn(typing, types.unliteral(number))


class _ReplaceBuiltins:
    """Emit `min`, `max` and `int` in place. Numba compiles each apart, for each type."""

    _replacements = ((min, _in_place("min_vararg")), (max, _in_place("max_vararg")), (int, _int))

    def run_pass(self, state: Any) -> None:
        for block in state.func_ir.blocks.values():
            for statement in block.find_insts(ir.Assign):
                for builtin, replacement in self._replacements:
                    if isinstance(statement.value, ir.Global) and statement.value.value is builtin:
                        statement.value.value = replacement


class _PruneBranches:
    """Drop the branches that constants and the arguments' types rule out."""

    def run_pass(self, state: Any) -> None:
        if len(state.func_ir.blocks) > 1:
            analysis.dead_branch_prune(state.func_ir, state.args)


class _RememberingOperator(types.Function):
    """The type of an operator, which tries its many forms once for each list of simple types."""

    @cached_property
    def _signatures(self) -> dict[Any, Any]:
        return {}

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        if kws or not all(isinstance(kind, _SIMPLE_TYPES) for kind in args):
            return super().get_call_type(cpu_target.typing_context, args, kws)
        key = tuple(args)
        if key not in self._signatures:
            self._signatures[key] = super().get_call_type(cpu_target.typing_context, args, kws)
        return self._signatures[key]


class _RememberingContext:
    """Numba's typing context, which here works out the type of `a + b` and the like only once."""

    def __init__(self) -> None:
        self._signatures: dict[Any, Any] = {}
        self._operators: dict[Any, Any] = {}

    def resolve_value_type(self, value: Any) -> Any:
        resolve = cpu_target.typing_context.resolve_value_type
        if not isinstance(value, BuiltinFunctionType) or value.__module__ != "_operator":
            return resolve(value)
        if value not in self._operators:
            self._operators[value] = _RememberingOperator(resolve(value).templates)
        return self._operators[value]

    def __getattr__(self, name: str) -> Any:
        return getattr(cpu_target.typing_context, name)

    def resolve_function_type(self, function: Any, args: Any, kws: Any) -> Any:
        resolve = cpu_target.typing_context.resolve_function_type
        if kws or not all(isinstance(kind, _SIMPLE_TYPES) for kind in args):
            return resolve(function, args, kws)
        key = function, *args
        if key not in self._signatures:
            self._signatures[key] = resolve(function, args, kws)
        return self._signatures[key]


_SIMPLE_TYPES = types.Number, types.Boolean, types.CPointer, types.Record
_remembering = _RememberingContext()

_PLAIN_PASSES = [
    untyped.TranslateByteCode(),
    untyped.FixupArgs(),
    untyped.IRProcessing(),
    untyped.RewriteSemanticConstants(),
    _PruneBranches(),
    untyped.GenericRewrites(),
    untyped.ReconstructSSA(),
    _ReplaceBuiltins(),
    typed.NopythonTypeInference(),
    typed.PreLowerStripPhis(),
    typed.InlineOverloads(),
]


class Compilable(CPUDispatcher):
    """A function that compiled code can call. A subclass says where its code comes from."""

    operators: Mapping[Any, Any] = {}  # It calls these functions in place of these operators.

    def unit(self, arguments: Types) -> Unit:
        """Return the function's code for these types of argument."""
        raise NotImplementedError

    def entry_point(self, arguments: Types) -> Callable[..., Any]:
        """Return what Python calls for these types of argument."""
        raise NotImplementedError

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Numba would otherwise compile the function again for each constant passed to it.
        python, folded = self.fold_argument_types([*map(types.unliteral, args)], kws)
        unit = self.unit(tuple(folded))
        if unit not in self.targetctx._defns:
            self.targetctx.insert_user_function(unit, unit.descriptor(), [unit])
        signature = unit.result(*unit.arguments)
        template = templates.make_concrete_template(self.__name__, self.__name__, [signature])
        return template, python, folded, {}

    def get_overload(self, sig: Any) -> Any:
        return self.unit(tuple(sig))

    def compile(self, sig: Any) -> Any:
        entry_point = self.entry_point(tuple(sig))
        codes = tuple(kind._code for kind in sig)
        with compiler_lock:
            # A signature that is there twice is ambiguous, so every call would come here again.
            known = self.__dict__.setdefault("_inserted", set())
            if codes not in known:
                known.add(codes)
                self._insert(list(codes), entry_point, False)
        return entry_point


def emit_call(context: Any, builder: Any, unit: Unit, values: Sequence[Any]) -> Any:
    """Emit a call, whose exceptions pass through, and return its result."""
    context.add_linking_libs([unit])
    signature = unit.result(*unit.arguments)
    return context.call_internal(builder, unit.descriptor(), signature, values)


def python_wrapper(dispatcher: Any, unit: Unit) -> tuple[Translation, list[Any]]:
    """Translate the code through which Python calls a function. Also list the objects it needs."""
    described = unit.descriptor()
    environment = Environment(globals())
    environment.env_name = described.env_name
    cpu_target.target_context.refresh()
    context = cpu_target.target_context.subtarget(
        enable_nrt=dispatcher.targetoptions["_nrt"], environment=environment, fndesc=described
    )
    translation = Translation(libraries=[rtsys.library])
    with context.push_code_library(translation):
        context.create_cpython_wrapper(translation, described, environment, None, release_gil=True)
    translation.module.get_function(described.llvm_cpython_wrapper_name).name = f"py.{unit.symbol}"
    return translation, environment.consts


def is_local(name: str) -> bool:
    """Tell whether a global variable of LLVM's stands for something in this process."""
    return name.startswith(("_ZN08NumbaEnv", "numba.dynamic.globals", ".numba.unresolved$"))


def prepare_environments(names: Sequence[str]) -> None:
    """Point the named global variables at the Python objects that their code needs."""
    for name in names:
        if environment := lookup_environment(name):
            cpu_target.target_context.codegen().set_env(name, environment)


# Running


def target_machine() -> Any:
    """Return LLVM's description of this processor, as Numba's settings leave it."""
    return cpu_target.target_context.codegen()._tm


def free(passes: Any) -> None:
    """Free one of LLVM's pass managers, which llvmlite's own `close` leaves in memory."""
    llvm.newpassmanagers.NewPassManager._dispose(passes)
    passes.detach()


def processor() -> Any:
    """Return all that decides which processors can run our machine code."""
    return cpu_target.target_context.codegen().magic_tuple()


def start_runtime() -> None:
    """Start Numba's runtime, which code that allocates or counts references calls."""
    cpu_target.target_context.refresh()


def load(object_code: bytes, symbol: str) -> int:
    """Load machine code into this process, and return the address of a function in it."""
    engine = cpu_target.target_context.codegen()._engine._ee
    engine.add_object_file(llvm.ObjectFileRef.from_data(object_code))
    engine.finalize_object()
    return int(engine.get_function_address(symbol))


def python_function(name: str, symbol: str, address: int, objects: Sequence[Any]) -> Any:
    """Make a Python function of the loaded wrapper of `symbol`."""
    environment = Environment(globals())
    environment.consts[:] = objects
    cpu_target.target_context.codegen().set_env(f"environment.{symbol}", environment)
    return _dynfunc.make_function(sys.modules[__name__], name, "", address, environment, ())


# Rewriting a user's function


@register_pass(mutates_CFG=False, analysis_only=False)
class _ReplaceOperators(FunctionPass):
    """Call functions in place of the operators that the function's dispatcher lists."""

    _name = "push_replace_operators"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for statement in list(block.find_insts(ir.Assign)):
                value = statement.value
                is_operator = getattr(value, "op", "") in ("binop", "inplace_binop")
                if is_operator and value.fn in state.operators:
                    _call_instead(block, statement, state.operators[value.fn])
        return True


def _call_instead(block: Any, statement: Any, function: Any) -> None:
    place = statement.loc
    value = statement.value
    name = block.scope.redefine("$checked", place)
    block.body.insert(
        block.body.index(statement), ir.Assign(ir.Global("checked", function, place), name, place)
    )
    statement.value = ir.Expr.call(name, [value.lhs, value.rhs], (), place)
