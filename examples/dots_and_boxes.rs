//! A scored game with extra turns.
//!
//! Draw one line of a grid. Whoever closes a box scores it and draws again.

use game_core::{Error, Game, Negamax, Step};
use std::ops::ControlFlow;

struct DotsAndBoxes {
    lines: u32,
    /// The four lines of each box, as bits.
    boxes: Vec<u32>,
}

impl DotsAndBoxes {
    fn new(rows: u32, columns: u32) -> Self {
        let across = (rows + 1) * columns;
        let sides = |cell: u32| {
            let left = across + cell + cell / columns;
            1 << cell | 1 << (cell + columns) | 1 << left | 1 << (left + 1)
        };
        Self {
            lines: across + rows * (columns + 1),
            boxes: (0..rows * columns).map(sides).collect(),
        }
    }
}

impl Game for DotsAndBoxes {
    type Position = u32; // the lines drawn; who owns which box does not matter for what follows
    type Move = u32;
    type Value = i32;

    fn start(&self) -> u32 {
        0
    }
    fn moves(&self, drawn: &u32, visit: impl FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
        (0..self.lines).filter(|line| drawn >> line & 1 == 0).try_for_each(visit)
    }
    fn play(&self, drawn: &u32, line: &u32) -> Step<u32, i32> {
        let closed = self.boxes.iter().filter(|&sides| sides & !drawn == 1 << line).count();
        let step = Step::to(drawn | 1 << line).gain(closed as i32);
        if closed > 0 { step.again() } else { step }
    }
    fn end(&self, _: &u32) -> i32 {
        0
    }
}

fn main() -> Result<(), Error> {
    let game = DotsAndBoxes::new(2, 2);
    let mut solution = Negamax::new(&game).solve()?;
    println!("On 2 by 2 boxes the first player's margin is {}.", solution.value());
    for ply in solution.line()? {
        println!("{:6} draws line {:2} and scores {}", ply.player(), ply.mv(), ply.gain());
    }
    Ok(())
}

#[test]
fn the_first_player_loses_one_box_and_wins_four_by_three_to_one() -> Result<(), Error> {
    game_core::check_rules(&DotsAndBoxes::new(1, 3))?;
    assert_eq!(Negamax::new(&DotsAndBoxes::new(1, 1)).solve()?.value(), -1);
    assert_eq!(Negamax::new(&DotsAndBoxes::new(2, 2)).solve()?.value(), 2);
    main()
}
