"""LLVM's half of compiling. Each function is only tidied, and each kernel is optimised once."""

from typing import Any, NamedTuple

import llvmlite.binding as llvm
from numba import config

from push.native import internals
from push.native.internals import Translation, Unit


class MachineCode(NamedTuple):
    """A kernel as it is stored."""

    object_code: bytes
    needs_runtime: bool  # It calls Numba's runtime, which takes a moment to start.
    objects: list[Any]  # Its wrapper for Python needs these objects, to build results.
    local_variables: list[str]  # These point to objects of this process. Stored code has none.


def link(translation: Translation, symbol: str, arguments: internals.Types) -> Unit:
    """Join a function to all that it calls, and inline what is marked for that."""
    module = _with_libraries(translation)
    for unit in translation.units:
        module.link_in(llvm.parse_bitcode(unit.bitcode))
    inliner = llvm.create_new_module_pass_manager()
    inliner.add_always_inliner_pass()
    _run(inliner, module, _pass_builder())
    function = module.get_function(symbol)
    _tidy(function)
    sweeper = llvm.create_new_module_pass_manager()
    sweeper.add_global_dead_code_eliminate_pass()
    _run(sweeper, module, _pass_builder())
    function.linkage = "linkonce_odr"  # Many of a kernel's helpers may bring a copy.
    needs_set_up = translation.needs_set_up
    portable = not needs_set_up and not _local_variables(module)
    return Unit(symbol, arguments, translation.result, module.as_bitcode(), needs_set_up, portable)


def _local_variables(module: Any) -> list[Any]:
    return [variable for variable in module.global_variables if internals.is_local(variable.name)]


def _with_libraries(translation: Translation) -> Any:
    """Link in what Numba compiled. It is made private, as its names are unique to a process."""
    module = translation.module
    defined = set()
    for library in translation.library_modules():
        defined |= {each.name for each in library.functions if not each.is_declaration}
        module.link_in(library)
    for function in module.functions if defined else ():
        if function.name in defined:
            function.linkage = "internal"
    for variable in _local_variables(module):
        if not variable.is_declaration:
            variable.linkage = "linkonce_odr"  # It is then dropped if nothing uses it.
    return module


def _tidy(function: Any) -> None:
    """Run the few cheap passes that leave each caller much less to copy and to optimise."""
    passes = llvm.create_new_function_pass_manager()
    passes.add_simplify_cfg_pass()
    passes.add_sroa_pass()
    passes.add_sccp_pass()
    passes.add_simplify_cfg_pass()
    passes.add_aggressive_dce_pass()
    _run(passes, function, _pass_builder())


def machine_code(unit: Unit, wrapper: tuple[Translation, list[Any]] | None) -> MachineCode:
    """Optimise a kernel and make its machine code, with a wrapper if Python is to call it."""
    module = llvm.parse_bitcode(unit.bitcode)
    for function in module.functions:
        if not function.is_declaration:
            function.linkage = "external" if function.name == unit.symbol else "internal"
    builder = _pass_builder()
    passes = builder.getModulePassManager()
    if config.BOUNDSCHECK:
        passes.add_refprune_pass()
    _run(passes, module, builder)
    local_variables = [variable.name for variable in _local_variables(module)]
    objects: list[Any] = []
    if wrapper:
        translation, objects = wrapper
        _tidy(_with_libraries(translation).get_function(f"py.{unit.symbol}"))
        module.link_in(translation.module)
        module.get_function(unit.symbol).linkage = "internal"
    module.verify()
    needs_runtime = any("NRT_" in each.name for each in module.functions if each.is_declaration)
    object_code = internals.target_machine().emit_object(module)
    return MachineCode(object_code, needs_runtime, objects, local_variables)


def _run(passes: Any, code: Any, builder: Any) -> None:
    passes.run(code, builder)
    internals.free(passes)


def _pass_builder() -> Any:
    options = llvm.create_pipeline_tuning_options(speed_level=int(config.OPT))
    options.loop_vectorization = bool(config.LOOP_VECTORIZE)
    options.slp_vectorization = bool(config.SLP_VECTORIZE)
    return llvm.create_pass_builder(internals.target_machine(), options)
