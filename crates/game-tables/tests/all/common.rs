//! A random game of any size, and ways to look at a folder.

use std::collections::BTreeMap;
use std::fs;
use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use game_core::{Cancel, Error, Game, Key, Limits, Outcome, Solution, Step, Tiered, Value};
use game_tables::Tiers;
use proptest::test_runner::{Config, RngSeed};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() }
}

pub(crate) fn scramble(number: u64) -> u64 {
    let number = (number ^ number >> 31).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (number ^ number >> 29).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 7
}

pub(crate) trait Gains: Value {
    /// A step that gains this much, if there are points.
    fn step_to<P>(self, next: P) -> Step<P, Self> {
        Step::to(next)
    }
}

impl Gains for Outcome {}

impl Gains for i32 {
    fn step_to<P>(self, next: P) -> Step<P, Self> {
        Step::to(next).gain(self)
    }
}

impl Gains for i64 {
    fn step_to<P>(self, next: P) -> Step<P, Self> {
        Step::to(next).gain(self << 40)
    }
}

/// A graph of `layers` of `width` nodes, below a start that leads to all of the top layer. It has
/// extra turns, dead ends, repeated edges, moves that drop up to `reach` layers, and a twin of each node.
#[derive(Debug)]
pub(crate) struct Web<V, K = u64> {
    pub(crate) seed: u64,
    pub(crate) layers: u64,
    pub(crate) width: u64,
    pub(crate) reach: u64,
    /// The moves played so far.
    pub(crate) played: AtomicU64,
    /// What to cancel, and after how many moves.
    pub(crate) stop: Option<(Cancel, u64)>,
    types: PhantomData<(V, K)>,
}

impl<V: Gains, K: Key> Web<V, K> {
    pub(crate) fn new(seed: u64, layers: u64, width: u64, reach: u64) -> Self {
        Self { seed, layers, width, reach, played: 0.into(), stop: None, types: PhantomData }
    }

    fn random(&self, node: u64, salt: u64) -> u64 {
        scramble(scramble(self.seed ^ node << 16) ^ salt)
    }

    fn small_value(random: u64) -> V {
        let number = (random % 19) as i64 - 9;
        V::from_number(number).or(V::from_number(number % 2)).unwrap()
    }

    /// Wide keys use their top bits.
    const SHIFT: u32 = size_of::<K>() as u32 * 12 - 96;
}

impl<V: Gains, K: Key> Game for Web<V, K> {
    type Position = (u64, bool);
    type Move = u64;
    type Value = V;

    fn start(&self) -> (u64, bool) {
        (self.layers * self.width, true)
    }
    fn moves(
        &self,
        &(node, _): &(u64, bool),
        visit: impl FnMut(u64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let count = match node / self.width {
            0 => 0,
            layer if layer == self.layers => self.width,
            _ => self.random(node, 100) % 6,
        };
        (0..count).try_for_each(visit)
    }
    fn play(&self, &(node, _): &(u64, bool), &edge: &u64) -> Step<(u64, bool), V> {
        let played = self.played.fetch_add(1, Relaxed);
        if let Some((cancel, _)) = self.stop.as_ref().filter(|(_, after)| played >= *after) {
            cancel.cancel();
        }
        let (layer, random) = (node / self.width, self.random(node, edge));
        let next = if layer == self.layers {
            node - 1 - edge
        } else {
            (layer - 1 - random % self.reach.min(layer)) * self.width + (random >> 12) % self.width
        };
        let step = Self::small_value(random >> 44).step_to((next, random >> 40 & 1 == 1));
        if random >> 41 & 7 < 2 { step.again() } else { step }
    }
    fn end(&self, &(node, _): &(u64, bool)) -> V {
        Self::small_value(self.random(node, 101))
    }
    fn canonical(&self, (node, _): (u64, bool)) -> (u64, bool) {
        (node, false)
    }
}

impl<V: Gains, K: Key> Tiered for Web<V, K> {
    type Key = K;

    fn tier(&self, &(node, _): &(u64, bool)) -> u64 {
        node / self.width * 1_000_003
    }
    fn key(&self, &(node, _): &(u64, bool)) -> K {
        K::try_from(u128::from(node * 3) << Self::SHIFT).ok().unwrap()
    }
    fn position(&self, key: K) -> (u64, bool) {
        ((key.into() >> Self::SHIFT) as u64 / 3, false)
    }
    fn rules_id(&self) -> String {
        format!("web {}x{}", self.layers, self.width)
    }
}

pub(crate) type Listing<G> = BTreeMap<<G as Game>::Position, (<G as Game>::Value, Option<u64>)>;

/// Each position with its value and distance.
pub(crate) fn listing<G: Game<Position: Ord>>(
    solution: &mut Solution<'_, G>,
) -> Result<Listing<G>, Error> {
    let mut all = BTreeMap::new();
    solution.for_each_position(|found| {
        assert!(all.insert(found.position().clone(), (found.value(), found.distance())).is_none());
        ControlFlow::Continue(())
    })?;
    Ok(all)
}

/// Each file in `folder`, by its path from there.
pub(crate) fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (PathBuf::from(entry.file_name()), entry.path());
        if path.is_dir() {
            all.extend(files(&path).into_iter().map(|(inner, bytes)| (name.join(inner), bytes)));
        } else {
            all.insert(name, fs::read(path).unwrap());
        }
    }
    all
}

pub(crate) fn copy(from: &Path, to: &Path) {
    for (name, bytes) in files(from) {
        fs::create_dir_all(to.join(&name).parent().unwrap()).unwrap();
        fs::write(to.join(name), bytes).unwrap();
    }
}

/// Works on the table in `folder` for about so many `moves`. Returns whether it is then complete.
pub(crate) fn solve_for<V: Gains, K: Key>(mut game: Web<V, K>, moves: u64, folder: &Path) -> bool {
    let cancel = Cancel::new();
    game.stop = Some((cancel.clone(), moves));
    match Tiers::new(&game).table(folder).limits(&Limits::new().cancel(&cancel)).solve() {
        Ok(_) => true,
        Err(Error::Cancelled) => false,
        Err(error) => panic!("{error}"),
    }
}
