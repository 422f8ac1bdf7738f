//! Forms and sums, against a plain search and against what is published.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use game_core::{Error, Game, Limits, Negamax, Outcome};
use game_partizan::{Closures, Form, OutcomeClass, Side, Turns, closures};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Each node's options, for Left and for Right. They are earlier nodes.
type Graph = Vec<[Vec<usize>; 2]>;

fn random_graph(seed: u64, nodes: usize) -> Graph {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    // Where both sides always have a move, all games are infinitesimal, and stops decide nothing.
    let fewest = (seed % 2) as usize;
    let mut options = |node: usize| {
        let count = if node == 0 { 0 } else { rng.random_range(fewest..4) };
        (0..count).map(|_| rng.random_range(node.saturating_sub(7)..node)).collect()
    };
    (0..nodes).map(|node| [options(node), options(node)]).collect()
}

/// Some nodes side by side. One whose flag is set has the sides swapped.
type Tokens = Vec<(usize, bool)>;

fn on_graph(graph: &Graph, start: Tokens) -> Closures<'_, Tokens, usize> {
    closures(start, |tokens: &Tokens, side, moves| {
        for (place, &(node, is_swapped)) in tokens.iter().enumerate() {
            for &option in &graph[node][usize::from((side == Side::Right) != is_swapped)] {
                let mut next = tokens.clone();
                next[place].0 = option;
                moves.push((place, next));
            }
        }
    })
}

fn singly(tokens: &Tokens) -> Vec<Tokens> {
    tokens.iter().map(|&token| vec![token]).collect()
}

fn searched(graph: &Graph, tokens: &Tokens) -> OutcomeClass {
    let [left, right] = Side::BOTH.map(|first| {
        let game = Turns::new(on_graph(graph, tokens.clone()), first);
        Negamax::new(&game).solve().unwrap().value() == Outcome::Win
    });
    OutcomeClass::of(left, right)
}

