//! What stands for native code in a build without it.

use std::convert::Infallible;
use std::marker::PhantomData;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use crate::code::Code;
use crate::table::layout::Layout;
use crate::table::task::Task;
use crate::{Edge, Fault};

pub(crate) const IS_AVAILABLE: bool = false;

#[derive(Debug)]
pub(crate) struct NativeMoves(Infallible);

impl NativeMoves {
    pub(crate) fn new(_: &Arc<Code>) -> Option<Self> {
        None
    }

    pub(crate) fn run(
        &self,
        _: &[i64],
        _: &mut [i64],
        _: (u64, u64),
        _: &mut impl FnMut(Edge<'_>) -> ControlFlow<()>,
    ) -> Result<Result<ControlFlow<()>, Fault>, u64> {
        match self.0 {}
    }
}

pub(crate) struct NativeFill<T>(Infallible, PhantomData<T>);

impl<T> NativeFill<T> {
    pub(crate) fn new(_: &Task, _: &Layout) -> Option<Self> {
        None
    }

    pub(crate) fn run(&mut self, _: Range<i64>, _: &mut [T], _: i64) -> (i64, bool) {
        match self.0 {}
    }
}
