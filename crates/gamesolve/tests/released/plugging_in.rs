//! Every public item of `gamesolve`.

use std::process::ExitCode;

use gamesolve::game_core::{Game, Minimax, Outcome};
use gamesolve::{App, BuildError, Description, Flag, Flags, Input, Verdict};

use crate::engines::{Heap, is_shared};

fn solves<I: Input + 'static>(arguments: &str) -> bool {
    fn app<G: Game<Value: Verdict> + 'static>(
        game: Description<G>,
    ) -> impl Send + Sync + FnOnce(&str) -> ExitCode {
        let app = App::new("mine").game(game);
        move |arguments| app.run_with(arguments.split(' '))
    }
    app(Description::new("heap", "", |_: I, _| Ok(Heap(4))))(arguments) == ExitCode::SUCCESS
}

#[test]
fn each_kind_of_input() {
    assert!(solves::<()>("solve heap") && solves::<Option<Vec<i64>>>("solve heap"));
    assert!(solves::<Vec<i64>>("solve heap -1 2") && solves::<Vec<u64>>("solve heap 1 2 3"));
    assert!(solves::<u64>("solve heap 1") && solves::<[u64; 2]>("solve heap 1 2"));
    assert!(!solves::<u64>("solve heap 1 2"));
}

#[test]
fn a_full_description() {
    fn build(heap: u64, flags: &Flags) -> Result<Heap, BuildError> {
        let given = (
            flags.get("on")?,
            flags.get("off")?,
            flags.get::<String>("size")?,
            flags.all::<i8>("more")?,
        );
        if given == (true, false, "big".into(), vec![-1, 2]) {
            Ok(Heap(heap as usize))
        } else {
            Err("other flags".into())
        }
    }
    let switch = Flag::switch("on", "");
    is_shared(&switch);
    let game = Description::new("heap", "Take one or two", build)
        .alias("pile")
        .example("4")
        .flag(switch)
        .flag(Flag::switch("off", ""))
        .flag(Flag::value("size", "").choices(&["big", "small"]).default("big"))
        .flag(Flag::value("more", "").repeatable())
        .dp("dp", |game| Outcome::win_if(game.0 % 3 != 0))
        .solver("own", |game, limits| Minimax::new(game).limits(limits).solve())
        .sweep()
        .move_name(|_, take| take.to_string())
        .move_detail(|_, heap, take| (heap - take).to_string())
        .position_name(|_, heap| heap.to_string())
        .total(|_| None);
    let _: fn(App) -> ExitCode = App::run;
    let arguments = "solve pile 4 --on --more -1 --more 2".split(' ');
    assert_eq!(App::builtin().game(game).run_with(arguments), ExitCode::SUCCESS);
}
