use game_core::{Game, Step};
use std::ops::ControlFlow;

pub struct TwoStacks(pub [Vec<i64>; 2]);
type Heights = [usize; 2];

impl Game for TwoStacks {
    type Position = Heights;
    type Move = usize; // the stack to take from
    type Value = i64;

    fn start(&self) -> Heights {
        [self.0[0].len(), self.0[1].len()]
    }
    fn moves(&self, now: &Heights, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        (0..2).filter(|&stack| now[stack] > 0).try_for_each(visit)
    }
    fn play(&self, now: &Heights, &stack: &usize) -> Step<Heights, i64> {
        let mut next = *now;
        next[stack] -= 1;
        Step::to(next).gain(self.0[stack][next[stack]])
    }
    fn end(&self, _: &Heights) -> i64 {
        0
    }
}
