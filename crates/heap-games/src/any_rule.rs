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
pub struct AnyRule(Arc<dyn DynOptions>);

impl AnyRule {
    /// Plays by `rule`.
    pub fn new(rule: impl Rule + Debug + Send + Sync + 'static) -> Self {
        Self(Arc::new(rule))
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
        self.0.dyn_options(heap, &mut visit)
    }

    fn recipe(&self) -> Recipe {
        self.0.dyn_recipe()
    }
}
