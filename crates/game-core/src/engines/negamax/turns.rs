//! A search in the order given and one in an order of its own take turns, with one table.
//!
//! The first begins, so that a small game is searched as it is written. It then keeps a small share,
//! so that a good order given is never lost by much. If the second meets a fault, the first goes on alone.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::key::Key;
use super::knowledge::{Knowledge, Recalled, View};
use super::null_window::Search;
use super::order::Order;
use super::payoff::MOST_DEPTH;
use super::sharing::Busy;
use super::sieve::Sieve;
use super::threads::{Round, WORK_OF_ROUND, Worker};
use crate::engines::retrograde::is_decided_within;
use crate::of_game::WideOf;
use crate::solving::catch;
use crate::{Error, Game, Meter, Value};

/// Some hundreds of moves.
const FIRST_TURN: u64 = 1 << 12;
/// The order given gets this part of the work.
const SHARE_OF_GIVEN: u64 = 64;
/// Where nearly every position is won, few replies are no sign of a win. It then gets this many times as much.
const ROUNDS_OF_GIVEN: u64 = 4;
/// A line of its own order that is this long may have no end, so the order given goes on alone.
const DEPTH_OF_LONG_LINE: usize = 4 * MOST_DEPTH;
/// Threads start after so many turns, if each has this many bytes.
const TURNS_ALONE: u32 = 4;
const BYTES_OF_THREAD: u64 = 4 << 20;
/// A table that forgets leaves this part of the memory to the path, and to later questions.
const LEFT_FREE: u64 = 8;
/// In a larger table, the order given has had its share of a long search, and would only fill it again.
const BYTES_WORTH_A_RESTART: u64 = 256 << 20;
/// At this depth, and at each fourfold one, a breadth-first search gets a move for every few plies.
const SUSPECT_DEPTH: usize = 512;
const PLIES_A_MOVE: usize = 8;

/// How a search that prunes goes about it.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// Whether it is alpha-beta, which reads the rules' bounds, and forgets when memory is short.
    pub(crate) is_alpha_beta: bool,
    /// Whether it may end in [`Error::Endless`].
    pub(crate) heeds_depth: bool,
}

pub(super) struct Turns<G: Game, K> {
    known: Knowledge<G, K>,
    style: Style,
    round: Option<Round<G, K>>,
    /// What earlier searches have learnt.
    order: Option<Box<Order>>,
    has_ordered: bool,
    /// Whether its own order has met trouble, and has been given up.
    keeps_given_order: bool,
    most_threads: usize,
    suspect_depth: usize,
    /// The position whose moves are being judged. In the order given, its own search might have been endless.
    pub(super) parent: Option<G::Position>,
}

type Answer<G> = Result<Option<WideOf<G>>, Error>;

impl<G: Game, K: Key<G::Position>> Turns<G, K> {
    pub(super) fn new(style: Style, round: Option<Round<G, K>>, meter: &Meter) -> Self {
        let allowance = meter.available() - meter.available() / LEFT_FREE;
        let known =
            Knowledge::new(style.is_alpha_beta.then_some(allowance), style.is_alpha_beta, meter);
        let (order, keeps_given_order, most_threads, suspect_depth) = (None, false, 1, 0);
        Self {
            known,
            style,
            round,
            order,
            has_ordered: false,
            keeps_given_order,
            most_threads,
            suspect_depth,
            parent: None,
        }
    }

    pub(super) fn trust_bounds(&mut self, trusts_bounds: bool) {
        self.known.trusts_bounds = trusts_bounds;
    }

    pub(super) fn remark(&self) -> Option<String> {
        let order = match &self.order {
            _ if self.keeps_given_order => {
                "kept the order of moves given, since its own met a fault or a limit"
            }
            Some(order) if order.payoff.favours_ranking() => "ordered the moves itself",
            Some(_) => "kept the order of moves given, which did better than its own",
            None => return None,
        };
        let threads = if self.most_threads > 1 {
            format!("{} threads", self.most_threads)
        } else {
            "one thread".into()
        };
        Some(format!("The search {order}. It ran on {threads}."))
    }

    /// Whether the canonical `root` is worth at least `target`, as a bound on its value.
    pub(super) fn search(
        &mut self,
        game: &G,
        root: &G::Position,
        target: WideOf<G>,
        meter: &mut Meter,
    ) -> Result<WideOf<G>, Error> {
        loop {
            // The rules' bounds are not trusted where a question begins.
            if let Recalled::Answer(answer) =
                self.view(game).look_up(root, K::address_of(root), target)
            {
                return Ok(answer);
            }
            self.suspect_depth = SUSPECT_DEPTH;
            let lack = match self.take_turns(game, root, target, meter) {
                Err(lack) if lack.is_lack_of_memory() => lack,
                result => return result,
            };
            let was_deep = self.suspect_depth > SUSPECT_DEPTH;
            if was_deep && is_decided_within(u64::MAX, game, root, meter).unwrap_or(false) {
                return Err(Error::Endless);
            }
            self.make_way(lack, meter)?;
        }
    }

    fn view<'a>(&'a mut self, game: &'a G) -> View<'a, G, K> {
        View { game, own: &mut self.known, shared: None }
    }

