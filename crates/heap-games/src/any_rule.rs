//! A rule that is chosen while the program runs.

use std::fmt::Debug;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::recipe::Recipe;
use crate::rule::{Options, Rule};

/// Any [`Rule`] behind one type, so that the engines are compiled once for all heap games.
///
/// ```
/// use heap_games::grundys_game::GrundysGame;
/// use heap_games::nim::Nim;
/// use heap_games::{AnyRule, Heaps};
///
/// let mut values = Vec::new();
/// for rule in [AnyRule::new(Nim), AnyRule::new(GrundysGame)] {
///     values.push(game_core::solve(&Heaps::new(rule, vec![4]))?.value());
/// }
/// assert_eq!(values, [game_core::Outcome::Win, game_core::Outcome::Loss]);
/// # Ok::<(), game_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AnyRule {
    rule: Arc<dyn DynOptions>,
    /// A bit for each heap below 64 that has a move. A search asks that of every heap it meets.
    movable: u64,
}

impl AnyRule {
    /// Plays by `rule`.
    pub fn new(rule: impl Rule + Debug + Send + Sync + 'static) -> Self {
        let movable =
            (0..u64::BITS).map(|heap| u64::from(rule.has_moves(heap.into())) << heap).sum();
        Self { rule: Arc::new(rule), movable }
    }
}

type Visit<'a> = dyn FnMut([u64; 2]) -> ControlFlow<()> + 'a;

/// [`Options`] without its generic parameter.
trait DynOptions: Debug + Send + Sync {
    fn dyn_options(&self, heap: u64, visit: &mut Visit<'_>) -> ControlFlow<()>;
    fn dyn_recipe(&self) -> Recipe;
}

impl<R: Rule + Debug + Send + Sync> DynOptions for R {
    fn dyn_options(&self, heap: u64, visit: &mut Visit<'_>) -> ControlFlow<()> {
        self.options(heap, visit)
    }

    fn dyn_recipe(&self) -> Recipe {
        self.recipe()
    }
}

impl Rule for AnyRule {}

impl Options for AnyRule {
    fn options(
        &self,
        heap: u64,
        mut visit: impl FnMut([u64; 2]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.rule.dyn_options(heap, &mut visit)
    }

    #[inline]
    fn has_moves(&self, heap: u64) -> bool {
        match heap {
            ..64 => self.movable >> heap & 1 == 1,
            _ => self.options(heap, |_| ControlFlow::Break(())).is_break(),
        }
    }

    fn recipe(&self) -> Recipe {
        self.rule.dyn_recipe()
    }
}
