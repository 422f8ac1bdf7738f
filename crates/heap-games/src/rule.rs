//! What every rule for a heap provides.

pub(crate) use sealed::Options;

/// What one move may do to one heap. Sealed.
pub trait Rule: Options {}

mod sealed {
    use std::ops::ControlFlow;

    use crate::recipe::Recipe;

    pub trait Options {
        /// Visits what each move leaves of `heap`: two parts, the smaller second, 0 for none.
        fn options(
            &self,
            heap: u64,
            visit: impl FnMut([u64; 2]) -> ControlFlow<()>,
        ) -> ControlFlow<()>;

        /// Whether `heap` has an option.
        fn has_moves(&self, heap: u64) -> bool {
            self.options(heap, |_| ControlFlow::Break(())).is_break()
        }

        /// The same rule in the form that sequences are computed from.
        fn recipe(&self) -> Recipe;
    }
}