    /// Forgets all, and takes less memory or the order given from now on. Otherwise it returns the `lack`.
    fn make_way(&mut self, lack: Error, meter: &Meter) -> Result<(), Error> {
        let held = self.known.table.bytes();
        let was_ordered =
            self.has_ordered && !self.keeps_given_order && held <= BYTES_WORTH_A_RESTART;
        self.order = None;
        let allowance = self.style.is_alpha_beta.then_some(held / 2);
        if !was_ordered && (held == 0 || allowance.is_none()) {
            return Err(if allowance.is_some() {
                lack
            } else {
                lack.of_plain_search(meter.positions())
            });
        }
        self.keeps_given_order |= allowance.is_none() || held == 0;
        self.known = Knowledge::new(allowance, self.known.trusts_bounds, meter);
        Ok(())
    }

    fn take_turns(
        &mut self,
        game: &G,
        root: &G::Position,
        target: WideOf<G>,
        meter: &mut Meter,
    ) -> Result<WideOf<G>, Error> {
        let (mut given, nobody) = (Search::new::<K>(root, target, None, meter), Busy::default());
        let (mut workers, mut work, mut turns) = (Vec::new(), FIRST_TURN, 0);
        let mut is_alone = false;
        let answer = loop {
            let found = catch(|| {
                given.catch_up(&self.view(game), &nobody)?;
                if let Some(answer) = given.run(&mut self.view(game), &nobody, work, meter)? {
                    return Ok(Some(answer));
                }
                let depths = workers.iter().map(|worker: &Worker<G, K>| worker.search.frames.len());
                let deepest = depths.max().unwrap_or(0);
                self.heed_depth(game, root, deepest.max(given.frames.len()), meter)?;
                if deepest > DEPTH_OF_LONG_LINE {
                    self.order = workers.swap_remove(0).search.order;
                    (workers, is_alone) = (Vec::new(), true);
                }
                if is_alone || self.keeps_given_order {
                    work = WORK_OF_ROUND;
                    return Ok(None);
                }
                let is_mostly_won = self.known.sieve.as_ref().is_some_and(Sieve::mostly_decides);
                work = if is_mostly_won {
                    ROUNDS_OF_GIVEN * WORK_OF_ROUND
                } else {
                    WORK_OF_ROUND / SHARE_OF_GIVEN
                };
                turns += 1;
                self.ordered_turn(game, (root, target), &mut workers, turns, meter)
            });
            if let Some(answer) = found.transpose() {
                break answer;
            }
        };
        if let Some(first) = workers.first_mut() {
            self.order = first.search.order.take();
        }
        answer
    }

    /// Trouble that the order given may never meet ends only the `workers`: first the threads, and then
    /// the order of its own.
    fn ordered_turn(
        &mut self,
        game: &G,
        (root, target): (&G::Position, WideOf<G>),
        workers: &mut Vec<Worker<G, K>>,
        turns: u32,
        meter: &mut Meter,
    ) -> Answer<G> {
        let is_shallow =
            workers.first().is_some_and(|first| first.search.frames.len() < MOST_DEPTH);
        let round = self.round.filter(|_| turns > TURNS_ALONE && is_shallow);
        self.has_ordered = true;
        let threads = round.map_or(1, |_| rayon::current_num_threads());
        while workers.is_empty()
            || workers.len() < threads && meter.available() / BYTES_OF_THREAD > threads as u64
        {
            let order = self
                .order
                .take()
                .map_or_else(|| Order::new(G::Value::HAS_POINTS, meter).map(Box::new), Ok);
            let order = order?;
            let search = Search::new::<K>(root, target, Some(order), meter);
            workers.push(Worker::new(search, &self.known, meter));
        }
        let mut turn = || match (round, &mut workers[..]) {
            (Some(round), all @ [_, _, ..]) => {
                self.most_threads = self.most_threads.max(all.len());
                round(game, &mut self.known, all, meter)
            }
            (_, [first, ..]) => {
                first.search.catch_up(&self.view(game), &Busy::default())?;
                first.search.run(&mut self.view(game), &Busy::default(), WORK_OF_ROUND, meter)
            }
            (_, []) => Ok(None),
        };
        match catch_unwind(AssertUnwindSafe(|| catch(&mut turn))) {
            Ok(Err(error)) if error.is_of_rules() || matches!(error, Error::TooMany { .. }) => {}
            Ok(answer) => return answer,
            Err(_panic) => {}
        }
        self.keeps_given_order = workers.len() < 2;
        self.round = None;
        workers.clear();
        Ok(None)
    }

    /// Fails if the search has gone very deep, and a breadth-first one ends sooner.
    fn heed_depth(
        &mut self,
        game: &G,
        root: &G::Position,
        depth: usize,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        if depth < self.suspect_depth || !self.style.heeds_depth {
            return Ok(());
        }
        self.suspect_depth = 4 * depth;
        let parent = self.parent.as_ref().filter(|_| self.has_ordered);
        let mut is_decided =
            |position| is_decided_within((depth / PLIES_A_MOVE) as u64, game, position, meter);
        let probe = || catch(|| Ok(is_decided(root)? || parent.map_or(Ok(false), is_decided)?));
        match catch_unwind(AssertUnwindSafe(probe)) {
            Ok(Ok(true)) => Err(Error::Endless),
            Ok(Err(stop @ (Error::TimeLimit | Error::TrialOver | Error::Cancelled))) => Err(stop),
            // The search itself may never need the position at fault.
            Ok(Ok(false) | Err(_)) | Err(_) => Ok(()),
        }
    }
}
