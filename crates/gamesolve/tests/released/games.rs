//! Every public item of `coins` and `heap-games`, with each game's types and order of moves.

use std::ops::ControlFlow;

use coins::circle::{self, Circle};
use coins::cooperative::{self, Cooperative};
use coins::last_coin::{self, LastCoin};
use coins::line::{self, Bound, Ends, Line, Pay, Recall, Rules, State, Takes};
use coins::piles::{self, Pile, Piles};
use coins::take_ends::{self, Parity, TakeEnds};
use coins::take_left::{self, TakeLeft};
use coins::{End, Span};
use game_core::{Error, Game, Impartial, Layered, Limits, Outcome, Player, Solution, Sweep};
use heap_games::chomp::Chomp;
use heap_games::grundys_game::GrundysGame;
use heap_games::nim::{self, Nim};
use heap_games::octal::Octal;
use heap_games::subtraction::Subtraction;
use heap_games::wythoff::{self, Wythoff};
use heap_games::{HeapMove, Heaps, Period, Rule, Sequence};

use crate::engines::is_shared;

type Solve<G> = for<'g> fn(&'g G, &Limits) -> Result<Solution<'g, G>, Error>;

/// Checks the value by each solver, and returns the start and its moves.
fn opening<G>(game: &G, solvers: &[Solve<G>], value: G::Value) -> (G::Position, Vec<G::Move>)
where
    G: Game + Clone + std::fmt::Debug + Send + Sync + 'static,
{
    is_shared(game);
    for solve in solvers {
        assert_eq!(solve(game, &Limits::new()).unwrap().value(), value);
    }
    let mut moves = Vec::new();
    let _ = game.moves(&game.start(), |mv| {
        moves.push(mv);
        ControlFlow::Continue(())
    });
    (game.start(), moves)
}

fn is_layered(_: &impl Layered) {}
fn is_impartial(_: &impl Impartial) {}

#[test]
fn classic_coins() -> Result<(), Error> {
    use take_ends::{dp_lookahead, dp_margin, dp_row, dp_simd, dp_sums, linear, sweep};

    let span = Span::new(0, 2);
    let opened = (span, vec![End::Right, End::Left]);
    assert_eq!(
        (span.range(), span.place(End::Right), End::Left.to_string()),
        (0..2, 1, "left".into())
    );

    let ends: TakeEnds<i64> = TakeEnds::new(vec![1, 5])?;
    assert_eq!(
        opening(&ends, &[dp_lookahead, dp_margin, dp_row, dp_simd, dp_sums, linear, sweep], 4),
        opened
    );
    let parity = Parity::of(&ends).unwrap();
    assert_eq!((parity.guarantee(), parity.choose(span)), (5, End::Right));
    let _ = |narrow: TakeEnds<i32>| {
        Sweep::new(&ends).solve_narrowed(narrow).map(|solution| solution.value())
    };

    let both: Cooperative<i64> = Cooperative::new(vec![1, 5])?;
    assert_eq!(opening(&both, &[cooperative::dp, cooperative::sweep], 4), opened);
    assert_eq!(both.taker(&span), Player::First);

    let left = TakeLeft::new(vec![1, 5])?;
    assert_eq!(
        opening(&left, &[take_left::dp_margin, take_left::dp_lookahead], 6),
        (0_usize, vec![1_usize, 2])
    );
    assert_eq!([ends.coins(), both.coins(), left.coins()], [[1, 5]; 3]);

    let last = LastCoin::new(3);
    assert_eq!(opening(&last, &[last_coin::formula], Outcome::Loss), (3_u64, vec![1_u64, 2]));
    is_impartial(&last);
    is_layered(&ends);
    is_layered(&both);
    is_layered(&left);
    is_layered(&last);
    Ok(())
}

