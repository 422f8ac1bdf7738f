//! The `gamesolve` program.

fn main() -> std::process::ExitCode {
    gamesolve::App::builtin().run()
}
