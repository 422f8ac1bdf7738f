//! The Grundy values of single heaps.
//!
//! Read `state` first: it holds the `values`, looks for their `period`, and picks a method to
//! extend them. The methods are `plain`, the reference; `sliding`, for long ranges of takes;
//! `spreading`, for primes; and `sparse`, with its `mask` and `marks`, for splits. `outcomes`
//! finds only who wins, and `keeper` stores the values.

mod keeper;
mod marks;
mod mask;
mod outcomes;
mod period;
mod plain;
mod sliding;
mod sparse;
mod spreading;
mod state;
mod values;

use std::path::Path;
use std::sync::Arc;

use game_core::{Error, Limits, Meter};
use game_tables::Label;
use keeper::Keeper;
pub use period::Period;
pub(crate) use state::State;

use crate::recipe::{Recipe, Supplier};
use crate::rule::Rule;

/// The Grundy values of heaps 0, 1, 2 and so on under one rule, and their period once proved.
///
/// Values take one byte each, or two or four once they need it, and nothing else grows faster
/// than half of that. If a limit stops it, it keeps what it has and can go on.
///
/// A subtraction game takes O(1) time a heap for each range of takes; with squares a step
/// for each take, and with primes a step for each 64 heaps. A game that splits heaps
/// takes O(n) a heap at worst; the sparse-space method makes that about O(1) when nearly all
/// values have odd parity under some bit mask, as in most such games.
///
/// ```
/// use game_core::Limits;
/// use heap_games::Sequence;
/// use heap_games::subtraction::Subtraction;
///
/// let mut sequence = Sequence::new(&Subtraction::new([1, 2])?, &Limits::new());
/// assert_eq!(sequence.find_period(100)?.map(|period| period.length()), Some(3));
/// assert_eq!(sequence.get(1_000_000_000_001), Some(2));
/// # Ok::<(), game_core::Error>(())
/// ```
pub struct Sequence {
    state: State,
    meter: Meter,
}

impl Sequence {
    /// An empty sequence. A time limit counts from now.
    pub fn new(rule: &impl Rule, limits: &Limits) -> Self {
        let meter = Meter::new(limits);
        Self { state: State::new(rule.recipe(), &meter), meter }
    }

    /// Who wins each single heap in misère play: 1 if the mover does, and otherwise 0.
    ///
    /// These are not Grundy values, and say nothing of sums. So a rule that can split a heap is
    /// [`Error::NotApplicable`].
    ///
    /// ```
    /// use heap_games::Sequence;
    /// use heap_games::subtraction::Subtraction;
    ///
    /// let mut outcomes = Sequence::misere(&Subtraction::new([1, 2, 3])?, &Default::default())?;
    /// assert_eq!(outcomes.find_period(100)?.map(|period| period.length()), Some(4));
    /// assert_eq!(outcomes.losing().take(3).collect::<Vec<_>>(), [1, 5, 9]);
    /// # Ok::<(), game_core::Error>(())
    /// ```
    pub fn misere(rule: &impl Rule, limits: &Limits) -> Result<Self, Error> {
        let meter = Meter::new(limits);
        Ok(Self { state: State::new(rule.recipe().outcomes(true)?, &meter), meter })
    }

    /// Whether its values are the outcomes of [`misere`](Self::misere), and not Grundy values.
    pub fn is_of_outcomes(&self) -> bool {
        matches!(self.state.recipe, Recipe::Outcomes(_))
    }

    /// The sequence of a rule of your own. No period is proved.
    ///
    /// `next` gives the value of heap 0, then of heap 1, and so on. It gets the same heap again
    /// after an error.
    ///
    /// ```
    /// use heap_games::Sequence;
    ///
    /// let mut values = Vec::new();
    /// let at_most_half = move |meter: &mut game_core::Meter| {
    ///     let options = &values[values.len().div_ceil(2)..];
    ///     meter.tick(options.len())?;
    ///     let mex = (0..).take_while(|value| options.contains(value)).count() as u32;
    ///     values.push(mex);
    ///     Ok(mex)
    /// };
    /// let mut sequence = Sequence::from_fn(at_most_half, &Default::default());
    /// sequence.compute(7)?;
    /// assert_eq!(sequence.losing().collect::<Vec<_>>(), [0, 1, 3, 7]);
    /// # Ok::<(), game_core::Error>(())
    /// ```
    pub fn from_fn(
        next: impl FnMut(&mut Meter) -> Result<u32, Error> + Send + 'static,
        limits: &Limits,
    ) -> Self {
        let meter = Meter::new(limits);
        Self { state: State::new(Recipe::Any(Arc::new(Supplier::new(next))), &meter), meter }
    }

