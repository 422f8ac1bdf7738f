//! The rules check names each kind of broken game.

use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use game_core::{Error, Game, Layered, Outcome, Step, check_layered_rules, check_rules};
use proptest::prelude::*;

use crate::common::{outcome_graphs, scored_graphs, seeded};

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    FicklyOrderedMoves,
    FicklePlay,
    IgnoredBreak,
    HashSeesMoreThanEq,
    EqMissesTheLastTake,
    FalseSymmetry,
    UnsettledCanonical,
    AtAndSlotDiffer,
    TwoSlotsForOnePosition,
    LevelMove,
    ShortReach,
    DriftingEnd,
}

/// Take one or two counters from a heap, and score what you take.
struct Counters {
    heap: usize,
    flaw: Flaw,
    calls: AtomicUsize,
}

/// `last` is the last take. It is always 0 unless a flaw needs it.
#[derive(Clone, Copy)]
struct Heap {
    left: usize,
    last: usize,
    hashes_last: bool,
}

impl PartialEq for Heap {
    fn eq(&self, other: &Self) -> bool {
        self.left == other.left
    }
}

impl Eq for Heap {}

impl Hash for Heap {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.left, self.hashes_last.then_some(self.last)).hash(state);
    }
}

impl std::fmt::Debug for Heap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.left, self.last)
    }
}

impl Counters {
    fn new(heap: usize, flaw: Flaw) -> Self {
        Self { heap, flaw, calls: AtomicUsize::new(0) }
    }

    fn heap(&self, left: usize) -> Heap {
        Heap { left, last: 0, hashes_last: self.flaw == Flaw::HashSeesMoreThanEq }
    }

    /// How often the method with this flaw has been called before.
    fn calls(&self, flaw: Flaw) -> usize {
        if self.flaw == flaw { self.calls.fetch_add(1, Ordering::Relaxed) } else { 0 }
    }
}

impl Game for Counters {
    type Position = Heap;
    type Move = usize;
    type Value = i32;

