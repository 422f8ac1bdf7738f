//! Every public item of `game-core`.

use std::fmt::Debug;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use game_core::{
    Buffer, Cancel, Claim, Counterexample, Differential, Distance, Edge, Error, Fault, Findings,
    Game, Grundy, GrundyValues, Impartial, Inputs, Layered, Limits, Meter, Minimax, Negamax, Node,
    Outcome, Player, Playout, Ply, Position, PositionGraph, Progress, Retrograde, Rows, Score,
    Solution, Solver, Stats, Step, Sum, SumMove, Sweep, Value, check_layered_rules, check_rules,
    petgraph, position_graph,
};

/// Take one or two, with every method that a game could have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heap(pub(crate) usize);

impl Game for Heap {
    type Position = usize;
    type Move = usize;
    type Value = Outcome;

    fn start(&self) -> usize {
        self.0
    }
    fn moves(&self, &heap: &usize, visit: impl FnMut(usize) -> ControlFlow<()>) -> ControlFlow<()> {
        (1..=heap.min(2)).try_for_each(visit)
    }
    fn play(&self, heap: &usize, take: &usize) -> Step<usize, Outcome> {
        Step::to(heap - take)
    }
    fn end(&self, _: &usize) -> Outcome {
        Outcome::Loss
    }
    fn canonical(&self, heap: usize) -> usize {
        heap
    }
    fn estimated_positions(&self) -> Option<u64> {
        Some(self.0 as u64 + 1)
    }
    fn allocated_bytes(&self, _: &usize) -> usize {
        0
    }
}

impl Impartial for Heap {
    fn split(&self, _: &usize) -> Option<[usize; 2]> {
        None
    }
}

impl Layered for Heap {
    fn layers(&self) -> usize {
        self.0 + 1
    }
    fn width(&self, _: usize) -> usize {
        1
    }
    fn at(&self, layer: usize, _: usize) -> Option<usize> {
        Some(layer)
    }
    fn slot(&self, &heap: &usize) -> (usize, usize) {
        (heap, 0)
    }
    fn reach(&self) -> usize {
        2
    }
}

struct Thirds;

impl Solver<Heap> for Thirds {
    fn value_of(&mut self, _: &Heap, heap: &usize, _: &mut Meter) -> Result<Outcome, Error> {
        Ok(Outcome::win_if(!heap.is_multiple_of(3)))
    }
    fn distance_of(&mut self, _: &Heap, _: &usize, _: &mut Meter) -> Result<Option<u64>, Error> {
        Ok(None)
    }
    fn best_moves(
        &mut self,
        _: &Heap,
        heap: &usize,
        most: usize,
        _: &mut Meter,
    ) -> Result<Vec<usize>, Error> {
        Ok(Some(heap % 3).into_iter().filter(|&take| take > 0).take(most).collect())
    }
    fn line(
        &mut self,
        _: &Heap,
        playout: &mut Playout<'_, Heap>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        while *playout.position() > 0 {
            playout.play((playout.position() % 3).max(1), meter)?;
        }
        Ok(())
    }
}

pub(crate) fn is_shared<T: Clone + Debug + Send + Sync + 'static>(_: &T) {}

