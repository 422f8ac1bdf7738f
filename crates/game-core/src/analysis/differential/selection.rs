//! A few cases that are worth keeping, as a judge's test files are.

use std::collections::HashSet;
use std::hash::Hash;

use super::oracle::{Case, CaseOf, Oracle};
use super::seeker::{Drawn, Seeker};
use super::{Differential, Inputs, Winners};
use crate::Outcome;

/// The smallest case of each winner is sought among this many inputs.
const SMALL_INPUTS: usize = 256;
/// After this many draws in a row that give nothing new, a winner is taken to have no more cases.
const MOST_REPEATS: usize = 40;

/// Cases without repeats.
struct Selection<T, A> {
    cases: Vec<Case<T, A>>,
    inputs: HashSet<T>,
    winners: Winners,
}

impl<T: Clone + Eq + Hash, A> Selection<T, A> {
    /// Whether `case` is new.
    fn add(&mut self, case: Option<Case<T, A>>) -> bool {
        let new = case.filter(|case| self.inputs.insert(case.input.clone()));
        new.map(|case| {
            self.winners.add(case.outcome());
            self.cases.push(case);
        })
        .is_some()
    }
}

impl<I: Inputs<Input: Eq + Hash>> Differential<I> {
    /// As many different cases as [`cases`](Self::cases) says, or all that there are, the smallest first.
    ///
    /// They have the smallest input and the largest, a small one of each winner and a tie, and
    /// extremes. The others are random, and bring both winners into balance.
    pub fn select<O: Oracle<I::Input>>(
        &self,
        oracle: &O,
    ) -> Result<Vec<CaseOf<I::Input, O>>, O::Error> {
        let mut chosen =
            Selection { cases: Vec::new(), inputs: HashSet::new(), winners: Winners::default() };
        let mut seeker = Seeker::new(&self.inputs, oracle);
        let mut smallest: Vec<CaseOf<I::Input, O>> = Vec::new();
        for (input, _) in self.inputs.small(SMALL_INPUTS) {
            let case = Case::of(input, oracle)?;
            let is_new =
                |case: &Case<_, _>| smallest.iter().all(|old| old.outcome() != case.outcome());
            smallest.extend(case.clone().filter(is_new));
            seeker.learn(Drawn { case, search: None });
        }
        let (mut smallest, mut extremes) =
            (smallest.into_iter(), self.inputs.extremes().into_iter());
        chosen.add(smallest.next());
        chosen.add(extremes.next().map_or(Ok(None), |input| Case::of(input, oracle))?);
        for case in smallest {
            chosen.add(Some(case));
        }
        // Half of the cases are left for the balance.
        for input in extremes {
            if chosen.cases.len() < self.cases / 2 {
                chosen.add(Case::of(input, oracle)?);
            }
        }
        chosen.cases.truncate(self.cases);

        // How many draws in a row have given nothing, for the first player and for the second.
        let mut repeats = [0, 0];
        for draw in 0.. {
            let Winners { first, second, tie } = chosen.winners;
            let mut open = [0, 1].into_iter().filter(|&player| repeats[player] < MOST_REPEATS);
            let player = if first <= second { open.next() } else { open.next_back() };
            let Some(player) = player.filter(|_| chosen.cases.len() < self.cases) else { break };
            let is_tie_due = draw % 10 == 0 && tie <= self.cases / 10;
            let wanted = if is_tie_due { Outcome::Draw } else { Outcome::win_if(player == 0) };
            let drawn = seeker.draw(Some(wanted), self.seed_of(draw))?;
            let is_new = chosen.add(drawn.case.clone().filter(|case| case.outcome() == wanted));
            repeats[player] = if is_new { 0 } else { repeats[player] + usize::from(!is_tie_due) };
            seeker.learn(drawn);
        }
        // Where few inputs exist, chance may miss some.
        if chosen.cases.len() < self.cases {
            let small = self.inputs.small(4 * self.cases).into_iter().map(|(input, _)| input);
            let random = (0..4 * self.cases).map(|draw| self.inputs.random(self.seed_of(draw)));
            for input in small.chain(random) {
                if chosen.cases.len() < self.cases && !chosen.inputs.contains(&input) {
                    chosen.add(Case::of(input, oracle)?);
                }
            }
        }
        chosen.cases.sort_by_cached_key(|case| self.inputs.size(&case.input));
        Ok(chosen.cases)
    }
}
