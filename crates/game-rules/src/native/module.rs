//! Makes one function of machine code.

use std::sync::LazyLock;

use cranelift_codegen::ir::{AbiParam, Value, types::I64};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};

/// `None` on a host that Cranelift lacks.
static HOST: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("unwind_info", "false"),
    ] {
        flags.set(name, value).ok()?;
    }
    let host = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    (host.pointer_type() == I64).then_some(host)
});

/// A module with the one function that `write` makes of four 64-bit arguments. It returns one more.
///
/// Helpers and data are passed as pointers, since a call in a module reaches only 2 GiB.
pub(super) fn compile(
    write: impl FnOnce(&mut FunctionBuilder<'_>, [Value; 4]),
) -> Option<(JITModule, FuncId)> {
    let mut module = JITModule::new(JITBuilder::with_isa(HOST.clone()?, default_libcall_names()));
    let mut context = module.make_context();
    context.func.signature.params = vec![AbiParam::new(I64); 4];
    context.func.signature.returns = vec![AbiParam::new(I64)];
    let function = module.declare_anonymous_function(&context.func.signature).ok()?;

    let mut room = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut context.func, &mut room);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    builder.seal_block(entry);
    let arguments = std::array::from_fn(|index| builder.block_params(entry)[index]);
    write(&mut builder, arguments);
    builder.seal_all_blocks();
    builder.finalize(module.target_config());

    let defined = module.define_function(function, &mut context);
    debug_assert!(defined.is_ok(), "{defined:?} in\n{}", context.func);
    defined.ok()?;
    // A system may forbid memory that can be run.
    module.finalize_definitions().ok()?;
    Some((module, function))
}
