//! Compiled rules on positions of two words, which a search copies as it would those of a Rust game.
//!
//! It never calls CPython for a move. Where that is needed, or a position is long, it gives up, and
//! the [`PythonGame`] is searched instead.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use game_core::internal::StandIn;
use game_core::{Error, Game, Step, Value, raise};
use game_rules::{Edge, Program};

use crate::choice::{Choice, Name};
use crate::compiled::Compiled;
use crate::game::PythonGame;
use crate::key::Key;
use crate::packed::Short;
use crate::rules::Rules;

pub(crate) struct Lean<V> {
    rules: Arc<Rules>,
    start: Option<Short>,
    /// Until `canonical` proves to be beyond testing.
    pub(crate) uses_canonical: AtomicBool,
    /// Once `split` has passed its test.
    pub(crate) uses_split: AtomicBool,
    value: PhantomData<fn() -> V>,
}

/// The move of a position that has this number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LeanMove<V> {
    from: Short,
    number: u64,
    step: Step<Short, V>,
}

#[cold]
fn give_up() -> ! {
    raise(Error::not_applicable("a position is long, or needs CPython"))
}

impl<V: Value> Lean<V> {
    pub(crate) fn new(rules: &Arc<Rules>, start: &Key) -> Self {
        Self {
            rules: Arc::clone(rules),
            start: start.short(),
            uses_canonical: rules.canonical.is_some().into(),
            uses_split: false.into(),
            value: PhantomData,
        }
    }

    #[inline]
    fn compiled(&self) -> &Compiled {
        self.rules.compiled().unwrap_or_else(|| give_up())
    }

    /// Visits each move that `program` lists, with where it leads.
    #[inline(always)]
    fn run(
        &self,
        program: &Program,
        position: Short,
        mut visit: impl FnMut(Edge<'_>, Short) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let keys = &self.rules.keys;
        let listed = keys.with_short(position, |input| {
            program.moves(
                input,
                u64::MAX,
                #[inline(always)]
                |edge| visit(edge, keys.short_after(edge).unwrap_or_else(|| give_up())),
            )
        });
        listed.unwrap_or_else(|_| give_up())
    }

    pub(crate) fn parts(&self, position: Short) -> Vec<Short> {
        let Some(split) = &self.compiled().split else { give_up() };
        let mut parts = Vec::with_capacity(4);
        let _ = self.run(split, position, |_, part| {
            parts.push(part);
            ControlFlow::Continue(())
        });
        parts
    }

    #[inline(never)]
    fn twin(&self, position: Short) -> Short {
        let (Some(canonical), mut twin) = (&self.compiled().canonical, None) else { give_up() };
        let _ = self.run(canonical, position, |_, own| {
            twin = Some(own);
            ControlFlow::Continue(())
        });
        twin.unwrap_or_else(|| give_up())
    }
}

impl<V: Value> Game for Lean<V> {
    type Position = Short;
    type Move = LeanMove<V>;
    type Value = V;

    /// A start that is not short is never searched.
    fn start(&self) -> Short {
        self.start.unwrap_or_else(|| give_up())
    }

    #[inline(always)]
    fn moves(
        &self,
        &from: &Short,
        mut visit: impl FnMut(LeanMove<V>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (bounds, mut listed) = (self.rules.bounds(), 0);
        self.run(
            &self.compiled().program,
            from,
            #[inline(always)]
            move |edge, next| {
                let is_inside = bounds.is_none_or(|region| region.contains(edge.to));
                let gain = V::from_number(edge.gain).filter(|_| is_inside);
                let step = Step::new(next, gain.unwrap_or_else(|| give_up()), edge.again);
                listed += 1;
                visit(LeanMove { from, number: listed - 1, step })
            },
        )
    }

    #[inline]
    fn count_moves(&self, &position: &Short, most: u32) -> u32 {
        let program = &self.compiled().program;
        let count = self.rules.keys.with_short(position, |input| program.count_moves(input, most));
        count.unwrap_or_else(|_| give_up())
    }

    #[inline(always)]
    fn play(&self, _: &Short, mv: &LeanMove<V>) -> Step<Short, V> {
        mv.step
    }

    #[inline]
    fn end(&self, &position: &Short) -> V {
        V::from_number(self.rules.end(&position.into())).unwrap_or_else(|| give_up())
    }

    #[inline(always)]
    fn canonical(&self, position: Short) -> Short {
        if self.uses_canonical.load(Relaxed) { self.twin(position) } else { position }
    }

    fn debug_position(&self, &position: &Short) -> String {
        self.rules.repr(&position.into())
    }

    fn remarks(&self) -> Vec<String> {
        vec!["Each position was packed into 16 bytes.".into()]
    }
}

impl<V: Value> StandIn<PythonGame<V>> for Lean<V> {
    fn of(game: &PythonGame<V>) -> &Self {
        &game.lean
    }

    fn position(game: &PythonGame<V>, key: &Key) -> Option<Short> {
        game.verify_canonical(false);
        key.short()
    }

    fn original(LeanMove { from, number, step }: LeanMove<V>) -> Choice<V> {
        Choice { step: step.map(Key::from), name: Name::Of(from.into(), number) }
    }
}
