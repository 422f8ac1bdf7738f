//! From a position back to an input.

use super::handle::Instance;
use crate::Error;

fn sorted(numbers: impl IntoIterator<Item = i128>) -> Vec<i128> {
    let mut numbers: Vec<_> = numbers.into_iter().collect();
    numbers.sort_unstable();
    numbers
}

impl Instance {
    /// What a winning move would make of `input`, which this game was built from, if the
    /// coordinates of its start are the first or the last numbers of that.
    ///
    /// It is only a guess, since they may be so by chance.
    pub fn input_after_winning_move(&mut self, input: &[i64]) -> Result<Option<Vec<i64>>, Error> {
        let start = self.start();
        let Some(before) = self.coordinates(&start)?.map(sorted) else { return Ok(None) };
        let Some(others) = input.len().checked_sub(before.len()) else { return Ok(None) };
        let mut places = [others..input.len(), 0..before.len()].into_iter();
        let Some(places) =
            places.find(|places| sorted(input[places.clone()].iter().map(|&n| n.into())) == before)
        else {
            return Ok(None);
        };
        let Some(mv) = self.best_moves(&start, 1)?.pop() else { return Ok(None) };
        let after = self.coordinates(&self.play(&start, &mv)?.next)?.unwrap_or_default();
        let after: Option<Vec<i64>> = after.into_iter().map(|n| n.try_into().ok()).collect();
        Ok(after.map(|after| [&input[..places.start], &after, &input[places.end..]].concat()))
    }
}
