//! No automaton that is one change away from a true pattern is proved.

use game_core::{Limits, Meter, Outcome};
use game_rules::Rules;

use crate::automaton::{Automaton, State};
use crate::find;

/// `pattern` with one transition, or with `None` one state's acceptance, changed.
fn changed(
    pattern: &Automaton,
    at: State,
    change: Option<(usize, State)>,
    meter: &mut Meter,
) -> Automaton {
    let step = |&state: &State, letter| match change {
        Some((own, target)) if (state, letter) == (at, own) => Some(target),
        _ => Some(pattern.next(state, letter)),
    };
    let accepts = |&state: &State| pattern.is_accepting(state) != (change.is_none() && state == at);
    Automaton::construct(pattern.alphabet.clone(), 0, step, accepts, meter).unwrap()
}

fn refutes_every_change<const N: usize>(rules: &Rules<N, Outcome>) {
    let (found, meter) = (find(rules, &Limits::new()).unwrap(), &mut Meter::new(&Limits::new()));
    assert!(found.is_proved());
    let (prover, pattern) = (found.prover.as_ref().unwrap(), found.automaton.as_ref().unwrap());
    let (states, mut refuted) = (0..pattern.states() as State, 0);
    for state in states.clone() {
        let letters = usize::from(state == 0)..pattern.alphabet.letters;
        let transitions =
            letters.flat_map(|letter| states.clone().map(move |target| Some((letter, target))));
        for change in transitions.chain([None]) {
            let other = changed(pattern, state, change, meter);
            if other == *pattern {
                continue;
            }
            // A false pattern may blow up, which proves nothing either.
            match prover.refute(&other, &mut Meter::new(&Limits::new().memory(1 << 19))) {
                Err(error) => assert!(error.is_limit()),
                Ok(refutation) => {
                    let refutation = refutation.expect("a false pattern was proved");
                    let given: Vec<_> = (0..).zip(refutation.position.clone()).collect();
                    assert_ne!(other.accepts(&given), pattern.accepts(&given));
                    assert_eq!(found.value(&refutation.position), Ok(refutation.value));
                    refuted += 1;
                }
            }
        }
    }
    assert!(refuted > pattern.states());
}

#[test]
fn every_change_of_a_pattern_is_refuted_where_it_is_wrong() {
    let at_most_half = Rules::win_lose([0], |[n], moves| {
        moves.for_range(1, n / 2, |k, moves| _ = moves.add("", [n - k]))
    });
    refutes_every_change(&at_most_half.unwrap());
    let listed = Rules::win_lose([0], |[n], moves| {
        for take in [1, 3, 4] {
            moves.when(n.ge(take), |moves| _ = moves.add("", [n - take]));
        }
    });
    refutes_every_change(&listed.unwrap());
    let wythoff = Rules::win_lose([0, 0], |[a, b], moves| {
        moves.for_range(1, a, |k, moves| _ = moves.add("", [a - k, b]));
        moves.for_range(1, b, |k, moves| _ = moves.add("", [a, b - k]));
        moves.for_range(1, a.min(b), |k, moves| _ = moves.add("", [a - k, b - k]));
    });
    refutes_every_change(&wythoff.unwrap());
}
