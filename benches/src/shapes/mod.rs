//! Layered games of other shapes than a coin line's, written as a user would write them. Each
//! stands beside a hand-written DP that is vectorised for AVX2.

pub(crate) mod descent;
pub(crate) mod even_ends;
pub(crate) mod two_heaps;
pub(crate) mod up_to_three;

#[test]
fn each_shape_is_sound_and_agrees_with_its_dp() {
    use game_core::{Layered, Sweep, check_layered_rules};

    fn assert_agrees<G: Layered + Sync>(new: fn(usize) -> G, dp: fn(&G) -> G::Value) {
        check_layered_rules(&new(24)).unwrap();
        for game in (1..80).chain([333]).map(new) {
            assert_eq!(Sweep::new(&game).solve().unwrap().value(), dp(&game));
        }
    }
    assert_agrees(descent::Descent::new, descent::dp);
    assert_agrees(even_ends::EvenEnds::new, even_ends::dp);
    assert_agrees(two_heaps::TwoHeaps, two_heaps::dp);
    assert_agrees(up_to_three::UpToThree::new, up_to_three::dp);
}