#[test]
fn lines() -> Result<(), Error> {
    const ONE: Bound = Bound::new(0, 1);
    let on = |rules| Line::new(vec![1, 5], rules);
    let window = on(Rules::new(Takes::ranges([1..=2])?)
        .ends(Ends::Left)
        .pay(Pay::Taken)
        .recall(Recall::Last))?;
    let (state, takes): (State, Vec<line::Take>) =
        opening(&window, &[line::dp_window, line::sweep], 6);
    assert_eq!((state.span(), state.recalled(), state.mover()), (Span::new(0, 2), None, None));
    assert_eq!(
        (takes[1].end(), takes[1].count(), takes[1].places(state.span())),
        (End::Left, 2, 0..2)
    );
    assert!(window.coins() == [1, 5] && window.rules().scores_every_coin_once());
    is_layered(&window);

    opening(&on(Rules::new(Takes::any()).ends(Ends::Either))?, &[line::dp_any], 6);
    opening(
        &on(Rules::new(Takes::recalled(ONE, Bound::new(2, 0))?).recall(Recall::Largest))?,
        &[line::dp_doubling],
        6,
    );
    opening(
        &on(Rules::new(Takes::recalled(Bound::new(1, 0), Bound::new(1, 1))?).ends(Ends::Own))?,
        &[line::dp_own],
        6,
    );
    opening(&on(Rules::new(Takes::squares()).pay(Pay::Remaining))?, &[line::sweep], 5);
    opening(&on(Rules::new(Takes::any()).pay(Pay::Removed))?, &[line::dp_window], 6);
    Ok(())
}

#[test]
fn circles_and_piles() -> Result<(), Error> {
    let ring = Circle::new(vec![1, 5])?;
    assert_eq!(
        opening(&ring, &[circle::halving, circle::dp], 4),
        (None, [0, 1].map(circle::Move::Open).into())
    );
    let arc = Span::new(1, 2);
    assert_eq!(
        (ring.coins(), ring.arc(arc), ring.place(Some(arc), circle::Move::End(End::Left))),
        (&[1, 5][..], &[5, 1][..], 1)
    );

    let game = Piles::new([Pile::Row(vec![1]), Pile::Stack(vec![5])])?;
    let (spans, takes): (Vec<Span>, Vec<piles::Take>) = opening(&game, &[piles::fusion], 4);
    assert_eq!((game.coins(), game.pile(1), game.is_stack(1)), (&[1, 5][..], spans[1], true));
    assert_eq!((takes[1].pile(), takes[1].end()), (1, End::Left));
    Ok(())
}

fn first_values(rule: &impl Rule) -> Result<Vec<u32>, Error> {
    let mut plain = Sequence::plain(rule, &Limits::new());
    plain.compute(4).map(|()| plain.iter().collect())
}

#[test]
fn heaps() -> Result<(), Error> {
    let game = Heaps::new(Nim, vec![2]).misere(false);
    let (heaps, moves): (Vec<u64>, Vec<HeapMove>) =
        opening(&game, &[nim::xor, heap_games::grundy], Outcome::Win);
    assert_eq!(
        (heaps, moves[0].heap(), moves[0].taken(), moves[0].parts()),
        (vec![2], 0, 2, [0, 0])
    );
    let queen = Wythoff::new([1, 1]);
    assert_eq!(
        opening(&queen, &[wythoff::golden_ratio], Outcome::Win),
        ([1, 1], vec![[1_u64, 0], [0, 1], [1, 1]])
    );
    let bar = Chomp::new(2, 1)?;
    assert_eq!(opening(&bar, &[], Outcome::Win), (Box::<[u16]>::from([1, 1]), vec![[1_u16, 0]]));
    is_impartial(&game);
    is_impartial(&queen);
    is_impartial(&bar);

    let kayles: Octal = "0.77".parse()?;
    assert_eq!((kayles.to_string(), first_values(&kayles)?), ("0.77".into(), vec![0, 1, 2, 3, 1]));
    assert_eq!(
        (first_values(&GrundysGame)?, first_values(&Subtraction::squares())?),
        (vec![0, 0, 0, 1, 0], vec![0, 1, 0, 1, 2])
    );
    assert_eq!(Subtraction::new([1, 2])?, Subtraction::ranges([1..=2])?);

    let mut sequence = Sequence::new(&Subtraction::new([1, 2])?, &Limits::new());
    let period: Period = sequence.find_period(20)?.unwrap();
    assert_eq!(
        (period.start(), period.length(), sequence.period(), sequence.outcome_period()),
        (0, 3, Some(period), Some(period))
    );
    assert_eq!(
        (sequence.computed(), sequence.checked(), sequence.get(100), sequence.losing().nth(1)),
        (21, 21, Some(1), Some(3))
    );
    assert!(
        sequence.can_prove_period()
            && sequence.record() == Some((2, 2))
            && sequence.peak_bytes() > 0
    );
    Ok(())
}