    fn start(&self) -> Heap {
        self.heap(self.heap)
    }
    fn moves(
        &self,
        heap: &Heap,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let order =
            if self.calls(Flaw::FicklyOrderedMoves).is_multiple_of(2) { [1, 2] } else { [2, 1] };
        let banned = if self.flaw == Flaw::EqMissesTheLastTake { heap.last } else { 0 };
        for take in order.into_iter().filter(|&take| take <= heap.left && take != banned) {
            if visit(take).is_break() && self.flaw != Flaw::IgnoredBreak {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
    fn play(&self, heap: &Heap, &take: &usize) -> Step<Heap, i32> {
        let remembers = matches!(self.flaw, Flaw::HashSeesMoreThanEq | Flaw::EqMissesTheLastTake);
        let next = Heap { last: if remembers { take } else { 0 }, ..self.heap(heap.left - take) };
        Step::to(next).gain((take + self.calls(Flaw::FicklePlay)) as i32)
    }
    fn end(&self, _: &Heap) -> i32 {
        // It holds still while its position is checked, and then drifts.
        self.calls(Flaw::DriftingEnd).saturating_sub(5) as i32
    }
    fn canonical(&self, heap: Heap) -> Heap {
        match (self.flaw, heap.left) {
            (Flaw::FalseSymmetry, 4) => self.heap(1),
            (Flaw::UnsettledCanonical, left @ 1..) => self.heap(left - 1),
            _ => heap,
        }
    }
}

impl Layered for Counters {
    fn layers(&self) -> usize {
        self.heap + 1
    }
    fn width(&self, _: usize) -> usize {
        2
    }
    fn at(&self, layer: usize, index: usize) -> Option<Heap> {
        match self.flaw {
            Flaw::LevelMove => Some(self.heap(2 * layer + index)),
            Flaw::AtAndSlotDiffer if layer == 3 => Some(self.heap(4)),
            _ => {
                (index == 0 || self.flaw == Flaw::TwoSlotsForOnePosition).then(|| self.heap(layer))
            }
        }
    }
    fn slot(&self, heap: &Heap) -> (usize, usize) {
        if self.flaw == Flaw::LevelMove { (heap.left / 2, heap.left % 2) } else { (heap.left, 0) }
    }
    fn reach(&self) -> usize {
        if self.flaw == Flaw::ShortReach { 1 } else { 2 }
    }
}

#[test]
fn each_flaw_is_named_with_its_position_and_move() {
    let cases = [
        (Flaw::FicklyOrderedMoves, "in position 6/0, move 1: the rules differ between calls"),
        (Flaw::FicklePlay, "in position 6/0, move 1: the rules differ between calls"),
        (Flaw::IgnoredBreak, "in position 6/0, move 2: `moves` goes on after `visit` breaks"),
        (
            Flaw::HashSeesMoreThanEq,
            "in position 5/1, move 1: it leads to 4/1, which equals 4/2 but has another `Hash`",
        ),
        (Flaw::EqMissesTheLastTake, "in position 3/1, move 2: it plays differently from 3/2"),
        (
            Flaw::FalseSymmetry,
            "in position 4/0, move 1: `canonical` gives 1/0, which has no move like it",
        ),
        (
            Flaw::UnsettledCanonical,
            "in position 6/0: `canonical` gives 5/0, but for that it gives 4/0",
        ),
        (
            Flaw::AtAndSlotDiffer,
            "in position 5/0, move 2: `slot` puts 3/0 in layer 3 at index 0, but `at` gives",
        ),
        (
            Flaw::TwoSlotsForOnePosition,
            "in position 0/0: `at(0, 1)` gives it, but `slot` gives (0, 0)",
        ),
        (Flaw::LevelMove, "in position 5/0, move 1: the move does not go down"),
        (Flaw::ShortReach, "in position 6/0, move 2: the move drops 2 layers, but `reach` is 1"),
        (Flaw::DriftingEnd, "in position 0/0: the engines disagree"),
    ];
    for (flaw, expected) in cases {
        let message = check_layered_rules(&Counters::new(6, flaw)).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}\nis not\n{expected}");
    }
    assert_eq!(check_layered_rules(&Counters::new(6, Flaw::None)), Ok(()));
    assert!(check_rules(&Counters::new(6, Flaw::FalseSymmetry)).is_err());
}

#[test]
fn a_game_too_large_to_check_does_not_pass() {
    assert!(matches!(check_rules(&Counters::new(200_000, Flaw::None)), Err(Error::TooMany { .. })));
}

#[test]
fn sweep_itself_refuses_a_move_that_leaves_its_layers() {
    for flaw in [Flaw::LevelMove, Flaw::ShortReach] {
        let error = game_core::Sweep::new(&Counters::new(6, flaw)).solve().unwrap_err();
        assert!(matches!(error, Error::BrokenRules { mv: Some(_), .. }), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn sound_games_pass(scored in scored_graphs(-4..=4_i64), plain in outcome_graphs()) {
        check_layered_rules(&scored)?;
        check_layered_rules(&plain)?;
    }
}

/// Kayles on a row of pins, as bits. `split` cuts at the lowest gap or, if `hasty`, after one pin.
struct Kayles {
    hasty: bool,
}

impl Game for Kayles {
    type Position = u8;
    type Move = u8;
    type Value = Outcome;

    fn start(&self) -> u8 {
        0b11_1111
    }
    fn moves(&self, &pins: &u8, visit: impl FnMut(u8) -> ControlFlow<()>) -> ControlFlow<()> {
        (0..6)
            .flat_map(|pin| [1 << pin, 3 << pin])
            .filter(|hit| pins & hit == *hit)
            .try_for_each(visit)
    }
    fn play(&self, pins: &u8, hit: &u8) -> Step<u8, Outcome> {
        Step::to(pins ^ hit)
    }
    fn end(&self, _: &u8) -> Outcome {
        Outcome::Loss
    }
}

impl game_core::Impartial for Kayles {
    fn split(&self, &pins: &u8) -> Option<[u8; 2]> {
        let lowest = pins & pins.wrapping_neg();
        let part = if self.hasty { lowest } else { pins & !(pins + lowest) };
        (part != pins).then_some([part, pins ^ part])
    }
}

#[test]
fn a_split_between_touching_pins_is_named() {
    game_core::check_impartial_rules(&Kayles { hasty: false }).unwrap();
    let error = game_core::check_impartial_rules(&Kayles { hasty: true }).unwrap_err();
    assert!(error.to_string().contains("`split` gives"), "{error}");
}

/// One layer down from any slot to slot 1, which `at` calls unused.
struct Holed {
    width: usize,
}

impl Game for Holed {
    type Position = (usize, usize);
    type Move = ();
    type Value = i32;

    fn start(&self) -> (usize, usize) {
        (9, 0)
    }
    fn moves(
        &self,
        &(layer, _): &(usize, usize),
        visit: impl FnMut(()) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        (layer > 0).then_some(()).into_iter().try_for_each(visit)
    }
    fn play(&self, &(layer, _): &(usize, usize), (): &()) -> Step<(usize, usize), i32> {
        Step::to((layer - 1, 1)).gain(1)
    }
    fn end(&self, _: &(usize, usize)) -> i32 {
        0
    }
}

impl Layered for Holed {
    fn layers(&self) -> usize {
        10
    }
    fn width(&self, _: usize) -> usize {
        self.width
    }
    fn at(&self, layer: usize, index: usize) -> Option<(usize, usize)> {
        Some((layer, index)).filter(|&slot| slot != (7, 1))
    }
    fn slot(&self, &slot: &(usize, usize)) -> (usize, usize) {
        slot
    }
}

#[test]
#[cfg(debug_assertions)]
fn a_sweep_refuses_a_move_to_an_unused_slot() {
    for width in [2, 200] {
        let error = game_core::Sweep::new(&Holed { width }).solve().unwrap_err();
        assert!(error.to_string().contains("`at` gives None"), "{error}");
    }
}

impl game_core::Position for Heap {}
