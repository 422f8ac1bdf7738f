use game_core::{Game, Step};
use std::ops::ControlFlow;

pub struct OneOrThree(pub Vec<i64>);

impl Game for OneOrThree {
    type Position = usize; // how many coins are left
    type Move = usize; // how many to take
    type Value = i64;

    fn start(&self) -> usize {
        self.0.len()
    }
    #[inline]
    fn moves(&self, &left: &usize, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        [1, 3].into_iter().filter(|&take| take <= left).try_for_each(visit)
    }
    #[inline]
    fn play(&self, &left: &usize, &take: &usize) -> Step<usize, i64> {
        Step::to(left - take).gain(self.0[left - take..left].iter().sum())
    }
    fn end(&self, _: &usize) -> i64 {
        0
    }
}

impl game_core::Layered for OneOrThree {
    fn layers(&self) -> usize {
        self.0.len() + 1
    }
    fn width(&self, _layer: usize) -> usize {
        1
    }
    fn at(&self, layer: usize, _index: usize) -> Option<usize> {
        Some(layer)
    }
    fn slot(&self, &left: &usize) -> (usize, usize) {
        (left, 0)
    }
    fn reach(&self) -> usize {
        3
    }
}

pub fn dp(OneOrThree(coins): &OneOrThree) -> i64 {
    let mut margins = [0; 3]; // with one, two and three coins fewer
    for (last, coin) in coins.iter().enumerate() {
        let mut best = coin - margins[0];
        if last >= 2 {
            best = best.max(coin + coins[last - 1] + coins[last - 2] - margins[2]);
        }
        margins = [best, margins[0], margins[1]];
    }
    margins[0]
}

#[test]
fn the_rules_are_sound() {
    game_core::check_layered_rules(&OneOrThree(vec![4, -9, 1, 2, 2, 6, 3])).unwrap();
}

#[test]
fn the_dp_is_right() {
    let rows = game_core::Rows::new(0..=40, -9..=9).unwrap();
    game_core::Differential::new(rows).run(|coins| OneOrThree(coins.clone()), dp).unwrap();
}