#[test]
fn engines_and_solutions() -> Result<(), Error> {
    let (game, limits) = (&Heap(4), &Limits::default());
    let closure = |game: &Heap, heap: &usize, meter: &mut Meter| Thirds.value_of(game, heap, meter);
    let solutions: [Solution<'_, Heap>; 7] = [
        Minimax::new(game).limits(limits).solve()?,
        Negamax::new(game).alpha_beta(true).limits(limits).solve()?,
        Sweep::new(game).limits(limits).solve()?,
        Distance::new(game).limits(limits).solve()?,
        Retrograde::new(game).limits(limits).solve()?,
        Solution::new(game, limits, |_: &mut Meter| Ok(Thirds))?,
        Solution::new(game, limits, |_| Ok(closure))?,
    ];
    for (mut solution, distance) in
        solutions.into_iter().zip([None, None, None, Some(3_u64), Some(3), None, None])
    {
        assert_eq!((solution.value(), solution.value_of(&3)?), (Outcome::Win, Outcome::Loss));
        assert_eq!((solution.distance()?, solution.distance_of(&4)?), (distance, distance));
        assert_eq!(solution.move_values()?, [(1, Outcome::Win), (2, Outcome::Loss)]);
        assert_eq!(solution.move_values_of(&1)?, [(1, Outcome::Win)]);
        assert_eq!((solution.best_moves()?, solution.best_moves_of(&2, 9)?), (vec![1], vec![2]));
        assert_eq!(solution.optimal_move(&2)?, Some(2));
        let ply: Ply<Heap> = solution.line_from(&4)?[0].clone();
        assert_eq!(
            (ply.player(), ply.position(), ply.mv(), ply.gain()),
            (Player::First, &4, &1, Outcome::Draw)
        );
        let mut plies = 0;
        solution.for_each_ply(|_| plies += 1)?;
        assert_eq!((plies, solution.line()?.len()), (3, 3));
        let stats: Stats = solution.stats();
        let _: (u64, u64, Duration) = (stats.positions(), stats.peak_bytes(), stats.elapsed());
    }
    check_rules(game).and(check_layered_rules(game))
}

#[test]
fn values_and_steps() {
    fn gain<P: Position, S: Score>(next: P, points: S) -> Step<P, S> {
        Step::to(next).gain([points + points - points, S::default()].into_iter().sum()).again()
    }
    let step = gain(7, 3_i64).map(|next| next + 1);
    assert_eq!((*step.next(), step.points(), step.is_again(), step.into_next()), (8, 3, true, 8));
    assert_eq!(
        (gain((), -2_i32).points().outcome(), 5_i64.margin(), Outcome::Draw.margin()),
        (Outcome::Loss, Some(5), None)
    );
    assert!(
        Outcome::Loss < Outcome::Draw && -Outcome::Win == Outcome::Loss && Outcome::Win as i8 == 1
    );
    assert_eq!(format!("{} {}", Outcome::Win, !Player::First), "win second");
    assert_eq!(!Player::Second, Player::First);
}

#[test]
fn limits_and_meters() -> Result<(), Error> {
    let cancel = Cancel::new();
    let report = |progress: &Progress| {
        let _: (u64, Option<u64>, Duration) =
            (progress.done(), progress.total(), progress.elapsed());
    };
    let hour = Duration::from_hours(1);
    let limits = Limits::new()
        .memory(1 << 20)
        .time(hour)
        .deadline(Instant::now() + hour)
        .cancel(&cancel)
        .progress(report);
    is_shared(&limits);
    is_shared(&Cancel::default());
    let mut meter = Meter::new(&limits);
    meter.expect(9);
    meter.advance(1).and(meter.tick(1)).and(meter.check()).and(meter.require(9))?;
    let _held: Claim = meter.hold(100)?;
    let mut buffer: Buffer<u8> = meter.buffer();
    buffer.reserve(9).and(buffer.push(1)).and(buffer.extend([2, 3, 4].into_iter()))?;
    buffer[0] = buffer.pop().unwrap();
    buffer.truncate(2);
    assert_eq!(buffer.into_vec(), [4, 2]);
    assert_eq!(
        (meter.with_capacity::<u8>(5)?.len(), meter.filled(2, 7)?.to_vec()),
        (0, vec![7, 7])
    );
    assert!(meter.peak_bytes() >= 109);
    cancel.cancel();
    assert!(cancel.is_cancelled() && meter.check() == Err(Error::Cancelled));
    Ok(())
}