    /// Like [`new`](Self::new), but each value is found by trying every move: the reference.
    pub fn plain(rule: &impl Rule, limits: &Limits) -> Self {
        let mut sequence = Self::new(rule, limits);
        sequence.state.use_plain_method();
        sequence
    }

    /// Keeps the values in a table in `folder`, which says by `label` what it is of.
    ///
    /// Values that the table has are read, and not computed. New ones are saved about once a second,
    /// and whenever [`compute`](Self::compute) or [`find_period`](Self::find_period) returns. A
    /// sequence [`from_fn`](Self::from_fn) is [`Error::NotApplicable`].
    pub fn table(mut self, folder: impl AsRef<Path>, label: Label) -> Result<Self, Error> {
        self.state.keeper = None;
        let sample = |len| {
            let mut first = State::new(self.state.recipe.clone(), &self.meter);
            first.compute(len - 1, &mut self.meter)?;
            Ok((0..len).map(|heap| first.value(heap)).collect())
        };
        self.state.keeper = Some(Keeper::open(&self.state.recipe, folder.as_ref(), label, sample)?);
        Ok(self)
    }

    /// Computes the value of every heap up to and including `heap`, whatever the period.
    pub fn compute(&mut self, heap: u64) -> Result<(), Error> {
        let result = self.state.compute(heap, &mut self.meter);
        self.state.saving(result)
    }

    /// Computes values until their period is proved, or up to and including `heap`.
    ///
    /// The proof for a finite subtraction set is one repeated window as long as its largest take.
    /// For an octal code whose last digit is at place k it is Guy and Smith's: G(n + p) = G(n)
    /// for all n from n₀ to 2n₀ + p + k, with n₀ at least 1. Other rules have no proof. With
    /// `u64::MAX` for `heap`, it goes on until there is a proof or a limit is reached.
    pub fn find_period(&mut self, heap: u64) -> Result<Option<Period>, Error> {
        let result = self.state.find_period(heap, &mut self.meter);
        self.state.saving(result)
    }

    /// Whether a theorem can prove a period for this rule at all.
    pub fn can_prove_period(&self) -> bool {
        self.state.recipe.has_theorem()
    }

    /// The least period of the values, if it is proved.
    pub fn period(&self) -> Option<Period> {
        self.state.period
    }

    /// The least period of who wins, if it is proved. It can be shorter, and start sooner.
    pub fn outcome_period(&self) -> Option<Period> {
        self.state.outcome_period
    }

    /// How many values have been computed, from heap 0 on.
    pub fn computed(&self) -> u64 {
        self.state.values.len() as u64
    }

    /// How many values, from heap 0 on, the last search for a period looked at.
    pub fn checked(&self) -> u64 {
        self.state.checked as u64
    }

    /// The value of `heap`, if it is computed or follows from the period.
    #[inline]
    pub fn get(&self, heap: u64) -> Option<u32> {
        self.state.covers(heap).then(|| self.state.value(heap))
    }

    /// The values from heap 0 on, as far as they are known: for ever, once the period is proved.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        (0..=u64::MAX).map_while(|heap| self.get(heap))
    }

    /// The heaps whose value is 0, in rising order, as far as values are known.
    pub fn losing(&self) -> impl Iterator<Item = u64> {
        let mut from = Some(0);
        std::iter::from_fn(move || {
            let heap = self.state.next_losing(from?)?;
            from = heap.checked_add(1);
            Some(heap)
        })
    }

    /// The largest value computed, and the first heap that has it.
    pub fn record(&self) -> Option<(u32, u64)> {
        self.state.values.record()
    }

    /// The most memory held at once, in bytes.
    pub fn peak_bytes(&self) -> u64 {
        self.meter.peak_bytes()
    }
}

impl std::fmt::Debug for Sequence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sequence")
            .field("computed", &self.computed())
            .field("period", &self.period())
            .finish_non_exhaustive()
    }
}
