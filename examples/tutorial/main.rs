use gamesolve::{App, Description};
use one_or_three::{OneOrThree, dp};

fn main() -> std::process::ExitCode {
    let about = "Take one coin or three from the right";
    let game = Description::new("row", about, |coins: Vec<i64>, _flags| {
        // A release build wraps silently, so keep the sums in `play` and `dp` in range.
        if coins.iter().any(|coin| coin.unsigned_abs() > 1_000_000_000) {
            return Err("a coin may be worth at most 10^9".into());
        }
        Ok(OneOrThree(coins))
    })
    .dp("dp", dp)
    .sweep()
    .position_name(|game, &left| format!("{:?}", &game.0[..left]));
    App::new("one_or_three").game(game).run()
}