#[test]
fn errors() {
    let fields = |error: &Error| match error {
        Error::Cycle { position, .. } | Error::Overflow { position, .. } => position.clone(),
        Error::MemoryLimit { needed, limit, .. } => (needed - limit).to_string(),
        Error::OutOfMemory { needed, .. } => needed.to_string(),
        Error::TooMany { what, limit, .. } => format!("{limit} {what}"),
        Error::BrokenRules { position, mv, fault, .. } => {
            format!("{position} {:?} {fault}", mv.as_deref())
        }
        Error::Mismatch { input, expected, got, .. } => format!("{input} {expected} {got}"),
        Error::NotApplicable { reason, .. } | Error::InvalidInput { reason, .. } => reason.clone(),
        _ => std::error::Error::source(error).map(ToString::to_string).unwrap_or_default(),
    };
    let errors = [
        Error::overflow(&1),
        Error::not_applicable("a"),
        Error::invalid_input("b"),
        Error::too_many("c", 2),
        Error::TimeLimit,
    ];
    assert_eq!(errors.each_ref().map(fields), ["1", "a", "b", "2 c", ""]);
    assert_eq!(errors.each_ref().map(Error::is_limit), [false, false, false, true, true]);
    is_shared(&errors[0]);
}

#[test]
fn sums_and_graphs() -> Result<(), Error> {
    let sum = Sum::new(Heap(4), Heap(2));
    let mut values: GrundyValues<'_, _> = Grundy::new(&sum).limits(&Limits::new()).solve()?;
    let part = (Some(1), None);
    assert_eq!(
        (values.value(), values.value_of(&part)?, values.value_of_sum(&[part, part])?),
        (3_u32, 1, 0)
    );
    assert!(matches!(values.winning_move()?, Some(SumMove::Left(2) | SumMove::Right(_))));
    assert_eq!(values.winning_move_in_sum(&[part])?, Some((0, SumMove::Left(1))));
    assert!(values.stats().positions() > 0);

    let graph: PositionGraph<Heap> = position_graph(&Heap(2), 9, &Limits::new())?;
    let node: &Node<usize, Outcome> = &graph[petgraph::graph::NodeIndex::new(0)];
    let edge: &Edge<usize, Outcome> = &graph[petgraph::graph::EdgeIndex::new(1)];
    assert_eq!((node.position(), node.value()), (&2, Outcome::Win));
    assert_eq!(
        (edge.mv(), edge.gain(), edge.is_again(), edge.is_best()),
        (&2, Outcome::Draw, false, true)
    );
    Ok(())
}

struct Digits;

impl Inputs for Digits {
    type Input = u8;

    fn count(&self) -> Option<u64> {
        Some(10)
    }
    fn small(&self, budget: usize) -> Vec<(u8, bool)> {
        (0..10).take(budget).map(|digit| (digit, true)).collect()
    }
    fn random(&self, seed: u64) -> u8 {
        (seed % 10) as u8
    }
    fn simpler(&self, &digit: &u8) -> impl Iterator<Item = u8> {
        0..digit
    }
}

struct Large(u8);

impl Fault for Large {
    fn is_like(&self, _: &Self) -> bool {
        true
    }
    fn most_repeats(&self) -> usize {
        9
    }
}

#[test]
fn differential_tests() -> Result<(), Error> {
    Differential::new(0..=20)
        .run(|&heap| Heap(heap as usize), |game| Outcome::win_if(game.0 % 3 != 0))?;
    let tester = Differential::new(Digits).cases(20).seed(1);
    let findings: Findings<u8, Large> =
        tester.search(|&digit| Ok::<_, Error>((digit > 4).then_some(Large(digit))))?;
    let found: &Counterexample<u8, Large> = findings.counterexample().unwrap();
    assert_eq!(
        (tester.small_budget(), findings.small_cases(), findings.random_cases()),
        (10, 6, 0)
    );
    assert_eq!((*found.input(), found.fault().0, found.is_smallest()), (5, 5, true));
    assert_eq!(Rows::new(1..=2, 0..=1)?.even()?.exhaustive(9), [(2, 0..=1)]);
    Ok(())
}