#[test]
fn sums_and_comparisons_agree_with_a_plain_search() {
    let none = &Limits::new();
    for seed in 0..40 {
        let (graph, rng) = (&random_graph(seed, 16), &mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let game = Turns::new(on_graph(graph, vec![]), Side::Left);
        let forms: Vec<_> =
            (0..16).map(|node| game.form_of(&vec![(node, false)], none).unwrap()).collect();
        for _ in 0..30 {
            let [a, b, c] = [(); 3].map(|()| rng.random_range(0..16));
            let sum = forms[a].plus(&forms[b], none).unwrap();
            assert_eq!(sum, game.form_of(&vec![(a, false), (b, false)], none).unwrap());
            assert_eq!(sum.plus(&forms[b].negative().unwrap(), none).unwrap(), forms[a]);
            let order = match searched(graph, &vec![(a, false), (b, false), (c, true)]) {
                OutcomeClass::L => Some(Ordering::Greater),
                OutcomeClass::R => Some(Ordering::Less),
                OutcomeClass::P => Some(Ordering::Equal),
                OutcomeClass::N => None,
            };
            assert_eq!(sum.compare(&forms[c], none).unwrap(), order, "{sum} and {}", forms[c]);
            assert_eq!(sum == forms[c], order == Some(Ordering::Equal));
            let text = sum.to_string();
            assert!(text.ends_with("...") || text.parse::<Form>().unwrap() == sum, "{text}");
        }
    }
}

#[test]
fn best_moves_agree_with_a_plain_search() {
    for seed in 0..60 {
        let graph = &random_graph(seed, 22);
        let start = vec![(21, false), (20, seed % 3 == 0), (17, true), (9, false)];
        let game = Turns::new(
            on_graph(graph, start).with_split(singly),
            Side::BOTH[seed as usize / 2 % 2],
        );
        let (mut ours, mut plain) = (game.solve().unwrap(), Negamax::new(&game).solve().unwrap());
        assert!(ours.explain().to_string().contains("Solved by forms"));
        assert_eq!(
            (ours.value(), ours.best_moves()),
            (plain.value(), plain.best_moves()),
            "{seed}"
        );
    }
}

#[test]
fn short_forms_behave_as_their_options_do() {
    let (none, form) = (&Limits::new(), |text: &str| text.parse::<Form>().unwrap());
    for (text, short) in [
        ("{|}", "0"),
        ("{-3|}", "0"),
        ("{|-7/2}", "-4"),
        ("{1/4|1}", "1/2"),
        ("{-5/8|-1/2}", "-9/16"),
        ("{0,*|0,*}", "*2"),
        ("{0|*}", "^"),
        ("{0,*|0}", "^*"),
        ("{0|^*}", "^^"),
        ("{0|^^}", "^3*"),
        ("{v*|0}", "vv"),
        ("{0|*2}", "^*3"),
        ("{6,6*|6}", "6^*"),
        ("{^|v}", "*"),
        ("{1|-1}", "+-1"),
        ("{2|1||-1|-2}", "+-{2|1}"),
        ("{2||2|0}", "2Tiny(2)"),
        ("{3|{2*|1*}}", "{3||2*|1*}"),
        ("{ 1 , {3|0} | -1, {0|-3} }", "+-{1,{3|0}}"),
    ] {
        assert_eq!(form(text).to_string(), short);
        assert_eq!(form(short), form(text));
    }
    let tiny = form("{0,*|*2,{0|-1}}");
    let near = tiny.compare(&form("*40"), none).unwrap();
    assert_eq!(tiny.compare(&form("*1000000000000"), none).unwrap(), near);
    assert_eq!(tiny.plus(&form("*40"), none).unwrap().compare(&form("0"), none).unwrap(), near);
}

#[test]
fn what_is_no_form_is_refused() {
    let deep = "{".repeat(100_000);
    for text in [
        "",
        "1/3",
        "{1}",
        "{1|2|3}",
        "{1|",
        "1|0",
        "^v",
        "-",
        "*99999999999999999999999",
        "Tiny(",
        "é",
        &deep,
    ] {
        assert!(matches!(text.parse::<Form>(), Err(Error::InvalidInput { .. })), "{text:.20}");
    }
}

fn subtraction(heap: u32, takes: [&'static [u32]; 2]) -> Turns<Closures<'static, u32, u32>> {
    let rules = closures(heap, move |&heap, side, moves| {
        moves.extend(
            takes[side as usize]
                .iter()
                .filter(|&&take| take <= heap)
                .map(|&take| (take, heap - take)),
        );
    });
    Turns::new(rules, Side::Left)
}

#[test]
fn depth_is_no_limit_and_size_is() {
    let (none, tight) = (&Limits::new(), &Limits::new().memory(1 << 20));
    assert_eq!(subtraction(0, [&[1], &[]]).form_of(&200_000, none).unwrap().to_string(), "200000");
    let tower = closures(0_u32, |&height, side, moves| match side {
        Side::Left => moves.extend((height > 0).then_some(((), 0))),
        Side::Right => moves.extend((height > 1).then(|| ((), height - 1))),
    });
    let half = Turns::new(tower, Side::Left).form_of(&201, none).unwrap().to_string();
    assert_eq!(half, format!("1/{}", num_bigint::BigInt::from(1) << 200));

    let game = subtraction(0, [&[1, 3], &[2, 3]]);
    // From CGSuite's tests.
    assert_eq!(game.form_of(&6, none).unwrap().to_string(), "{1|1,{1|0}||0,{1|0}|0|||0,{1|0}|0}");
    assert!(game.form_of(&60, none).unwrap().to_string().ends_with("..."));
    assert!(matches!(game.form_of(&1_000_000, tight), Err(Error::MemoryLimit { .. })));
}

#[test]
fn a_cycle_and_a_false_split_are_refused() {
    let pass = closures(3_u32, |&heap, side, moves| match side {
        Side::Left => moves.push(("pass", heap)),
        Side::Right => moves.extend((heap > 0).then(|| ("take", heap - 1))),
    });
    assert!(Turns::new(pass, Side::Left).solve().unwrap_err().to_string().contains("must end"));

    let halves = closures(30_u32, |&heap, side, moves| {
        moves.extend(heap.checked_sub(1 + side as u32).map(|rest| ((), rest)));
    });
    let game = Turns::new(
        halves.with_split(
            |&heap| if heap > 1 { vec![heap / 2, heap - heap / 2] } else { vec![heap] },
        ),
        Side::Left,
    );
    assert!(game.solve().unwrap_err().to_string().contains("by `split`"));
}

#[test]
fn parts_too_large_for_a_form_are_searched() {
    let takes: [&[u32]; 2] = [&[1, 3], &[2, 3]];
    let rules = closures([400_u32, 9], move |heaps, side, moves| {
        for (place, take) in
            (0..2).flat_map(|place| takes[side as usize].iter().map(move |&take| (place, take)))
        {
            let mut next = *heaps;
            if let Some(rest) = next[place].checked_sub(take) {
                next[place] = rest;
                moves.push(((place, take), next));
            }
        }
    });
    let game = Turns::new(rules.with_split(|&[a, b]| vec![[a, 0], [b, 0]]), Side::Right);
    let (mut ours, mut plain) = (game.solve().unwrap(), Negamax::new(&game).solve().unwrap());
    assert!(ours.explain().to_string().contains("Solved by forms"));
    for position in (390..400)
        .flat_map(|heap| Side::BOTH.map(|side| ([heap, heap % 7], side)))
        .chain([game.start()])
    {
        assert_eq!(ours.value_of(&position).unwrap(), plain.value_of(&position).unwrap());
    }
}

#[test]
fn best_moves_do_not_walk_the_whole_strategy() {
    let calls = AtomicUsize::new(0);
    let rules = closures(vec![120_u32, 80, 40], |heaps, side, moves| {
        calls.fetch_add(1, Relaxed);
        for (place, &heap) in heaps.iter().enumerate() {
            let takes = if side == Side::Left { [1, 3, 4] } else { [2, 3, 5] };
            for take in takes.into_iter().filter(|&take| take <= heap) {
                let mut next = heaps.clone();
                next[place] -= take;
                moves.push(((place, take), next));
            }
        }
    });
    let split = |heaps: &Vec<u32>| heaps.iter().map(|&heap| vec![heap]).collect();
    let game = Turns::new(rules.with_split(split), Side::Left);
    let mut solution = game.solve().unwrap();
    calls.store(0, Relaxed);
    let best = solution.best_moves().unwrap();
    assert!(best.len() > 1 && calls.load(Relaxed) < 2000, "{calls:?} calls");
    let values = solution.move_values().unwrap().into_iter();
    assert_eq!(
        best,
        values.filter(|own| own.1 == Outcome::Win).map(|own| own.0).collect::<Vec<_>>()
    );
}
